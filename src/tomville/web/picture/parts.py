"""The latest of each kind of event, encoded once for all viewers."""

import json
from typing import NamedTuple

from tomville.web.picture.sheets import Json


class Part(NamedTuple):
    data: Json
    text: str


class Parts(dict[str, Part]):
    """By their events' names, in the order that a browser needs them."""

    def offer(self, name: str, data: Json) -> None:
        """The part is replaced only if it differs."""
        if name not in self or self[name].data != data:
            self[name] = Part(data, json.dumps(data, separators=(",", ":")))
