"""`tomville` and `tmv`. Imports are nearly all of a command's cost, so each path loads only its own."""

import gc
import os
import sys


def main() -> None:
    # Start-up makes many objects and no garbage. Whatever runs for long turns the collector back on.
    gc.disable()
    if sys.argv[1:2] == ["hook"]:
        from tomville.hook.entry import run
    else:
        from tomville.cli.main import run
    exit_code = run(sys.argv[1:])
    # Everything is committed and flushed by now, and tearing the interpreter down would add a tenth.
    os._exit(exit_code)


if __name__ == "__main__":
    main()
