"""Each way of installing, in a clean home: it runs, it updates and it goes away. These take a while."""

import os
import shutil
import tarfile
import zipfile
from email import message_from_bytes

import pytest

from tests.apps.install.installing import SECONDS, User, wheelhouse
from tests.support.system import CHECKOUT
from tests.support.ville import Ville
from tomville import __version__

pytestmark = pytest.mark.timeout(SECONDS)

BROKEN = "raise ImportError('a bad commit')"


@pytest.fixture
def user(sandbox, fake_agents):
    return User(sandbox)


def check_team_goes_on(ville, fake_agents):
    assert [card["title"] for card in ville.sandbox.json("task", "list")] == ["Made before the update"]
    # Only the agent's own hook can confirm it.
    ville.wait_for_message(ville.send("boss", "Still there?"), state="delivered")
    assert len(fake_agents["boss"].launches) == 1


def test_install_sh_from_a_git_url_with_pip_alone(user, sandbox, fake_agents):
    without_bin = sandbox.env["PATH"].replace(f"{user.bin}{os.pathsep}", "")
    said = user.run("sh", CHECKOUT / "install.sh", user.url, env={"PATH": without_bin}).stdout
    assert 'export PATH="$HOME/.local/bin:$PATH"' in said
    ville = user.try_everything()

    user.commit(version="9.0.0", hook="# Newer")
    report = user.update()
    assert (report["state"], report["available"], user.version()) == ("updated", "9.0.0", "9.0.0")
    assert report["keepers"] == [{"project": str(sandbox.project), "restarted": True}]
    assert (ville.private / "seats/boss/hook").read_text().endswith("# Newer\n")
    check_team_goes_on(ville, fake_agents)

    sandbox.tmv("setup", "hooks")
    sandbox.tmv("uninstall", "--purge", "--yes", cwd=sandbox.home)
    assert [
        path for path in (sandbox.home / ".local").rglob("*") if not path.is_dir() or path.is_symlink()
    ] == []
    assert not (sandbox.project / ".claude").exists()
    assert ville.sql("SELECT count(*) FROM tasks") == [(1,)]
    # Its hooks are gone, which must not hold the agent up.
    sandbox.type(fake_agents["boss"].pane, "Carry on\r")
    fake_agents["boss"].wait_to_hear("Carry on")
    assert not [process for process in sandbox.processes() if "tomville.keeper" in str(process.command)]


def test_the_wheel_in_an_environment_that_is_the_users(user, sandbox):
    environment = sandbox.home / "environment"
    user.run(user.uv, "venv", "--quiet", environment)
    user.run(user.uv, "pip", "install", "--quiet", "--python", environment, user.build_wheel())
    user.bin.mkdir(parents=True)
    (user.bin / "tmv").symlink_to(environment / "bin/tmv")
    user.try_everything()

    # It has neither pip nor uv now.
    user.commit(version="9.0.0")
    newer = user.build_wheel()
    assert user.update()["source"] == str(newer)
    assert user.version() == "9.0.0"

    sandbox.tmv("uninstall", "--yes")
    assert not list(user.bin.iterdir())
    assert not list(environment.glob("lib/*/site-packages/tomville*"))
    user.run(environment / "bin/python", "-c", "import textual")


def test_uv_tool_from_a_git_url_and_an_update_by_uv_itself(user, sandbox, fake_agents):
    user.get_uv()
    user.run("uv", "tool", "install", f"git+{user.url}")
    ville = user.try_everything()
    assert user.update()["state"] == "current"

    user.commit(hook="# Newer")
    hook = ville.private / "seats/boss/hook"
    assert user.update("--check")["state"] == "available"
    assert "# Newer" not in next(sandbox.home.glob(".local/share/uv/tools/**/hook.sh")).read_text()
    user.run("uv", "tool", "upgrade", "tomville-office")
    sandbox.wait_for(lambda: hook.read_text().endswith("# Newer\n"), 120, "the keeper to start over")
    check_team_goes_on(ville, fake_agents)

    sandbox.tmv("uninstall", "--yes")
    assert "tomville" not in user.run("uv", "tool", "list").stdout
    assert not list(user.bin.iterdir())
    assert (hook.parent / "seat.json").exists()


def test_install_sh_from_a_checkout_with_uv_survives_updates_that_fail(user, sandbox):
    user.get_uv()
    checkout = user.clone()
    assert "PATH" not in user.run("sh", "install.sh", cwd=checkout).stdout
    first = sandbox.git("rev-parse", "HEAD", cwd=checkout)

    def refused(code):
        assert user.update(check=False)["error"]["code"] == code
        assert sandbox.git("rev-parse", "HEAD", cwd=checkout) == first
        assert user.version() == __version__

    user.commit(command=BROKEN)
    refused("update_broken")
    user.undo_commit()
    user.commit(version="0.0.1")
    refused("source_older")
    user.undo_commit()

    user.commit(version="9.0.0")
    (sandbox.bin / "uv").unlink()
    packages = next(sandbox.home.glob(".local/share/tomville/app/lib/*/site-packages"))
    halfway = f'rm -r "{packages}"/tomville*; echo No space left on device; exit 1'
    sandbox.install("uv", f'case "$*" in *--target*) exec "{user.uv}" "$@" ;; esac; {halfway}')
    refused("installer_failed")

    (sandbox.bin / "uv").unlink()
    user.get_uv()
    assert "Updated Tomville" in user.run("sh", checkout / "install.sh").stdout
    assert user.version() == "9.0.0"


def test_pipx_and_an_update_that_needs_another_library(user, sandbox):
    user.get_uv()
    pipx = {"PYTHONPATH": str(wheelhouse() / "pipx")}
    user.run("python3", "-m", "pipx", "install", user.origin, env=pipx)
    project = user.origin / "pyproject.toml"
    project.write_text(project.read_text().replace("dependencies = [", 'dependencies = ["editables",', 1))
    user.commit(command="import editables")
    namesake = shutil.copytree(user.origin, sandbox.home / "namesake")
    (namesake / "pyproject.toml").write_text(project.read_text().replace("tomville-office", "tomville"))
    assert user.update("--from", namesake, check=False)["error"]["code"] == "not_tomville"
    assert user.update()["state"] == "updated"
    assert sandbox.tmv("task", "--help").stdout
    sandbox.tmv("uninstall", "--yes")
    assert not list(sandbox.home.glob("**/pipx/venvs/tomville*"))
    assert not os.path.lexists(user.bin / "tmv")


def test_a_checkouts_own_tmv_pulls_and_leaves_the_checkout(user, sandbox):
    user.get_uv()
    checkout = user.clone()
    user.bin.mkdir(parents=True)
    (user.bin / "tmv").symlink_to(checkout / "tmv")
    assert user.update()["state"] == "current"
    ville = Ville(sandbox, "boss=claude:tab")
    ville.up("--no-office")
    user.commit(version="9.0.0")
    (checkout / "README.md").write_text("My own change")
    assert user.update()["keepers"] == [{"project": str(sandbox.project), "restarted": True}]
    assert "starts over" in (ville.private / "keeper.log").read_text()
    assert (user.version(), (checkout / "README.md").read_text()) == ("9.0.0", "My own change")

    user.commit(hook="# Theirs")
    sandbox.git("commit", "--quiet", "--all", "--message", "Mine", cwd=checkout)
    assert user.update(check=False)["error"]["code"] == "checkout_diverged"

    sandbox.tmv("uninstall", "--yes")
    assert not list(user.bin.iterdir())
    assert user.run(checkout / "tmv", "--version").stdout == "tomville 9.0.0\n"


def test_the_sdist_builds_a_wheel_with_every_file_of_the_package(user, sandbox):
    (user.origin / "notes.txt").write_text("Not for a release")
    user.run(user.uv, "build", "--quiet", "--out-dir", sandbox.project, user.origin)
    with tarfile.open(next(sandbox.project.glob("*.tar.gz"))) as sdist:
        shipped = {name.partition("/")[2] for name in sdist.getnames()}
    assert shipped >= {"install.sh", "CHANGELOG.md", "LICENSE"}
    assert "notes.txt" not in shipped
    with zipfile.ZipFile(next(sandbox.project.glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
        facts = message_from_bytes(wheel.read(f"tomville_office-{__version__}.dist-info/METADATA"))
    source = user.origin / "src"
    files = (path for path in source.rglob("*") if path.is_file() and path.name != ".DS_Store")
    assert packed == {str(path.relative_to(source)) for path in files}
    assert (facts["Name"], facts["License-Expression"]) == ("tomville-office", "MIT")
    assert f"\n## {__version__}\n" in (CHECKOUT / "CHANGELOG.md").read_text()
