"""Saves an agent's SOUL.md and avatar.svg."""

from tomville.art.pets import dna_of
from tomville.art.svg import avatar_svg
from tomville.base.errors import Problem
from tomville.base.files import write_atomically
from tomville.base.paths import Ville
from tomville.config import souls


def write(ville: Ville, agent: str, soul: souls.Soul) -> None:
    """A file that is there already is somebody's work, and stays."""
    path = souls.soul_file(ville, agent)
    contents = {
        path: souls.as_markdown(soul),
        path.with_name("avatar.svg"): avatar_svg(soul.dna or dna_of(agent)),
    }
    if not all(map(ville.holds, contents)):
        raise Problem("outside_project", f"{path.parent} leads outside the project. Remove that link.")
    for file, content in contents.items():
        if not file.exists():
            write_atomically(file, content.encode())
