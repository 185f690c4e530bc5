"""Tomville's own code on disk, which an update replaces under whatever is running."""

import subprocess
import tempfile
from pathlib import Path

from tomville.base import environment
from tomville.base.background import python_argv
from tomville.base.files import version_of
from tomville.base.paths import state_home

PACKAGE = Path(__file__).parents[1]

# Installing rewrites the first. In a checkout, switching rewrites the second and pulling the third.
_WITNESSES = [PACKAGE / "__init__.py"]
if PACKAGE.parent.name == "src" and (_GIT := PACKAGE.parents[1] / ".git").is_dir():
    _WITNESSES += [_GIT / "HEAD", _GIT / "ORIG_HEAD"]

_PATIENCE_SECONDS = 120
_START = "import sys; sys.path[:0] = {folders!r}; from tomville.__main__ import main; main()"


def update_lock() -> Path:
    """Held by `tmv update`, until the new code is whole or the old is back."""
    return state_home() / "update.lock"


def stamp() -> str:
    """Differs after an update, by whatever means."""
    return ", ".join(map(version_of, _WITNESSES))


def fault(*folders: Path) -> str:
    """Why the Tomville that is on disk now, or the one in `folders`, does not run. Empty if it does."""
    # `schema` loads every command, and later releases have it too.
    argv = [*python_argv(), "-c", _START.format(folders=list(map(str, folders))), "schema", "--json"]
    with tempfile.TemporaryDirectory() as nowhere:
        try:
            ran = subprocess.run(
                argv,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                cwd=nowhere,
                env=environment.without_identity(),
                timeout=_PATIENCE_SECONDS,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return str(error)
    said = ran.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return (said or f"exit code {ran.returncode}") if ran.returncode else ""
