"""The API as an OpenAPI document."""

from typing import Any

from tomville import __version__
from tomville.actions.declare import REQUIRED
from tomville.actions.schema import property_of
from tomville.web.calls import NOTICES_HEADER, ONCE_HEADER
from tomville.web.operations import ROOT, Operation, is_on, operations

Json = dict[str, Any]

_TEXT = {"type": "string"}
_SEQ = {"type": "integer", "minimum": 0}
_REFUSAL = {"$ref": "#/components/responses/Refusal"}
_REFUSALS = {"4XX": _REFUSAL, "5XX": _REFUSAL}
_WRITE_PARAMETERS = {
    "dry_run": {
        "name": "dry_run",
        "in": "query",
        "description": "Check the call and give its result, but change nothing",
        "schema": {"type": "boolean", "default": False},
    },
    "once": {
        "name": ONCE_HEADER,
        "in": "header",
        "description": "Any random text. The same call with the same key is carried out once.",
        "schema": _TEXT | {"minLength": 1},
    },
}
_ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message"],
            "properties": {"code": _TEXT, "message": _TEXT},
        },
        "result": {"description": "With the code `failed`: what the command prints as it exits 1"},
    },
}
_EVENTS = {
    "operationId": "events",
    "tags": ["log"],
    "summary": "Follow the journal, as server-sent events.",
    "description": "Each has its `seq` as its id. With neither parameter, it starts from now. "
    "An event named `reset` says that the journal has not come as far as the id that was given.",
    "parameters": [
        {"name": "since", "in": "query", "description": "Every event after this seq", "schema": _SEQ},
        {"name": "Last-Event-ID", "in": "header", "description": "The same; it comes first", "schema": _SEQ},
    ],
    "responses": {
        "200": {"description": "It does not end", "content": {"text/event-stream": {"schema": _TEXT}}},
        **_REFUSALS,
    },
}


def document(apps: list[str]) -> Json:
    """Without the apps that are off."""
    paths: dict[str, Json] = {f"{ROOT}/events": {"get": _EVENTS}}
    for operation in operations():
        if is_on(operation, apps):
            paths.setdefault(operation.path, {})[operation.method.lower()] = _described(operation)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Tomville",
            "version": __version__,
            "description": "One ville, as its owner. The token is in the link that `tmv web` prints.",
        },
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "parameters": _WRITE_PARAMETERS,
            # Named, or a generated client would have a type of error for each route.
            "schemas": {"Refusal": _ERROR},
            "responses": {
                "Refusal": {
                    "description": "Why not",
                    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}},
                }
            },
        },
    }


def _described(operation: Operation) -> Json:
    action = operation.action
    words = operation.path.removeprefix(f"{ROOT}/").replace("-", "/").split("/")
    remarks = [
        action.details,
        "As a GET it changes nothing." * bool(operation.fixed),
        "A read-only link is refused." * action.private,
    ]
    success = {
        "description": f"What `tmv {action.name} --json` prints",
        "headers": {NOTICES_HEADER: {"description": "Its warnings, as a JSON array", "schema": _TEXT}},
        "content": {"application/json": {"schema": {}}},
    }
    return {
        "operationId": "_".join([operation.method.lower(), *words]),
        "tags": [action.name.partition(" ")[0]],
        "summary": action.summary,
        "description": " ".join(filter(None, remarks)),
        **(_query(operation) if operation.method == "GET" else _body(operation)),
        "responses": {"200": success, **_REFUSALS},
    }


def _query(operation: Operation) -> Json:
    return {
        "parameters": [
            {
                "name": name,
                "in": "query",
                "description": param.meaning,
                "required": param.default is REQUIRED,
                "schema": property_of(param),
            }
            for name, param in operation.params.items()
        ]
    }


def _body(operation: Operation) -> Json:
    required = [name for name, param in operation.params.items() if param.default is REQUIRED]
    schema = {
        "type": "object",
        "properties": {name: property_of(param) for name, param in operation.params.items()},
        "required": required,
        "additionalProperties": False,
    }
    return {
        "parameters": [{"$ref": f"#/components/parameters/{name}"} for name in _WRITE_PARAMETERS],
        "requestBody": {"required": bool(required), "content": {"application/json": {"schema": schema}}},
    }
