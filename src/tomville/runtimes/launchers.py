"""A wrapper that runs npm Codex's native binary with no Node launcher in front, so that herdr knows it."""

import os
import platform
import shlex
import sys
from pathlib import Path

from tomville.base.errors import Problem

_HEADING = "#!/bin/sh\n# Written by `tmv setup launcher codex`, and undone with --remove.\n"
_NPM_ENTRY = ("@openai", "codex", "bin", "codex.js")
_PROCESSORS = {"x86_64": ("x64", "x86_64"), "aarch64": ("arm64", "aarch64"), "arm64": ("arm64", "aarch64")}
_MANAGERS = ("NPM", "BUN", "PNPM", "VITE_PLUS")


def wrapper_file() -> Path:
    return Path.home() / ".local/bin/codex"


def backup_file() -> Path:
    return wrapper_file().with_suffix(".bak")


def is_ours(program: Path) -> bool:
    return _beginning(program) == _HEADING.encode()


def is_script(program: Path) -> bool:
    return _beginning(program).startswith(b"#!")


def wrapper() -> bytes:
    """The script, which gives the binary the variables that npm's launcher would."""
    package = _npm_package()
    manager = "BUN" if ".bun" in package.parts else "PNPM" if ".pnpm" in package.parts else "NPM"
    lines = [
        f"unset {' '.join(f'CODEX_MANAGED_BY_{each}' for each in _MANAGERS)}",
        f"export CODEX_MANAGED_BY_{manager}=1 CODEX_MANAGED_PACKAGE_ROOT={shlex.quote(str(package))}",
        f'exec {shlex.quote(str(_native_binary(package)))} "$@"',
    ]
    return os.fsencode(_HEADING + "\n".join(lines) + "\n")


def _npm_package() -> Path:
    # npm's own link is the backup by now, if its prefix is ~/.local.
    candidates = [*(Path(folder) / "codex" for folder in os.get_exec_path()), wrapper_file(), backup_file()]
    for entry in (candidate.resolve() for candidate in candidates if candidate.exists()):
        if entry.parts[-len(_NPM_ENTRY) :] == _NPM_ENTRY:
            return entry.parents[1]
    raise Problem(
        "unsupported_launcher",
        "No `codex` on PATH is npm's launcher, and Tomville does not guess what another one runs. "
        "Install that: npm install -g @openai/codex",
    )


def _native_binary(package: Path) -> Path:
    """Looks where Node would: in each node_modules upward, and then in the package itself."""
    short, processor = _PROCESSORS.get(platform.machine(), (platform.machine(),) * 2)
    system, target = (
        ("darwin", "apple-darwin") if sys.platform == "darwin" else ("linux", "unknown-linux-musl")
    )
    homes = [
        folder / f"node_modules/@openai/codex-{system}-{short}" for folder in (package, *package.parents)
    ]
    for home in (*homes, package):
        if (binary := home / f"vendor/{processor}-{target}/bin/codex").is_file():
            return binary
    raise Problem(
        "unsupported_launcher",
        f"{package} has no native binary for {system}-{short}. Reinstall it: npm install -g @openai/codex",
    )


def _beginning(program: Path) -> bytes:
    if not program.is_file():
        return b""
    with program.open("rb") as file:
        return file.read(len(_HEADING))
