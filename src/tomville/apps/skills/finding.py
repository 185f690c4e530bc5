"""Reads the skills that agents in this project can load."""

import re
from pathlib import Path
from typing import Any

from tomville.actions.context import Context
from tomville.base.errors import Problem
from tomville.base.repository import find_repository
from tomville.base.text import clean, one_line
from tomville.config.reading import read_text

Skill = dict[str, Any]

# Codex reads the first, and Claude Code the second.
FOLDERS = (".agents", ".claude")
FILE = "SKILL.md"

_FRONT_MATTER = re.compile(r"\s*---[^\S\n]*(\n.*?)^[^\S\n]*---[^\S\n]*$", re.DOTALL | re.MULTILINE)
_MOST_FRONT_CHARACTERS = 32 * 1024
_PLAIN_FIELD = re.compile(r"(?im)^(name|description):[ \t]++(?![\"'|>])(.*: .*)$")


def project_folder(ctx: Context) -> Path:
    """An agent in a worktree loads that worktree's skills."""
    repository = find_repository(ctx.folder or Path.cwd())
    if repository and ctx.ville.root.is_relative_to(repository.main_checkout):
        return repository.checkout / ctx.ville.root.relative_to(repository.main_checkout)
    return ctx.ville.root


def found(ctx: Context) -> list[Skill]:
    """A skill that is in both folders of one scope, as a link or a copy, is listed once."""
    skills: dict[tuple[str, ...], Skill] = {}
    for base, scope in {project_folder(ctx): "project", Path.home(): "home"}.items():
        for folder in FOLDERS:
            for file in sorted((base / folder / "skills").glob("*/[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]")):
                skill: Skill = _read(file) | {"scope": scope, "folders": [], "path": str(file)}
                key = (scope, skill["name"], skill["description"], skill["problem"])
                skills.setdefault(key, skill)["folders"].append(folder)
    return sorted(skills.values(), key=lambda skill: (skill["scope"] == "home", skill["name"].lower()))


def _read(file: Path) -> Skill:
    try:
        fields, problem = _fields_in(clean(read_text(file))), ""
    except Problem as broken:
        fields, problem = {}, broken.message
    return {
        "name": one_line(fields.get("name") or file.parent.name, 64),
        "description": one_line(fields.get("description", ""), 1024),
        "problem": problem,
    }


def _fields_in(content: str) -> dict[str, str]:
    import yaml

    front = _FRONT_MATTER.match(content[:_MOST_FRONT_CHARACTERS])
    if not front:
        raise Problem("bad_skill", f"{FILE} does not start with fields between two lines `---`.")
    # People write a colon in a description without quoting it, and paste no-break spaces.
    source = _PLAIN_FIELD.sub(r"\1: >-\n  \2", front[1].replace("\xa0", " "))
    try:
        fields = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        cause = getattr(error, "problem", None) or "it cannot be read"
        raise Problem("bad_skill", f"The fields of {FILE} are not valid YAML: {cause}.") from None
    pairs = fields.items() if isinstance(fields, dict) else ()
    texts = {key.lower(): value for key, value in pairs if isinstance(value, str)}
    if not texts.get("description"):
        raise Problem("bad_skill", f"{FILE} has no `description`, so no agent knows when to load it.")
    return texts
