"""Runs a program that is ended once it has had its CPU time or its memory. A busy machine spends neither."""

import json
import resource
import subprocess

MIB = 1024 * 1024
# Several times what the costliest case takes. One that is quadratic would take hours.
WORKING = (60, 1024 * MIB)
REFUSING = (5, 256 * MIB)


def run(sandbox, *command, caps=WORKING, stdin=b"", env=None):
    """`stdin` is bytes, or a file that is open."""

    def cap():
        for kind, most in zip((resource.RLIMIT_CPU, resource.RLIMIT_DATA), caps, strict=True):
            resource.setrlimit(kind, (most, most))

    given = {"input": stdin} if isinstance(stdin, bytes) else {"stdin": stdin}
    return subprocess.run(
        command, env=sandbox.env_with(env), capture_output=True, preexec_fn=cap, check=False, **given
    )


def tmv(sandbox, *words, parameters=None, **options):
    """The exit code, and what it prints with --json."""
    if parameters:
        words, options["stdin"] = (*words, "--stdin-json"), json.dumps(parameters).encode()
    ended = run(sandbox, sandbox.scripts / "tmv", "--json", *words, **options)
    assert ended.stdout, (ended.returncode, ended.stderr[-1000:])
    return ended.returncode, json.loads(ended.stdout)


def works(sandbox, *words, **options):
    __tracebackhide__ = True
    code, printed = tmv(sandbox, *words, **options)
    assert code == 0, printed
    return printed


def refusal(sandbox, *words, **options):
    """Its message."""
    __tracebackhide__ = True
    code, printed = tmv(sandbox, *words, caps=REFUSING, **options)
    assert code in (1, 2), "It was not refused"
    return printed["error"]["message"]


def filled(size, unit, start="", end=""):
    """Exactly `size` bytes of text."""
    count, rest = divmod(size - len(f"{start}{end}".encode()), len(unit.encode()))
    return start + unit * count + "x" * rest + end
