"""The wrapper for npm's Codex, against a package laid out as npm lays it out."""

import platform
import shutil
import sys

import pytest

from tests.support.dialogue import Person
from tomville.base.errors import Problem

pytestmark = pytest.mark.usefixtures("linux_on_arm")

LAUNCHER = "#!/usr/bin/env node\n"
NATIVE = "node_modules/@openai/codex-linux-arm64/vendor/aarch64-unknown-linux-musl/bin/codex"


@pytest.fixture
def linux_on_arm(monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    monkeypatch.setattr(sys, "platform", "linux")


@pytest.fixture
def wrapper(sandbox):
    (sandbox.home / ".local/bin").mkdir(parents=True)
    return sandbox.home / ".local/bin/codex"


def npm_install(sandbox, link):
    package = sandbox.home / "npm's lib/node_modules/@openai/codex"
    native = '#!/bin/sh\necho "$CODEX_MANAGED_BY_NPM|$CODEX_MANAGED_BY_BUN|$CODEX_MANAGED_PACKAGE_ROOT|$1"\n'
    for path, content in ((package / "bin/codex.js", LAUNCHER), (package / NATIVE, native)):
        path.parent.mkdir(parents=True)
        path.write_text(content)
        path.chmod(0o755)
    link.symlink_to(package / "bin/codex.js")
    return package


def launcher(person=None, kind="codex", **options):
    report = (person or Person()).runs("setup", part="launcher", kind=kind, **options)
    return report["changes"][0]["state"], "\n".join(report["advice"])


def test_it_asks_then_runs_the_native_binary_with_the_packages_variables(sandbox, wrapper):
    package = npm_install(sandbox, sandbox.bin / "codex")
    assert launcher()[0] == "skipped"
    assert not wrapper.exists()
    state, advice = launcher(Person({str(wrapper): ["y"]}))
    assert state == "written"
    assert "first on PATH" in advice
    assert "hash -r" in advice
    ran = sandbox.run(wrapper, "two words", env={"CODEX_MANAGED_BY_BUN": "1"})
    assert ran.stdout == f"1||{package}|two words\n"
    assert launcher()[0] == "unchanged"
    assert launcher(remove=True)[0] == "removed"
    assert list(wrapper.parent.iterdir()) == []


def test_npms_own_link_becomes_the_backup_and_comes_back(sandbox, wrapper, monkeypatch):
    monkeypatch.setenv("PATH", str(wrapper.parent), prepend=":")
    package = npm_install(sandbox, wrapper)
    assert "first on PATH" not in launcher(yes=True)[1]
    assert (package / "bin/codex.js").read_text() == LAUNCHER
    assert wrapper.with_suffix(".bak").is_symlink()
    assert launcher(yes=True)[0] == "unchanged"
    launcher(remove=True)
    assert [path.resolve() for path in wrapper.parent.iterdir()] == [package / "bin/codex.js"]


def test_a_backup_is_never_overwritten_and_a_strangers_file_never_removed(sandbox, wrapper):
    npm_install(sandbox, sandbox.bin / "codex")
    wrapper.write_text("mine")
    wrapper.with_suffix(".bak").write_text("older")
    with pytest.raises(Problem, match=r"codex\.bak, which exists"):
        launcher(yes=True)
    assert launcher(remove=True)[0] == "unchanged"
    assert sorted(path.read_text() for path in wrapper.parent.iterdir()) == ["mine", "older"]


def test_a_wrapper_follows_a_package_that_has_moved(sandbox, wrapper):
    package = npm_install(sandbox, sandbox.bin / "codex")
    launcher(yes=True)
    moved = package.parents[2].rename(sandbox.home / "node-24")
    (sandbox.bin / "codex").unlink()
    (sandbox.bin / "codex").symlink_to(moved / "node_modules/@openai/codex/bin/codex.js")
    assert launcher(yes=True)[0] == "written"
    assert "node-24" in sandbox.run(wrapper).stdout
    assert not wrapper.with_suffix(".bak").exists()


def test_it_does_not_guess(sandbox, wrapper):
    with pytest.raises(Problem, match="unsupported"):
        launcher(kind="gemini", yes=True)
    script = sandbox.install("codex", "exec something-else")
    with pytest.raises(Problem, match="does not guess"):
        launcher(yes=True)
    script.unlink()
    (npm_install(sandbox, script) / NATIVE).unlink()
    with pytest.raises(Problem, match="no native binary for linux-arm64"):
        launcher(yes=True)
    assert not wrapper.exists()


def test_a_native_codex_needs_no_wrapper(sandbox, wrapper):
    (sandbox.bin / "codex").symlink_to(shutil.which("git"))
    assert launcher(yes=True)[0] == "unchanged"
    assert not wrapper.exists()


def test_with_no_terminal_it_needs_yes(sandbox, wrapper):
    npm_install(sandbox, sandbox.bin / "codex")
    nobody = Person()
    nobody.can_ask = False
    with pytest.raises(Problem, match="add --yes"):
        launcher(nobody)
    assert not wrapper.exists()
