"""Problems as HTTP answers."""

import traceback
from collections.abc import Mapping

from starlette.responses import Response

from tomville.actions.dialogue import Dialogue
from tomville.base.errors import Conflict, Problem, WrongUsage, describe
from tomville.base.text import as_json

_CODES = {
    401: ("no_token", "bad_token"),
    403: ("foreign_host", "foreign_origin", "read_only", "no_key", "not_allowed", "app_off", "outside_roots"),
    404: (
        *("no_route", "no_doc", "no_folder", "no_section", "no_version", "no_request", "no_pet", "no_theme"),
        *("no_account", "no_conversation"),
    ),
    405: ("wrong_method",),
    408: ("too_slow",),
    409: ("doc_exists", "exists"),
    413: ("too_large",),
    429: ("too_many",),
    500: ("internal",),
}
_STATUS_OF = {code: status for status, codes in _CODES.items() for code in codes}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "5"}}


def status_of(problem: Problem) -> int:
    if isinstance(problem, WrongUsage):
        return 400
    if isinstance(problem, Conflict):
        return 409
    if problem.code.startswith("unknown_"):
        return 404
    # No call is to blame for these.
    if problem.code.startswith("store_"):
        return 503
    return _STATUS_OF.get(problem.code, 422)


def answer(data: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(as_json(data).encode("utf-8", "replace") + b"\n", status, headers, "application/json")


def refusal(problem: Problem, **more: object) -> Response:
    status = status_of(problem)
    return answer(
        {"error": {"code": problem.code, "message": problem.message}, **more}, status, _HEADERS.get(status)
    )


class Faults:
    """Words any error as a problem. Tomville's own faults also go to the terminal, each once."""

    def __init__(self, terminal: Dialogue) -> None:
        self._terminal = terminal
        self._told: set[str] = set()

    def worded(self, error: Exception) -> Problem:
        if isinstance(error, Problem):
            return error
        if isinstance(error, OSError):
            return Problem("system", describe(error))
        if (place := "".join(traceback.format_tb(error.__traceback__))) not in self._told:
            self._told.add(place)
            self._terminal.warn("".join(traceback.format_exception(error)))
        return Problem(
            "internal",
            f"Tomville itself failed ({type(error).__name__}). `tmv web` has printed the traceback.",
        )
