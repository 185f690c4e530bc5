"""Checks messages against herdr's own JSON schema, where a copy lies beside the checkout."""

import functools
import json
from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators

from tests.support.herdr.protocol import Json
from tests.support.system import CHECKOUT

SCHEMA_FILE = CHECKOUT.parent / "shared" / "reference" / "herdr" / "herdr-api-0.9.0.schema.json"


def request_violations(request: Any) -> list[str]:
    return _violations("request", request)


def output_violations(message: Json) -> list[str]:
    if "event" in message:
        return _violations("subscription_event" if "." in message["event"] else "event", message)
    return _violations("error_response" if "error" in message else "success_response", message)


def _violations(name: str, message: Any) -> list[str]:
    if not SCHEMA_FILE.exists():
        return []
    return [
        f"{name} {json.dumps(message)[:300]}: at {error.json_path}, {error.message[:300]}"
        for error in _validator(name).iter_errors(message)
    ]


@functools.cache
def _validator(name: str) -> Any:
    document = json.loads(SCHEMA_FILE.read_bytes())
    # A part that names its own dialect would be given the stock validator again.
    for part in (document, *document["schemas"].values()):
        part.pop("$schema", None)
    tagged = validators.extend(Draft202012Validator, {"oneOf": _one_of})
    return tagged(document | {"$ref": f"#/schemas/{name}"})


def _one_of(validator: Any, choices: list[Json], value: Any, schema: Json) -> Iterator[ValidationError]:
    """Go straight to the choice that a tag names: trying a hundred is slow, and hides the cause."""
    for choice in choices if isinstance(value, dict) else ():
        for tag in ("method", "type"):
            if tag in value and choice.get("properties", {}).get(tag, {}).get("const", ...) == value[tag]:
                return validator.descend(value, choice)
    return Draft202012Validator.VALIDATORS["oneOf"](validator, choices, value, schema)
