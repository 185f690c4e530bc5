"""Runs a command line in the test's own process, which is many times quicker than starting one."""

import io
import json
import os
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from tomville.cli import main

TEAM = """\
[agents.boss]
kind = "claude"

[agents.ann]
kind = "claude"

[agents.bob]
kind = "codex"
"""
# The first word of the sandbox's git user.name.
OWNER = "test"


class Ran(NamedTuple):
    code: int
    out: str
    err: str


def tmv(*args, stdin="", env=None) -> Ran:
    given = stdin if isinstance(stdin, bytes) else stdin.encode()
    streams = [io.TextIOWrapper(io.BytesIO(content), "utf-8") for content in (given, b"", b"")]
    with (
        mock.patch.multiple(sys, stdin=streams[0], stdout=streams[1], stderr=streams[2]),
        mock.patch.dict(os.environ, env or {}),
        mock.patch("os.isatty", return_value=False),
        mock.patch("os.execvpe", side_effect=AssertionError("This would replace the test's process")),
    ):
        code = main.run(list(map(str, args)))
    return Ran(code, *(stream.buffer.getvalue().decode() for stream in streams[1:]))


def data(*args, **options):
    """What a command that succeeds prints with --json."""
    __tracebackhide__ = True
    ran = tmv("--json", *args, **options)
    assert ran.code == 0, ran.err
    return json.loads(ran.out)


def refusal(*args, exit_code=1, **options) -> dict[str, str]:
    """The `code` and `message` of a command that fails."""
    __tracebackhide__ = True
    ran = tmv("--json", *args, **options)
    assert ran.code == exit_code, ran
    return json.loads(ran.out)["error"]


def write_ville(text: str | bytes = TEAM, folder: Path = Path()) -> Path:
    return _write(folder / ".tomville/ville.toml", text)


def write_settings(text: str | bytes) -> Path:
    return _write(Path.home() / ".config/tomville/settings.toml", text)


def _write(file: Path, text: str | bytes) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file.absolute()
