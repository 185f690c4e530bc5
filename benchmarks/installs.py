"""Tomville and its peer, each installed as a user would have it: from a wheel, alone, with bytecode."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support.system import CHECKOUT, TOOLS, find_program

PEER = "tomville==0.2.0"


class Installs(NamedTuple):
    """Each is an environment's `bin` folder."""

    ours: Path
    peer: Path


def install_both() -> Installs:
    print(f"Installing this checkout and {PEER} ...", file=sys.stderr)
    ours, peer = TOOLS / "benchmarks/ours", TOOLS / "benchmarks/peer"
    _install(ours, str(CHECKOUT))
    if not (peer / "bin/tmv").exists():
        _install(peer, PEER)
    return Installs(ours / "bin", peer / "bin")


def _install(environment: Path, requirement: str) -> None:
    # Without pip and setuptools, whose start-up file would make "bare" dearer and every ratio look better.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    python = environment / "bin/python"
    if uv := find_program("uv"):
        installer = [uv, "pip", "install", "--python", python, "--compile-bytecode", "--reinstall"]
    else:
        installer = [sys.executable, "-m", "pip", "--python", python, "install"]
    # The same pins for both, so that they draw with the same Textual.
    command = [*installer, "--quiet", "--constraint", "constraints.txt", requirement]
    subprocess.run(command, cwd=CHECKOUT, stdout=sys.stderr, check=True)
