"""Runs one command line."""

import os
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tomville.actions import gating
from tomville.actions.context import Context
from tomville.actions.perform import perform_action
from tomville.base.errors import Problem, describe
from tomville.base.paths import find_ville
from tomville.cli import parsing
from tomville.cli.output import Output
from tomville.config.settings import user_settings_file

if TYPE_CHECKING:
    from tomville.actions.program import Program

_INTERRUPTED = 130


def run(argv: list[str]) -> int:
    """Returns the exit code, with both streams flushed."""
    options = argv[: argv.index("--")] if "--" in argv else argv
    output = Output(as_json="--json" in options)
    try:
        exit_code = _dispatch(argv, output)
        if output.successor:
            _become(output.successor)
        return exit_code
    except Problem as problem:
        return output.fail(problem)
    except BrokenPipeError:
        return 0
    except OSError as error:
        return output.fail(Problem("system", describe(error)))
    except KeyboardInterrupt:
        print(file=sys.stderr, flush=True)
        return _INTERRUPTED
    except Exception as error:  # noqa: BLE001
        return output.fail(_unexpected(error, output))


def _unexpected(error: Exception, output: Output) -> Problem:
    if output.verbose:
        import traceback

        output.tell(traceback.format_exc())
    return Problem(
        "internal",
        f"Tomville itself failed: {type(error).__name__}: {error}. `tmv doctor` checks its files, "
        "and -v shows the traceback for a bug report.",
    )


def _become(program: "Program") -> None:
    import signal

    # Python ignores these, and an ignored signal would stay ignored in the other program.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.chdir(program.folder)
    os.execvpe(program.argv[0], program.argv, program.env)


def _context(call: parsing.Call, output: Output) -> Context:
    ctx = Context(
        find_ville(call.options["project"]),
        settings_file=user_settings_file(call.options["config"]),
        options=call.settings,
        as_name=call.options["as"],
        dialogue=output,
    )
    if folder := call.options["project"]:
        ctx.folder = Path(folder).expanduser().resolve()
    ctx.dry_run = call.options["dry_run"]
    return ctx


def _help(call: parsing.Call, output: Output) -> str:
    from tomville.cli import help

    hidden: set[str] = set()
    with suppress(Problem):
        ctx = _context(call, output)
        hidden = gating.hidden_commands(ctx)
    if call.command.partition(" ")[0] in hidden:
        gating.check(ctx, call.command)
    return help.about(call.command, hidden)


def _dispatch(argv: list[str], output: Output) -> int:
    call = parsing.parse(argv)
    output.configure(call.options)
    if call.options["version"] or call.options["help"]:
        from tomville.cli import help

        version = call.options["version"]
        output.write(help.version(as_json=output.as_json) if version else _help(call, output))
        return 0
    ctx = _context(call, output)
    with closing(ctx):
        if call.options["config"] and call.command != "config set" and not ctx.settings_file.exists():
            output.tell(f"There is no {ctx.settings_file}, so the defaults apply.")
        if output.verbose:
            output.tell(f"Ville: {ctx.ville.root}\nSettings: {ctx.settings_file}")
            # `doctor` must go on beside broken settings.
            with suppress(Problem):
                output.tell(f"Caller: {ctx.caller}")
        if not call.action:
            from tomville.cli import office

            return office.start(ctx, output, demo=call.options["demo"])
        result = perform_action(ctx, call.action, call.arguments)
        return output.show(call.action, result, dry_run=ctx.dry_run)
