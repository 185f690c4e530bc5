"""Tells whether this runs under PRoot, as a Linux distribution in Termux does."""

import os
import re
from pathlib import Path


def is_proot() -> bool:
    # proot-distro names itself in the kernel release that it makes up. Any other PRoot is our tracer.
    return "proot" in os.uname().release.lower() or _tracer().startswith("proot")


def _tracer() -> str:
    """The name of the process that traces this one, if /proc says."""
    try:
        found = re.search(r"^TracerPid:\s*([1-9]\d*)", Path("/proc/self/status").read_text("latin-1"), re.M)
        return Path(f"/proc/{found[1]}/comm").read_text("latin-1") if found else ""
    except OSError:
        return ""
