"""What a sandbox may use of this machine: its programs, less the user's own agent CLIs."""

import os
import shutil
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
TOOLS = CHECKOUT / ".tools"

# Read at import, because during a test the environment is the sandbox's.
_USERS_PATH = os.environ.get("PATH", os.defpath)
_STANDARD_FOLDERS = ("/usr/local/bin", "/usr/bin", "/bin")
# These hold the user's logins and sessions. A test gets a fake, or a pinned copy in a closed network.
_HIDDEN_PROGRAMS = frozenset({"claude", "codex", "herdr"})


def find_program(name: str) -> str | None:
    return shutil.which(name, path=_USERS_PATH)


def system_folders(scratch: Path) -> list[Path]:
    """Folders for a sandbox's PATH. One that holds a hidden program is mirrored in `scratch` without it."""
    # Homebrew, Nix and Termux keep tmux and git elsewhere.
    found = [os.path.dirname(path) for name in ("tmux", "git") if (path := find_program(name))]
    folders = [Path(name) for name in dict.fromkeys([*found, *_STANDARD_FOLDERS]) if os.path.isdir(name)]
    return [without_agents(folder, scratch / str(index)) for index, folder in enumerate(folders)]


def without_agents(folder: Path, mirror: Path) -> Path:
    if not any(os.path.lexists(folder / name) for name in _HIDDEN_PROGRAMS):
        return folder
    mirror.mkdir(parents=True)
    for program in folder.iterdir():
        if program.name not in _HIDDEN_PROGRAMS:
            (mirror / program.name).symlink_to(program)
    return mirror
