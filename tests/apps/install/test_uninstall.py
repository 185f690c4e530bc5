"""What `tmv uninstall` takes and leaves, on a stand-in for the program."""

import json
import os
from importlib import metadata
from pathlib import Path

import pytest

from tests.cli.running import data, tmv, write_settings, write_ville
from tomville.apps.browser.places import Places
from tomville.apps.install import installation
from tomville.base import background
from tomville.base.files import write_record
from tomville.base.paths import Ville, data_home, state_home
from tomville.base.processes import identify
from tomville.cli.output import Output
from tomville.runtimes import launchers

THEIRS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}, "model": "opus"}


def put(file, text=""):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


@pytest.fixture(autouse=True)
def program(sandbox, monkeypatch):
    folder = data_home() / "app"
    put(folder / "made-by-tomville")
    (sandbox.home / ".local/bin").mkdir()
    (sandbox.home / ".local/bin/tmv").symlink_to(put(folder / "bin/tmv"))
    found = installation.Installation(metadata.PathDistribution(folder), folder)
    monkeypatch.setattr(installation, "running", lambda: found)
    return folder


def test_it_lists_what_would_go_and_deletes_nothing_without_a_yes(program, monkeypatch):
    ran = tmv("uninstall", "--purge", "--quiet")
    assert (ran.code, str(program) in ran.err, "--yes" in ran.err) == (2, True, True)
    monkeypatch.setattr(Output, "configure", lambda output, _: setattr(output, "can_ask", True))
    for answer in ("\n", "no\n"):
        assert tmv("uninstall", stdin=answer).out == "Nothing was removed.\n"
    assert program.exists()
    assert tmv("uninstall", stdin="y\n").out.startswith("Removed:")
    assert not program.exists()


def test_our_hooks_leave_every_file_and_our_launcher_gives_way(sandbox):
    other = write_ville(folder=sandbox.home / "other").parents[1]
    data("-C", other, "setup", "hooks")
    mixed, broken = (put(sandbox.home / name, json.dumps(THEIRS)) for name in ("mixed.json", "broken.json"))
    for file in (mixed, broken):
        data("setup", "hooks", "--claude-settings", file)
    broken.write_text(damaged := broken.read_text() + ",")
    put(launchers.wrapper_file(), launchers._HEADING)
    put(launchers.backup_file(), "npm's")

    report = data("uninstall", "--yes")
    assert json.loads(mixed.read_text()) == THEIRS
    assert not (other / ".claude").exists()
    assert launchers.wrapper_file().read_text() == "npm's"
    assert broken.read_text() == damaged
    assert str(broken) in [each["where"] for each in report["kept"]]


def test_the_keeper_and_the_browser_of_every_ville_stop(sandbox):
    villes = [Ville(write_ville(folder=sandbox.home / name).parents[1]) for name in ("one", "two")]
    viewers = [background.register_viewer(ville) for ville in villes]
    for ville in villes:
        data("-C", ville.root, "keeper", "start")
        sandbox.wait_for(background.keeper_origin(ville).exists)
    browser = sandbox.spawn("sleep", "600")
    record = {"process": identify(browser.pid), "port": 0, "has_window": False}
    write_record(Places(villes[1]).process, record)
    data("uninstall", "--yes")
    assert not any(map(background.keeper_runs, villes))
    assert browser.poll() is not None
    for viewer in viewers:
        viewer.close()


@pytest.mark.parametrize("purge", [False, True])
def test_only_a_purge_takes_settings_and_nothing_takes_what_is_not_ours(sandbox, purge):
    settings, mode = write_settings("fps = 5"), put(state_home() / "villes/shop/mode.json")
    drawing = put(sandbox.home / "art/fox/blocks.txt")
    (settings.parent / "sprites").symlink_to(sandbox.home / "art")
    (sandbox.bin / "tmv").symlink_to(put(sandbox.home / "another/tmv"))
    theirs = [
        *(drawing, write_ville(), sandbox.bin / "tmv", put(sandbox.home / ".local/bin/tomville")),
        *(put(launchers.wrapper_file(), "#!/bin/sh"), put(data_home() / "worktrees/shop/ann/work.py")),
    ]
    data("uninstall", "--yes", *["--purge"] * purge)
    assert all(map(Path.exists, theirs))
    assert not os.path.lexists(sandbox.home / ".local/bin/tmv")
    assert [settings.parent.exists(), mode.exists()] == [not purge] * 2


def test_a_purge_spares_dotfiles_and_worktrees_wherever_they_are(sandbox, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(data_home().parent))
    work, kept = put(data_home() / "worktrees/shop/ann/work.py"), put(sandbox.home / "dotfiles/settings.toml")
    (sandbox.home / ".config").mkdir()
    (sandbox.home / ".config/tomville").symlink_to(kept.parent)
    data("uninstall", "--yes", "--purge")
    assert (work.exists(), kept.exists(), list((sandbox.home / ".config").iterdir())) == (True, True, [])


def test_an_environment_is_ours_only_if_it_was_made_for_tomville(sandbox):
    def is_ours(mark):
        folder = put(sandbox.home / mark).parent
        return installation.Installation(metadata.PathDistribution(folder), folder).has_own_environment

    assert is_ours("tomville-office/pipx_metadata.json")
    assert not is_ours("another-tool/uv-receipt.toml")
    assert not is_ours("tomville-office-env/pyvenv.cfg")
