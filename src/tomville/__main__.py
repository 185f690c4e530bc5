"""`tomville` and `tmv`. Imports are nearly all of a command's cost, so each path loads only its own."""

import gc
import os
import sys


def main() -> None:
    # Start-up makes many objects and no garbage. Whatever runs for long turns the collector back on.
    gc.disable()
    _import_pathlib_alone()
    _import_datetime_alone()
    if sys.argv[1:2] == ["hook"]:
        from tomville.hook.entry import run
    elif sys.argv[1:2] == ["__complete"]:
        from tomville.cli.completion import run
    else:
        from tomville.cli.main import run
    exit_code = run(sys.argv[1:])
    # Everything is committed and flushed by now, and tearing the interpreter down would add a tenth.
    os._exit(exit_code)


def _import_pathlib_alone() -> None:
    """Before Python 3.13 it loads urllib.parse, a twentieth of a command's cost, for `as_uri` alone."""
    if sys.version_info >= (3, 13) or "urllib.parse" in sys.modules:
        return

    def quote_from_bytes(path: bytes) -> str:
        import urllib.parse

        return urllib.parse.quote_from_bytes(path)

    sys.modules["urllib.parse"] = stand_in = type(sys)("urllib.parse")
    vars(stand_in)["quote_from_bytes"] = quote_from_bytes
    try:
        import pathlib  # noqa: F401
    finally:
        del sys.modules["urllib.parse"]


def _import_datetime_alone() -> None:
    """sqlite3 needs it. Before Python 3.12 it first defines in Python all that its C module then replaces."""
    if sys.version_info < (3, 12):
        sys.modules.setdefault("datetime", __import__("_datetime"))


if __name__ == "__main__":
    main()
