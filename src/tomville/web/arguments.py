"""An action's arguments, from a query or a body. `perform` checks their types."""

import asyncio
import json
from contextlib import suppress
from urllib.parse import unquote_to_bytes

from starlette.requests import ClientDisconnect, Request

from tomville.base.errors import Problem, WrongUsage
from tomville.base.text import one_line, suggestion
from tomville.web import limits
from tomville.web.operations import Operation

_TRUTHS = {"": True, "true": True, "1": True, "false": False, "0": False}


def in_query(request: Request, kinds: dict[str, type]) -> dict[str, object]:
    """A value that is not of its kind stays text."""
    try:
        unquote_to_bytes(request.scope["query_string"]).decode()
    except UnicodeDecodeError:
        raise WrongUsage("The query is not UTF-8.") from None
    values: dict[str, object] = {}
    for name in request.query_params:
        _check_known(name, list(kinds), "query")
        texts = request.query_params.getlist(name)
        if kinds[name] is not list and len(texts) > 1:
            raise _repeated(name)
        values[name] = texts if kinds[name] is list else _typed(texts[0], kinds[name])
    return values


async def to_read(request: Request, operation: Operation) -> dict[str, object]:
    if await _in_body(request):
        raise WrongUsage("A GET takes its parameters in the query, not in a body.")
    kinds = {name: param.kind for name, param in operation.params.items()}
    given = in_query(
        request, kinds | {name: bool for name, value in operation.fixed.items() if value is True}
    )
    if changing := [name for name, value in operation.fixed.items() if given.get(name, value) != value]:
        raise WrongUsage(f"A GET only reads, so its `{changing[0]}` is always true. Use POST.")
    return {**given, **operation.fixed}


async def to_write(request: Request, operation: Operation) -> dict[str, object]:
    given = await _in_body(request)
    for name in given:
        _check_known(name, list(operation.params), "body")
    return given


def is_dry_run(request: Request) -> bool:
    wanted = in_query(request, {"dry_run": bool}).get("dry_run", False)
    if not isinstance(wanted, bool):
        raise WrongUsage("`dry_run` must be true or false.")
    return wanted


def _check_known(name: str, known: list[str], place: str) -> None:
    if name not in known:
        shown = one_line(name, 60)
        raise WrongUsage(
            f"This route's {place} has no `{shown}`.{suggestion(shown, known)} "
            f"It takes: {', '.join(known) or 'nothing'}."
        )


def _repeated(name: str) -> WrongUsage:
    return WrongUsage(f"`{one_line(name, 60)}` is given more than once.")


def _typed(text: str, kind: type) -> object:
    if kind is bool:
        return _TRUTHS.get(text.lower(), text)
    with suppress(ValueError):
        return kind(text)
    return text


async def _in_body(request: Request) -> dict[str, object]:
    body = await _body(request)
    try:
        given = json.loads(body, object_pairs_hook=_without_repeats) if body.strip() else {}
    except (ValueError, RecursionError) as error:
        raise WrongUsage(f"The body is not JSON: {one_line(str(error), 120)}.") from None
    if not isinstance(given, dict):
        raise WrongUsage("The body must be a JSON object of the parameters.")
    return given


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Readers of JSON differ on which of two ids counts, and the wrong request must not be allowed."""
    members: dict[str, object] = {}
    for name, value in pairs:
        if name in members:
            raise _repeated(name)
        members[name] = value
    return members


async def _body(request: Request) -> bytes:
    too_large = Problem("too_large", f"A request's body may have {limits.BODY_BYTES:,} bytes.")
    if int(request.headers.get("content-length", 0)) > limits.BODY_BYTES:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(limits.PATIENCE_SECONDS):
            async for piece in request.stream():
                body += piece
                if len(body) > limits.BODY_BYTES:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise Problem(
            "too_slow", f"The request's body did not arrive within {limits.PATIENCE_SECONDS} seconds."
        ) from None
    return bytes(body)
