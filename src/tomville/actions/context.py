"""Everything that an action runs against. Each part is loaded when it is first used."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from tomville.actions import callers, registry
from tomville.actions.dialogue import Dialogue
from tomville.base.errors import Problem, describe
from tomville.base.files import read_record, version_of
from tomville.base.names import TOMVILLE
from tomville.base.paths import Ville
from tomville.config import owner
from tomville.config.settings import Settings, confirmations_file, user_settings_file
from tomville.store.database import Store
from tomville.store.opening import open_store


class Context:
    def __init__(
        self,
        ville: Ville,
        *,
        settings_file: Path | None = None,
        options: Mapping[str, Any] | None = None,
        as_name: str | None = None,
        dialogue: Dialogue | None = None,
    ) -> None:
        self.ville = ville
        self.settings_file = settings_file or user_settings_file()
        self.options = options or {}
        self.dialogue = dialogue or Dialogue()
        # The folder that -C named, which may be a worktree of the ville.
        self.folder: Path | None = None
        # The keeper has no command line, so it takes the office's options from this file.
        self.options_file: Path | None = None
        self.dry_run = False
        # A scratch ville, such as the demo's, has no keeper and no panes.
        self.is_scratch = False
        self._as_name = as_name
        self._settings_versions: list[str] = []

    @cached_property
    def settings(self) -> Settings:
        return Settings(self.ville, self.settings_file, self.options)

    @cached_property
    def store(self) -> Store:
        self.require_ville()
        if not self.dry_run:
            self.settings.remember()
        return open_store(
            self.ville, registry.migrations(), wal=self.settings["store.wal"], create=not self.dry_run
        )

    @cached_property
    def owner(self) -> str:
        chosen: str = self.settings["owner"]
        name = chosen or owner.name_from_git(self.ville.root)
        if name == TOMVILLE:
            raise Problem(
                "settings_broken",
                f"`owner` in {self.settings.source('owner')} is `{name}`, which is the name of Tomville's "
                "own notices. Change it there.",
            )
        if name not in self.settings.agents:
            return name
        if chosen or owner.FALLBACK in self.settings.agents:
            raise Problem(
                "settings_broken",
                f"{self.ville.settings_file}: `{name}` is the owner's name, so no agent may have it. "
                "Rename one.",
            )
        return owner.FALLBACK

    @cached_property
    def caller(self) -> str:
        """An agent's name, the owner's, or `?`."""
        return callers.identify(self, self._as_name)

    @property
    def lead(self) -> str:
        named: str = self.settings["team.lead"]
        # settings.toml speaks for every ville, and this one need not have the agent that it names.
        is_absent = self.settings.source("team.lead") == "settings.toml" and named not in self.settings.agents
        return named if named and not is_absent else next(iter(self.settings.agents), named)

    @property
    def by_owner(self) -> bool:
        return self.caller == self.owner

    def require_ville(self) -> None:
        if not self.ville.exists():
            raise Problem(
                "no_ville",
                f"There is no ville in {self.ville.root} or above it. Make one with `tmv new`, "
                "or try `tmv --demo`.",
            )

    def require_store(self) -> None:
        """Opens it now, so that a broken one is reported before anything else is begun."""
        self.store.value("SELECT 1")

    def refresh_settings(self) -> None:
        """Reads the settings again if their files changed. If those are broken, the last good ones stay."""
        files = (self.settings_file, self.ville.settings_file, confirmations_file(self.ville))
        versions = [version_of(file) for file in (*files, self.options_file) if file]
        if versions != self._settings_versions:
            self.options = read_record(self.options_file) if self.options_file else self.options
            self.settings = Settings(self.ville, self.settings_file, self.options)
            self._settings_versions = versions
            vars(self).pop("owner", None)

    def start_keeper(self) -> None:
        """Never fails: the command's change is made by now, and a script would make it again."""
        from tomville.base import background

        try:
            if not self.dry_run and not self.is_scratch:
                background.start_keeper(self.ville, self.settings_file)
        except OSError as error:
            self.dialogue.tell(f"The keeper could not be started: {describe(error)}.")

    def acting_as(self, name: str) -> "Context":
        """The same connection, with another caller."""
        other = self._copy()
        other.store, other.caller = self.store, name
        return other

    def reopened(self) -> "Context":
        """The same caller with a connection of its own, for another thread."""
        other = self._copy()
        vars(other).pop("store", None)
        return other

    def close(self) -> None:
        if store := vars(self).pop("store", None):
            store.close()

    def _copy(self) -> "Context":
        other = Context.__new__(Context)
        vars(other).update(vars(self))
        return other


def scratch(folder: Path, ville_toml: str) -> Context:
    """The owner's context on a new ville that reads and writes nothing outside `folder`."""
    folder = folder.resolve()
    ville = Ville(folder, private=folder / "private/ville")
    ville.folder.mkdir(parents=True)
    ville.settings_file.write_text(ville_toml, "utf-8")
    ctx = Context(ville, settings_file=folder / "private/settings.toml")
    ctx.is_scratch = True
    ctx.caller = ctx.owner
    return ctx
