"""Runs pip or uv on the environment that Tomville is in."""

import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from tomville.apps.install.installation import Installation
from tomville.apps.install.sources import DISTRIBUTION, Source
from tomville.base.background import python_argv
from tomville.base.errors import Problem

_LINES_QUOTED = 12


class Installer:
    def __init__(self, installation: Installation) -> None:
        """Whichever installed it, since that one has the user's settings for a mirror."""
        has_pip = find_spec("pip") is not None
        prefers_uv = not has_pip or (installation.distribution.read_text("INSTALLER") or "").strip() == "uv"
        self._uv = shutil.which("uv") if prefers_uv else None
        self._lacks_pip = not has_pip

    def install(self, source: Source, into: Path | None = None) -> None:
        """Tomville alone, even over the same version."""
        afresh = ["--reinstall-package", DISTRIBUTION] if self._uv else ["--force-reinstall"]
        what = ["--editable", str(source.path)] if source.is_live else [source.url]
        self._install([*afresh, "--no-deps", *what], into)

    def provide(self, requirements: list[str], into: Path | None = None) -> None:
        self._install(["--", *requirements], into)

    def uninstall(self) -> None:
        self._pip("uninstall", [DISTRIBUTION] if self._uv else ["--yes", DISTRIBUTION])

    def _install(self, arguments: list[str], into: Path | None) -> None:
        # An agent in a sandbox cannot write bytecode, and would pay for that with every command.
        # A trial needs none. pip compiles unless it is told not to, and uv only when it is told to.
        if self._uv:
            options = ["--target", str(into)] if into else ["--compile-bytecode"]
            options.append("--link-mode=copy")  # PRoot has no hard links.
        else:
            options = ["--target", str(into), "--no-compile"] if into else []
        self._pip("install", [*options, *arguments])

    def _pip(self, verb: str, arguments: list[str]) -> None:
        if self._uv:
            run([self._uv, "pip", verb, "--quiet", "--python", sys.executable, *arguments], "uv")
            return
        if self._lacks_pip:
            run([*python_argv(), "-m", "ensurepip"], "uv is not on PATH, and getting pip instead")
            self._lacks_pip = False
        run([*python_argv(), "-m", "pip", verb, "--quiet", "--disable-pip-version-check", *arguments], "pip")


def run(argv: list[str], name: str) -> None:
    """With no time limit. It quotes the end of the output, where an installer gives its reason."""
    # Not in the project, whose files could choose where packages come from.
    with tempfile.TemporaryDirectory() as nowhere:
        ran = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, cwd=nowhere, check=False)
    if ran.returncode:
        said = (ran.stdout + ran.stderr).decode(errors="replace").strip().splitlines()[-_LINES_QUOTED:]
        raise Problem("installer_failed", "\n  ".join([f"{name} failed:", *said]))
