"""What Telegram refuses in a message, in its own words where it has them."""

import re
from itertools import combinations
from typing import Any

_STYLES = {"bold", "italic", "underline", "strikethrough", "spoiler"}
_ENTITIES = _STYLES | {"code", "pre", "text_link", "blockquote"}


class Refusal(Exception):
    def __init__(self, status: int, description: str, retry_after: int = 0) -> None:
        self.status, self.description, self.retry_after = status, description, retry_after


def require(condition: object, description: str) -> None:
    if not condition:
        raise Refusal(400, f"Bad Request: {description}")


def check_message(content: dict[str, Any]) -> None:
    text = content.get("text", "")
    require("parse_mode" not in content, "this fake reads no markup")
    require(text.strip(), "message text is empty")
    require(not re.search("[\ud800-\udfff]", text), "strings must be encoded in UTF-8")
    wide = text.encode("utf-16-le")
    require(len(wide) // 2 <= 4096, "message is too long")
    _check_entities(wide, content.get("entities", []))
    _check_keyboard(content.get("reply_markup", {}).get("inline_keyboard", []))


def check_commands(commands: list[dict[str, str]]) -> None:
    require(len(commands) <= 100, "BOT_COMMANDS_TOO_MUCH")
    for entry in commands:
        require(re.fullmatch("[a-z0-9_]{1,32}", entry["command"]), "BOT_COMMAND_INVALID")
        require(1 <= len(entry["description"]) <= 256, "BOT_COMMAND_DESCRIPTION_INVALID")


def _check_entities(wide: bytes, entities: list[dict[str, Any]]) -> None:
    # The real one drops the excess, or an entity that overlaps wrongly. Here that is an error, to be seen.
    require(len(entities) <= 100, "ENTITIES_TOO_LONG")
    for entity in entities:
        start, end = _range(entity)
        require(entity["type"] in _ENTITIES, "can't parse entities: unsupported type")
        require(0 <= start < end <= len(wide) // 2, "can't parse entities: entity is outside the text")
        for edge in (start, end):
            is_low_surrogate = 0xDC <= sum(wide[2 * edge + 1 : 2 * edge + 2]) <= 0xDF
            require(not is_low_surrogate, "can't parse entities: entity splits a UTF-16 symbol")
    for first, second in combinations(
        sorted(entities, key=lambda each: (each["offset"], -each["length"])), 2
    ):
        if _range(second)[0] < _range(first)[1]:
            kinds = {first["type"], second["type"]}
            may_nest = kinds & _STYLES and not kinds & {"code", "pre"}
            require(may_nest and _range(second)[1] <= _range(first)[1], "can't parse entities: they overlap")


def _range(entity: dict[str, Any]) -> tuple[int, int]:
    return entity["offset"], entity["offset"] + entity["length"]


def _check_keyboard(rows: list[list[dict[str, str]]]) -> None:
    require(sum(map(len, rows)) <= 100 and all(1 <= len(row) <= 8 for row in rows), "REPLY_MARKUP_TOO_LONG")
    for button in (button for row in rows for button in row):
        require(button["text"].strip(), "text buttons are unallowed in the inline keyboard")
        require(1 <= len(button["callback_data"].encode()) <= 64, "BUTTON_DATA_INVALID")
