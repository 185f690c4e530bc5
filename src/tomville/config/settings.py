"""The settings in force: option, environment, ville.toml, settings.toml, default, highest first."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tomville.base.errors import Problem, WrongUsage
from tomville.base.files import read_record, write_record
from tomville.base.names import check_name
from tomville.base.paths import Ville, config_dir
from tomville.base.text import suggestion
from tomville.config.declared import SETTINGS, Setting, declaration
from tomville.config.reading import SettingsFile, document_of, interpret, machines_in, read_text, setting_of
from tomville.config.values import checked

if TYPE_CHECKING:
    from tomville.config.machine import Machine


def user_settings_file(named: str | None = None) -> Path:
    given = named or os.environ.get("TOMVILLE_CONFIG")
    return Path(os.path.expanduser(given)).absolute() if given else config_dir() / "settings.toml"


def confirmations_file(ville: Ville) -> Path:
    return ville.private / "confirmed.json"


def variable_for(key: str) -> str:
    return "TOMVILLE_" + key.upper().replace(".", "_")


def known_setting(key: str) -> Setting:
    if setting := setting_of(key):
        return setting
    if declaration(key):
        check_name(key.split(".")[1], "a machine" if key.startswith("machines.") else "an agent")
    name = "".join(key.split(".")[1:-1]) or "NAME"
    near = suggestion(key, [declared.replace("*", name) for declared in SETTINGS])
    raise WrongUsage(f"There is no setting `{key}`.{near} `tmv config show` lists them.")


def typed_value(key: str, value: object) -> Any:
    """A value from the command line, in its setting's type."""
    try:
        return checked(known_setting(key), value)
    except ValueError as error:
        raise WrongUsage(f"`{key}` {error}.") from None


class Settings:
    def __init__(self, ville: Ville, user_file: Path, options: Mapping[str, Any]) -> None:
        # Loading the TOML parser is a tenth of a command's cost, so what each text came to is remembered.
        self._memory = ville.private / "parsed.json"
        self._remembered = read_record(self._memory)
        self._documents: dict[str, Any] = {}
        self.user, self.project = self._read(user_file), self._read(ville.settings_file)
        self.agents = self.project.agents
        self.unconfirmed = _unconfirmed(ville, self.project.values)
        confirmed = {key: value for key, value in self.project.values.items() if key not in self.unconfirmed}
        self._layers = {
            "option": options,
            "environment": _from_environment(),
            "ville.toml": confirmed,
            "settings.toml": self.user.values,
        }
        self.machines = self._machines_in(confirmed)

    def __getitem__(self, key: str) -> Any:
        for layer in self._layers.values():
            if key in layer:
                return layer[key]
        return (declaration(key) or known_setting(key)).default

    def source(self, key: str) -> str:
        return next((name for name, layer in self._layers.items() if key in layer), "default")

    def listed_keys(self) -> list[str]:
        """Every plain setting, then each agent's own that is set."""
        plain = [key for key in SETTINGS if "*" not in key]
        return list(dict.fromkeys([*plain, *(key for layer in self._layers.values() for key in layer)]))

    def remember(self) -> None:
        """A sandbox cannot write there and JSON has no dates. Then the files are parsed again next time."""
        if not self._documents.keys() <= self._remembered.keys():
            with suppress(OSError, TypeError):
                self._memory.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_record(self._memory, self._documents)

    def _machines_in(self, values: dict[str, Any]) -> dict[str, "Machine"]:
        machines = {}
        for name in machines_in(values):
            destination, folder, program = (
                values.get(f"machines.{name}.{key}", "") for key in ("destination", "folder", "tmv")
            )
            if destination and folder:
                from tomville.config.machine import Machine

                machines[name] = Machine(name, destination, folder, program, int(self["link_timeout"]))
        return machines

    def _read(self, file: Path) -> SettingsFile:
        text = read_text(file)
        self._documents[text] = (
            self._remembered[text] if text in self._remembered else document_of(file, text)
        )
        return interpret(file, self._documents[text])


def _unconfirmed(ville: Ville, values: dict[str, Any]) -> dict[str, Any]:
    guarded = {key: value for key, value in values.items() if known_setting(key).needs_confirming(value)}
    confirmed = read_record(confirmations_file(ville)) if guarded else {}
    return {key: value for key, value in guarded.items() if confirmed.get(key) != value}


def _from_environment() -> dict[str, Any]:
    values = {}
    for key, setting in SETTINGS.items():
        if "*" not in key and (text := os.environ.get(variable_for(key))):
            try:
                values[key] = checked(setting, text)
            except ValueError as error:
                raise Problem(
                    "settings_broken", f"{variable_for(key)} {error}. Change or unset it."
                ) from None
    return values
