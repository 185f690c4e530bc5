"""A user who installs Tomville for real, from a repository of the checkout's files and with no network."""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zlib
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.system import CHECKOUT, TOOLS
from tests.support.ville import Ville
from tests.support.web import Web
from tomville import __version__

SECONDS = 900
# Read at import, because during a test the environment is the sandbox's, which has no settings for pip.
_USERS_ENV = dict(os.environ)
_FILES = ("pyproject.toml", "constraints.txt", "README.md", "LICENSE", "CHANGELOG.md", ".gitignore")
_SCRIPTS = ("install.sh", "tmv", "scripts/set-up")
_TOOLS = ("hatchling", "editables", "uv", "pipx")


@functools.cache
def wheelhouse() -> Path:
    """Every package that an install needs, fetched once and kept in .tools/."""
    wanted = [*tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"], *_TOOLS]
    pins = CHECKOUT / "constraints.txt"
    folder = TOOLS / f"wheels-{zlib.crc32(f'{wanted} {pins.read_text()} {sys.version}'.encode()):08x}"
    if not folder.exists():
        TOOLS.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=TOOLS) as draft:
            subprocess.run([sys.executable, "-m", "venv", f"{draft}/env"], check=True)
            pip = [f"{draft}/env/bin/pip", "--quiet"]
            fetch = [*pip, "wheel", "--constraint", pins, "--wheel-dir", f"{draft}/wheels", *wanted]
            if subprocess.run(fetch, env=_USERS_ENV, check=False).returncode:
                pytest.skip("needs a package index, once")
            for tool in ("uv", "pipx"):
                local = ["--no-index", "--find-links", f"{draft}/wheels"]
                subprocess.run(
                    [*pip, "install", *local, "--target", f"{draft}/wheels/{tool}", tool], check=True
                )
            # Another worker may have been quicker.
            with suppress(OSError):
                os.rename(f"{draft}/wheels", folder)
    return folder


class User:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.uv = wheelhouse() / "uv/bin/uv"
        self.bin = sandbox.scripts = sandbox.home / ".local/bin"
        # The checkout's own tmv leaves PATH, and any uv is hidden until a test asks for it.
        first, _, *system = sandbox.env["PATH"].split(os.pathsep)
        system = [self._without_uv(Path(folder)) for folder in system]
        sandbox.env["PATH"] = os.pathsep.join(map(str, [first, self.bin, *system]))
        sandbox.install("python3", f'exec "{sys._base_executable}" "$@"')
        sandbox.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wheelhouse().as_uri(), "PIP_COMPILE": "0"}
        (sandbox.home / ".config/uv").mkdir(parents=True)
        (sandbox.home / ".config/uv/uv.toml").write_text(
            f'no-index = true\nfind-links = ["{wheelhouse()}"]\n'
        )
        self.origin = sandbox.root / "origin"
        shutil.copytree(CHECKOUT / "src", self.origin / "src", ignore=shutil.ignore_patterns("__pycache__"))
        (self.origin / "scripts").mkdir()
        for name in (*_FILES, *_SCRIPTS):
            shutil.copy(CHECKOUT / name, self.origin / name)
        sandbox.git("init", "--quiet", cwd=self.origin)
        self.commit()
        self.url = self.origin.as_uri()

    def _without_uv(self, folder):
        if not (folder / "uv").exists():
            return folder
        mirror = Path(tempfile.mkdtemp(dir=self.sandbox.root))
        for program in (each for each in folder.iterdir() if each.name != "uv"):
            (mirror / program.name).symlink_to(program)
        return mirror

    def get_uv(self):
        (self.sandbox.bin / "uv").symlink_to(self.uv)

    def run(self, *command, **options):
        __tracebackhide__ = True
        return self.sandbox.run(*command, timeout=SECONDS, **options)

    def update(self, *options, **more):
        __tracebackhide__ = True
        return self.sandbox.json("update", *options, timeout=SECONDS, **more)

    def commit(self, **endings):
        """Adds lines to files of the package: `version`, `hook` or `command`."""
        files = {
            "version": "__init__.py",
            "hook": "runtimes/data/hook.sh",
            "command": "apps/tasks/actions.py",
        }
        for name, line in endings.items():
            file = self.origin / "src/tomville" / files[name]
            text = file.read_text()
            file.write_text(text.replace(__version__, line) if name == "version" else f"{text}{line}\n")
        self.sandbox.git("add", ".", cwd=self.origin)
        self.sandbox.git("commit", "--quiet", "--message", "Change it", cwd=self.origin)

    def undo_commit(self):
        self.sandbox.git("revert", "--no-edit", "HEAD", cwd=self.origin)

    def clone(self):
        folder = self.sandbox.home / "my checkout"
        self.sandbox.git("clone", "--quiet", self.url, folder)
        return folder

    def build_wheel(self):
        downloads = self.sandbox.home / "Downloads"
        self.run(self.uv, "build", "--quiet", "--wheel", "--out-dir", downloads, self.origin)
        return max(downloads.glob("*.whl"))

    def version(self):
        return self.sandbox.json("--version")["version"]

    def try_everything(self) -> Ville:
        """The demo, the web page and a team of one, which is left running."""
        sandbox = self.sandbox
        pane = sandbox.open_pane("tmv", "--demo")
        sandbox.wait_for_screen(pane, "codex1", 120)
        sandbox.press(pane, "q")
        sandbox.init_git()
        ville = Ville(sandbox, "boss=claude:tab")
        assert ville.up("--no-office")["boss"]["state"] == "started"
        with Web(sandbox) as web:
            assert b"<title>" in web.request("GET", "/").body
            web.do("task new", title="Made before the update")
        ville.wait_until_settled("boss")
        assert str(CHECKOUT) not in (ville.private / "seats/boss/bin/tmv").read_text()
        return ville
