"""Where Tomville comes from: a checkout, a wheel or a git URL. Never a name for a registry to look up."""

import os
import re
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from tomville.base.errors import Problem, WrongUsage
from tomville.base.urls import without_login

DISTRIBUTION = "tomville-office"
FROM_ELSEWHERE = "Name a checkout, a wheel or a git URL: tmv update --from SOURCE"

_ARCHIVES = (".whl", ".tar.gz")
_WHEELS = "tomville_office-*.whl"


class Source(NamedTuple):
    kind: Literal["checkout", "wheel", "git"]
    # As pip takes it.
    url: str
    # Whether Tomville runs from the checkout's own files, as with `./tmv`.
    is_live: bool = False

    @property
    def path(self) -> Path | None:
        parts = urlsplit(self.url)
        return Path(unquote(parts.path, errors="surrogateescape")) if parts.scheme == "file" else None

    @property
    def shown(self) -> str:
        return str(self.path or without_login(self.url))


def recorded(origin: dict[str, Any]) -> Source:
    """From the `direct_url.json` that pip, uv and pipx all leave."""
    if "vcs_info" in origin:
        revision, folder = origin["vcs_info"].get("requested_revision"), origin.get("subdirectory")
        suffix = (f"@{revision}" if revision else "") + (f"#subdirectory={folder}" if folder else "")
        return Source("git", f"git+{origin['url']}{suffix}")
    if "dir_info" in origin:
        return Source("checkout", origin["url"], origin["dir_info"].get("editable", False))
    return Source("wheel", origin["url"])


def typed(text: str) -> Source:
    if (path := Path(os.path.expanduser(text))).exists():
        return Source("checkout" if path.is_dir() else "wheel", path.resolve().as_uri())
    if "://" in text:
        is_archive = urlsplit(text).path.endswith(_ARCHIVES)
        return Source("wheel", text) if is_archive else Source("git", f"git+{text.removeprefix('git+')}")
    if like_scp := re.fullmatch(r"([\w.-]+@[\w.-]+):(.+)", text):
        return Source("git", f"git+ssh://{like_scp[1]}/{like_scp[2]}")
    raise WrongUsage(f"`{text}` is not a checkout, a wheel or a git URL.")


def newest(source: Source) -> Source:
    """A wheel has its version in its name, so its successor is another file in the same folder."""
    if not (path := source.path):
        return source
    if path.match(_WHEELS):
        # In a folder that others can write, one of theirs must not count.
        own = [file for file in path.parent.glob(_WHEELS) if file.lstat().st_uid == os.getuid()]
        wheels = [path, *own] if path.exists() else own
        path = max(wheels, key=lambda file: release(file.name.split("-")[1]), default=path)
    if not path.exists():
        raise Problem("source_gone", f"Tomville was installed from {path}, which is gone. {FROM_ELSEWHERE}")
    return source._replace(url=path.as_uri())


def release(version: str) -> tuple[int, ...]:
    """Orders versions by their leading numbers."""
    return tuple(map(int, re.findall(r"\d+", re.split(r"[^\d.]", version)[0])))
