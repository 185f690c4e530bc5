"""What the user's own `config.toml` says of Codex's sandbox."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from tomville.base.repository import find_repository
from tomville.base.toml_text import table_in


class Sandbox(NamedTuple):
    # False too while Codex has yet to ask whether the folder is trusted.
    may_write: bool
    writable_roots: list[str]


def sandbox_in(folder: Path) -> Sandbox:
    config = _config()
    repository = find_repository(folder)
    projects = (folder, repository.main_checkout) if repository else (folder,)
    if chosen := config.get("default_permissions") or config.get("sandbox_mode"):
        may_write = chosen not in (":read-only", "read-only")
    else:
        may_write = any(_entry(config, "projects", str(each), "trust_level") for each in projects)
    roots = _entry(config, "sandbox_workspace_write", "writable_roots")
    return Sandbox(may_write, [str(root) for root in roots] if isinstance(roots, list) else [])


def _config() -> dict[str, Any]:
    home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    try:
        return table_in((home / "config.toml").read_text("utf-8-sig"))
    except (OSError, ValueError):
        # Codex itself says what is wrong with its file.
        return {}


def _entry(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table
