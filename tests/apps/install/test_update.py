"""Which source an update takes. test_real_installs.py carries updates out."""

import json
import os
from importlib import metadata

import pytest

from tests.cli.running import data, refusal
from tomville import __version__
from tomville.actions import registry
from tomville.apps.install import installation, sources
from tomville.base import code, locks


@pytest.fixture
def installed_from(sandbox, monkeypatch):
    records = sandbox.home / "tomville_office-0.3.0.dist-info"
    records.mkdir()
    found = installation.Installation(metadata.PathDistribution(records), sandbox.home)
    monkeypatch.setattr(installation, "running", lambda: found)
    return lambda **origin: (records / "direct_url.json").write_text(json.dumps(origin))


def test_it_never_asks_a_registry_for_a_name(installed_from):
    assert refusal("update")["code"] == "source_unknown"
    for name in ("tomville", "tomville==0.2.0", "tomville-office", "--index-url=x"):
        assert "is not a checkout" in refusal("update", f"--from={name}", exit_code=2)["message"]


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("https://git.example/a/b", "git+https://git.example/a/b"),
        ("git+https://git.example/a/b.git@v1", "git+https://git.example/a/b.git@v1"),
        ("git@git.example:a/b.git", "git+ssh://git@git.example/a/b.git"),
        ("https://files.example/t-1-py3-none-any.whl", "https://files.example/t-1-py3-none-any.whl"),
    ],
)
def test_a_url_as_people_paste_it_becomes_one_for_pip(text, url):
    assert sources.typed(text).url == url


def test_a_branch_or_tag_is_kept_and_a_password_is_not_shown(installed_from):
    installed_from(url="https://git.example/b", vcs_info={"vcs": "git", "requested_revision": "stable"})
    assert data("update", "--dry-run")["source"] == "git+https://git.example/b@stable"
    shown = data("update", "--dry-run", "--from", "https://me:secret@git.example/b")["source"]
    assert shown == "git+https://git.example/b"


def test_a_wheel_is_followed_by_the_users_newest_beside_it(sandbox, installed_from, monkeypatch):
    folder = sandbox.home / "my wheels"
    folder.mkdir()
    wheels = [folder / f"tomville_office-{each}-py3-none-any.whl" for each in ("0.3.0", "0.9.0", "0.10.0")]
    installed_from(url=wheels[0].as_uri(), archive_info={})
    (folder / "tomville-7.0.0-py3-none-any.whl").touch()
    assert refusal("update")["code"] == "source_gone"
    for wheel in wheels:
        wheel.touch()
    assert data("update", "--dry-run")["source"] == str(wheels[2])
    monkeypatch.setattr(os, "getuid", lambda: 54321)
    assert data("update", "--dry-run")["source"] == str(wheels[0])


def test_a_checkout_that_runs_in_place_takes_no_other_source(sandbox, installed_from):
    installed_from(url=sandbox.project.as_uri(), dir_info={"editable": True})
    assert refusal("update", "--from", sandbox.home)["code"] == "runs_from_checkout"


def test_a_checkout_that_was_pulled_by_hand_is_up_to_date(sandbox, installed_from):
    installed_from(url=sandbox.project.as_uri(), dir_info={"editable": True})
    next(sandbox.home.glob("*.dist-info")).joinpath("METADATA").write_text("Version: 0.0.1\n")
    report = data("update")
    assert (report["state"], report["available"]) == ("current", __version__)


def test_one_update_runs_at_a_time(sandbox, installed_from):
    installed_from(url=sandbox.project.as_uri(), dir_info={})
    with locks.acquire(code.update_lock()):
        assert refusal("update", exit_code=3)["code"] == "busy"


def test_neither_an_agent_nor_the_api_may_update_or_uninstall():
    for action in map(registry.find, ("update", "uninstall")):
        assert not action.remote
        assert refusal(action.name, "--dry-run", env={"CLAUDECODE": "1"})["code"] == "not_allowed"
