"""What install.sh refuses. test_real_installs.py has it succeed."""

import pytest

from tests.support.system import CHECKOUT


def refused(sandbox, *arguments):
    ran = sandbox.run("sh", CHECKOUT / "install.sh", *arguments, check=False)
    assert ran.returncode == 1
    assert not (sandbox.home / ".local/share/tomville/app").exists()
    return ran.stderr


@pytest.fixture(autouse=True)
def failing_uv(sandbox):
    sandbox.install("uv", 'mkdir -p ~/.local/share/tomville/app; echo "uv $*" >&2; [ "$4" = venv ]')


@pytest.mark.parametrize("source", ["tomville", "--help", "missing.whl", "."])
def test_only_a_checkout_a_wheel_or_a_url_is_a_source(sandbox, source):
    assert "Usage: sh install.sh" in refused(sandbox, source)


def test_a_failed_install_leaves_nothing(sandbox):
    said = refused(sandbox, "git@git.example:a/b.git")
    assert " git+ssh://git@git.example/a/b.git\n" in said
    assert not (sandbox.home / ".local/bin").exists()


def test_another_program_of_that_name_is_not_overwritten(sandbox):
    theirs = sandbox.home / ".local/bin/tomville"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("theirs")
    assert f"{theirs} is another program" in refused(sandbox)
    assert theirs.read_text() == "theirs"


@pytest.mark.parametrize(("uname", "advice"), [("MINGW64_NT Msys", "WSL"), ("Linux Android", "proot-distro")])
def test_a_system_that_it_cannot_run_on_is_named(sandbox, uname, advice):
    sandbox.install("uname", "case $1 in -s) echo {} ;; *) echo {} ;; esac".format(*uname.split()))
    assert advice in refused(sandbox)
