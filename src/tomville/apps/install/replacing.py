"""Replaces this Tomville with another, which is first built and tried in a scratch folder."""

import shutil
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import metadata
from pathlib import Path

from tomville import __version__
from tomville.apps.install import checkouts, installer
from tomville.apps.install.installation import Installation
from tomville.apps.install.sources import DISTRIBUTION, Source
from tomville.base import code
from tomville.base.errors import Problem

_RECORDS = "tomville_office-*.dist-info"


class Replacement:
    def __init__(self, installed: Installation, source: Source, scratch: Path) -> None:
        self._installed, self._source, self._scratch = installed, source, scratch
        self._installer = installer.Installer(installed)
        self._news = checkouts.news_for(source)
        self._new = old = installed.distribution
        # A checkout that runs in place may have moved on since its metadata was written.
        self.version = __version__
        if self._news or not source.is_live:
            self._installer.install(self._news.packed(scratch) if self._news else source, scratch / "new")
            self._new = _built_in(scratch / "new")
            self.version = self._new.version
        self.differs = bool(self._news) or _contents(self._new) != _contents(old)
        self._needs = _requirements(self._new) if _requirements(self._new) != _requirements(old) else []

    def try_out(self) -> None:
        if self._needs:
            self._installer.provide(self._needs, self._scratch / "libraries")
        _require_running(self._scratch / "new", self._scratch / "libraries")

    def carry_out(self) -> None:
        with ExitStack() as stack:
            # The installer inherits this, so neither Ctrl-C nor a closed terminal stops it halfway.
            for number in (signal.SIGINT, signal.SIGHUP):
                stack.callback(signal.signal, number, signal.signal(number, signal.SIG_IGN))
            stack.enter_context(_restoring(self._installed.distribution, self._scratch / "old"))
            if self._news:
                stack.enter_context(self._news.taken_in())
            if self._source.is_live and (checkout := self._installed.home_checkout):
                installer.run([str(checkout / "scripts/set-up")], "The checkout's set-up")
            else:
                if self._needs:
                    self._installer.provide(self._needs)
                self._installer.install(self._source)
            _require_running()


def _built_in(folder: Path) -> metadata.Distribution:
    for distribution in metadata.distributions(name=DISTRIBUTION, path=[str(folder)]):
        return distribution
    raise Problem("not_tomville", f"That is another project: its package is not {DISTRIBUTION}.")


def _contents(distribution: metadata.Distribution) -> set[tuple[str, str]]:
    """Two commits may have one version, so it is the files that are compared."""
    files = [
        file for file in distribution.files or () if file.parts[0] == "tomville" or file.name == "METADATA"
    ]
    return {(str(file), file.hash.value) for file in files if file.hash}


def _requirements(distribution: metadata.Distribution) -> list[str]:
    return [each for each in distribution.requires or () if "extra ==" not in each]


def _require_running(*folders: Path) -> None:
    if fault := code.fault(*folders):
        raise Problem("update_broken", f"The new Tomville does not run: {fault}")


@contextmanager
def _restoring(old: metadata.Distribution, copies: Path) -> Iterator[None]:
    """Puts the old files back if the block fails, as when the disk fills up."""
    files = [path for file in old.files or () if (path := Path(str(file.locate()))).is_file()]
    copies.mkdir()
    for number, file in enumerate(files):
        shutil.copy2(file, copies / str(number))
    try:
        yield
    except BaseException:
        packages = Path(str(old.locate_file("")))
        for folder in (packages / "tomville", *packages.glob(_RECORDS)):
            shutil.rmtree(folder, ignore_errors=True)
        for number, file in enumerate(files):
            file.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(copies / str(number), file)
        raise
