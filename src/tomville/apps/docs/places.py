"""Which file a doc's path means, and whether it may be read or written."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tomville.actions.context import Context
from tomville.base import environment
from tomville.base.errors import Problem
from tomville.base.paths import find_ville
from tomville.base.repository import find_repository
from tomville.base.text import clean, one_line

NOTES = "notes"

# Agent CLIs take orders and permissions from these, and from Markdown files in hidden folders.
_INSTRUCTIONS = (
    *("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"),
    *("SKILL.md", "SOUL.md"),
)
_AGENT_FOLDERS = (".claude", ".codex", ".agents", ".tomville")


class Place(NamedTuple):
    """A doc or a folder, with every link followed."""

    # The project's folder, in the checkout that holds it.
    project: Path
    # Empty for the main checkout.
    worktree: str
    path: str

    @property
    def file(self) -> Path:
        return self.project / self.path

    @property
    def is_note(self) -> bool:
        return self.path.partition("/")[0] == NOTES

    @property
    def key(self) -> tuple[str, str]:
        return self.worktree, self.path


class Places:
    """The docs as one caller sees them: the main checkout's notes, and the rest in the caller's own."""

    def __init__(self, ctx: Context) -> None:
        ctx.require_ville()
        # Agents run `tmv doc` unasked, so -C must not open another project to them.
        if environment.is_in_agent() and not ctx.is_scratch and find_ville().root != ctx.ville.root:
            raise Problem("not_allowed", "An agent may use only its own ville's docs.")
        self._ctx = ctx
        self._main = Place(ctx.ville.root, "", ".")
        self._own = _own_worktree(ctx) or self._main

    def doc(self, typed: str) -> Place:
        place = self._inside(typed)
        if not (_is_markdown(typed) and _is_markdown(place.path)):
            raise Problem(
                "not_a_doc", f"`{one_line(typed, 200)}` is not a .md file. `tmv doc list` shows the notes."
            )
        if not self._is_under_a_root(place.path):
            roots = ", ".join(self._ctx.settings["docs.roots"]) or "none"
            raise Problem(
                "outside_roots", f"{place.path} is in none of the folders of `docs.roots`: {roots}."
            )
        return place

    def writable_doc(self, typed: str) -> Place:
        place = self.doc(typed)
        # Not even the owner is led to such a file by a link that an agent may have planted.
        is_named = _instructs(typed) or self._unresolved(typed) == place.file
        is_meant = is_named and self._ctx.by_owner and not self._ctx.dialogue.is_remote
        if not is_meant and (_instructs(place.path) or _is_linked_as_instructions(place)):
            raise Problem(
                "not_allowed",
                f"{place.path} may hold agents' instructions or powers, so `tmv doc` writes it only for "
                "the owner, at this machine and under its own name. Use your own edit tool.",
            )
        return place

    def folder(self, typed: str) -> Place:
        place = self._inside(typed)
        if place.path != NOTES and not place.file.is_dir():
            raise Problem("no_folder", f"There is no folder {place.path} in {place.project}.")
        return place

    def docs_in(self, folder: Place) -> Iterator[Place]:
        """Links, hidden files and installed packages are passed over."""
        if folder.path == "." and (notes := self.resolved(NOTES)) and notes.is_note:
            yield from self.docs_in(notes)
        waiting = [folder.path]
        while waiting:
            entries = _entries(folder.project / (parent := waiting.pop()))
            if any(entry.name == "pyvenv.cfg" for entry in entries):
                continue
            for entry in entries:
                path = f"{parent}/{entry.name}".removeprefix("./")
                if entry.is_dir(follow_symlinks=False):
                    if path != NOTES and entry.name != "node_modules":
                        waiting.append(path)
                elif (
                    entry.is_file(follow_symlinks=False)
                    and _is_markdown(path)
                    and self._is_under_a_root(path)
                ):
                    yield folder._replace(path=path)

    def resolved(self, typed: str) -> Place | None:
        """None if it leads out of the project."""
        real = Path(os.path.realpath(self._unresolved(typed)))
        for checkout in (self._own, self._main):
            if real.is_relative_to(checkout.project):
                place = checkout._replace(path=str(real.relative_to(checkout.project)))
                if checkout == (self._main if place.is_note else self._own):
                    return place
        return None

    def _inside(self, typed: str) -> Place:
        place = self.resolved(typed)
        if not place or ".git" in place.path.casefold().split("/") or clean(place.path) != place.path:
            raise Problem(
                "outside_roots",
                f"`{one_line(typed, 200)}` leads outside the project. A doc's path starts from "
                f"{self._own.project}, like notes/plan.md.",
            )
        if self._ctx.dialogue.is_remote and _is_hidden(place.path):
            raise Problem("not_allowed", f"{place.path} is hidden, so it can be used only at this machine.")
        return place

    def _unresolved(self, typed: str) -> Path:
        path = os.path.normpath(self._own.project / typed)
        if not Path(path).is_relative_to(self._own.project / NOTES):
            return Path(path)
        return self._main.project / Path(path).relative_to(self._own.project)

    def _is_under_a_root(self, path: str) -> bool:
        return any(root.path == "." or f"{path}/".startswith(f"{root.path}/") for root in self._roots)

    @cached_property
    def _roots(self) -> list[Place]:
        return [root for typed in self._ctx.settings["docs.roots"] if (root := self.resolved(clean(typed)))]


def _own_worktree(ctx: Context) -> Place | None:
    if ctx.dialogue.surface != "cli" or ctx.is_scratch:
        return None
    here, main = find_repository(ctx.folder or Path.cwd()), find_repository(ctx.ville.root)
    if not here or not main or here.checkout == main.checkout or here.main_checkout != main.checkout:
        return None
    project = here.checkout / ctx.ville.root.relative_to(main.checkout)
    return Place(project, one_line(here.git_dir.name), ".")


def _is_markdown(path: str) -> bool:
    return path.lower().endswith(".md")


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    """Those that are not hidden, and whose names can be typed."""
    with suppress(OSError), os.scandir(folder) as entries:
        return [each for each in entries if not each.name.startswith(".") and clean(each.name) == each.name]
    return []


def _instructs(path: str) -> bool:
    from tomville.base.normal_forms import normalised

    # macOS takes other cases and spellings of a name for the same file.
    path = normalised("NFKC", path).casefold()
    return _is_hidden(path) or path.rpartition("/")[2] in map(str.casefold, _INSTRUCTIONS)


def _is_hidden(path: str) -> bool:
    return any(part.startswith(".") and part not in (".", "..") for part in path.split("/"))


def _is_linked_as_instructions(place: Place) -> bool:
    """As with `CLAUDE.md -> docs/rules.md`, or `.claude/commands -> ../commands`."""
    names = [place.project / name for name in (*_INSTRUCTIONS, *_AGENT_FOLDERS)]
    for folder in _AGENT_FOLDERS:
        with suppress(OSError):
            names += [*(place.project / folder).glob("*"), *(place.project / folder).glob("*/*")]
    targets = [os.path.realpath(name).casefold() for name in names if name.is_symlink()]
    return any(Path(str(place.file).casefold()).is_relative_to(target) for target in targets)
