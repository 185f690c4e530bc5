"""Errors that are told to the user in words, each with its exit code."""

# A message may quote what was typed, and that may be megabytes.
_KEPT_AT_EACH_END = 5000


class Problem(Exception):
    """Something went wrong. The message names the cause and, where there is one, the fix."""

    exit_code = 1

    def __init__(self, code: str, message: str) -> None:
        if len(message) > 2 * _KEPT_AT_EACH_END:
            message = f"{message[:_KEPT_AT_EACH_END]}…{message[-_KEPT_AT_EACH_END:]}"
        super().__init__(message)
        self.code = code
        self.message = message


class WrongUsage(Problem):
    """The command, or one of its parameters, is not one that Tomville understands."""

    exit_code = 2

    def __init__(self, message: str) -> None:
        super().__init__("usage", message)


class Conflict(Problem):
    """Somebody else got there first."""

    exit_code = 3


def describe(error: OSError) -> str:
    """An operating system error as a sentence, without its number."""
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause
