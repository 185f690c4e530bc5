"""Reads the pets in a folder or a git repository. Only sprite files are read, and nothing is run."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath

from tomville.apps.pets.shelf import Pets
from tomville.art.mistakes import Mistakes, check_size, read_text
from tomville.art.sprites import FILE_NAMES, sprite_from
from tomville.base import programs
from tomville.base.errors import Problem
from tomville.base.text import one_line, suggestion

MOST_PETS = 256

# Not git's `ext::` and the like, which name a program to run.
_URL = re.compile(r"(https?|ssh|git|file)://\S.*|\w[\w.-]*@\w[\w.-]*:.+")
_DEEPEST = 3
_CLONE_SECONDS = 120
_PLAIN_FILE_MODES = ("100644", "100755")

# A sprite file's path within the source, and what reads it.
_Found = tuple[PurePosixPath, Callable[[], str]]


def is_url(source: str) -> bool:
    return _URL.fullmatch(source) is not None


def pets_in(source: str, wanted: list[str]) -> Pets:
    """All of them if none is `wanted`. Each file has been checked."""
    if is_url(source):
        with tempfile.TemporaryDirectory() as clone:
            name = re.split(r"[/:]", source.rstrip("/"))[-1].removesuffix(".git")
            return _read(_in_repository(source, Path(clone)), name, wanted)
    if not os.path.isdir(folder := os.path.expanduser(source)):
        raise Problem("no_source", f"`{one_line(source, 200)}` is neither a folder nor a git URL.")
    return _read(_in_folder(Path(folder)), Path(folder).resolve().name, wanted)


def _in_folder(root: Path) -> Iterator[_Found]:
    for folder, inner, files in os.walk(root):
        place = PurePosixPath(folder).relative_to(root)
        inner[:] = sorted(name for name in inner if len(place.parts) < _DEEPEST and not name.startswith("."))
        for name in sorted(set(files) & set(FILE_NAMES)):
            if not (path := Path(folder, name)).is_symlink():
                yield place / name, partial(read_text, path)


def _in_repository(url: str, clone: Path) -> Iterator[_Found]:
    """Nothing is checked out, so no link, hook, filter or submodule comes to life."""
    programs.run(
        ["git", "clone", "--quiet", "--bare", "--depth=1", "--template=", "--", url, str(clone)],
        timeout=_CLONE_SECONDS,
        env=os.environ | {"GIT_TERMINAL_PROMPT": "0"},
    )
    git = ["git", "--git-dir", str(clone)]

    def read(blob: str, size: str) -> str:
        check_size(int(size))
        return programs.run([*git, "cat-file", "blob", blob]).removeprefix("\ufeff")

    for entry in programs.run([*git, "ls-tree", "-r", "-l", "-z", "HEAD"]).split("\0")[:-1]:
        facts, _, name = entry.partition("\t")
        mode, _, blob, size = facts.split()
        path = PurePosixPath(name)
        is_in_view = len(path.parts) <= _DEEPEST + 1 and not any(part.startswith(".") for part in path.parts)
        if mode in _PLAIN_FILE_MODES and path.name in FILE_NAMES and is_in_view:
            yield path, partial(read, blob, size)


def _read(found: Iterator[_Found], source_name: str, wanted: list[str]) -> Pets:
    offered: dict[str, list[_Found]] = {}
    for path, read in found:
        offered.setdefault(path.parent.name or source_name, []).append((path, read))
    if not offered:
        raise Problem("no_pet", "No pet is there. A pet is a folder with emoji.txt, ascii.txt or blocks.txt.")
    for pet in wanted:
        if pet not in offered:
            raise Problem("no_pet", f"No pet `{one_line(pet, 60)}` is there.{suggestion(pet, list(offered))}")
    if len(wanted or offered) > MOST_PETS:
        raise Problem(
            "too_large", f"At most {MOST_PETS} pets are installed at once. Name those that you want."
        )
    return {pet: _checked(offered[pet]) for pet in wanted or offered}


def _checked(files: list[_Found]) -> dict[str, str]:
    texts = {}
    for path, read in files:
        if path.parent != files[0][0].parent:
            raise Problem("pet_broken", f"{files[0][0].parent} and {path.parent} are two pets of one name.")
        try:
            texts[path.name] = read()
            sprite_from(path.name, texts[path.name])
        except Mistakes as mistakes:
            raise Problem("pet_broken", f"{path}: {mistakes}. Nothing was installed.") from None
    return texts
