"""The copy of Tomville that is running, and how it was installed."""

import json
import sys
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from tomville.apps.install import sources
from tomville.apps.install.sources import DISTRIBUTION, Source
from tomville.base.errors import Problem

_SCRIPTS_MARK = "made-by-tomville"
_TOOL_MARKS = ("uv-receipt.toml", "pipx_metadata.json")


class Installation(NamedTuple):
    distribution: metadata.Distribution
    environment: Path

    @property
    def source(self) -> Source | None:
        """None if a registry supplied it."""
        origin = self.distribution.read_text("direct_url.json")
        return sources.recorded(json.loads(origin)) if origin else None

    @property
    def has_own_environment(self) -> bool:
        """Whether install.sh, `uv tool` or pipx made it, for Tomville alone."""
        is_tool = any((self.environment / mark).exists() for mark in _TOOL_MARKS)
        is_named_for_it = self.environment.name.startswith(DISTRIBUTION)
        return (self.environment / _SCRIPTS_MARK).exists() or (is_tool and is_named_for_it)

    @property
    def home_checkout(self) -> Path | None:
        """The checkout whose `./tmv` this is."""
        folder = source.path if (source := self.source) and source.is_live else None
        return folder if folder and (folder / ".venv").resolve() == self.environment.resolve() else None


def running() -> Installation:
    try:
        return Installation(metadata.distribution(DISTRIBUTION), Path(sys.prefix))
    except metadata.PackageNotFoundError:
        raise Problem(
            "not_installed", "This Tomville runs from its source without being installed. Run install.sh."
        ) from None
