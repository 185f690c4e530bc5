"""Imports are nearly all of a command's cost, so the everyday ones may load only what they need."""

import json
import sys

import pytest

from tests.cli.running import data, write_ville
from tests.support import captures

LIST_MODULES = """
import os, sys
before = set(sys.modules)
def report(code):
    print(*(set(sys.modules) - before), file=sys.stderr, flush=True)
    sys.exit(code)
os._exit = report
from tomville.__main__ import main
main()
"""
COSTLY = {
    *("argparse", "asyncio", "dataclasses", "difflib", "inspect", "logging", "random", "shutil", "socket"),
    *("subprocess", "tempfile", "textwrap", "threading", "tomllib", "traceback", "urllib", "uuid"),
}
NOT_EVERYDAY = ("tomville.tui", "tomville.world", "tomville.demo", "tomville.phone", "tomville.apps.team.up")
# Named in the annotations of everyday code. Making a record's class costs a two-hundredth of a hook.
RARE_RECORDS = {"tomville.actions.program", "tomville.config.machine", "tomville.hosts.host"}


@pytest.fixture
def loaded_by(sandbox):
    sandbox.init_git()
    write_ville()
    data("task", "new", "A task")
    # An include that changes no name must not make a command start git.
    with (sandbox.home / ".gitconfig").open("a") as gitconfig:
        gitconfig.write("[include]\npath = more.inc\n")
    (sandbox.home / "more.inc").write_text("[user]\nname = Test Person\n")

    def run(*args, **options):
        ran = sandbox.run(sys.executable, "-c", LIST_MODULES, *args, **options)
        modules = set(ran.stderr.splitlines()[-1].split())
        packages = {name.partition(".")[0] for name in modules}
        assert packages - sys.stdlib_module_names == {"tomville"}, args
        assert not packages & COSTLY, args
        assert not [name for name in modules if name.startswith(NOT_EVERYDAY)], args
        return modules

    return run


@pytest.mark.parametrize("agent", [None, "boss"])
def test_everyday_commands_load_nothing_costly(loaded_by, agent):
    for line in (
        "status",
        "brief",
        "task list",
        "task note T1 Done",
        "task take T1",
        "send ann Hello",
        "inbox",
    ):
        modules = loaded_by(*line.split(), env={"TOMVILLE_AGENT": agent})
        assert "tomville.store.database" in modules
        assert not modules & {"tomville.apps.machines", "tomville.apps.agents.elsewhere", *RARE_RECORDS}, line


def test_naming_a_machine_makes_them_load_nothing_costly(loaded_by):
    data("config", "set", "machines.server.folder", "shop")
    data("config", "set", "machines.server.destination", "server")
    # The first command after a change parses the settings.
    data("task", "list")
    for line in ("status", "brief", "send chief@server Hello"):
        assert "tomville.apps.agents.elsewhere" in loaded_by(*line.split(), env={"TOMVILLE_AGENT": "boss"})


def test_hooks_load_nothing_costly_and_no_command_line(sandbox, loaded_by):
    for capture in ("SessionStart.startup", "UserPromptSubmit", "PermissionRequest.Bash", "Stop"):
        payload = json.dumps(captures.payload("claude", capture, cwd=str(sandbox.project)))
        modules = loaded_by("hook", "claude", stdin=payload, env={"TOMVILLE_AGENT": "ann"})
        assert "tomville.store.database" in modules
        assert not modules & {"tomville.cli", "tomville.apps.tasks.mirroring", *RARE_RECORDS}, capture


def test_pathlib_loses_nothing_by_being_imported_alone(sandbox):
    script = (
        "from tomville.__main__ import _import_pathlib_alone; _import_pathlib_alone();"
        "import pathlib; print(pathlib.Path('/a b').as_uri());"
        "from urllib.parse import urlparse; print(urlparse('http://host/').netloc)"
    )
    assert sandbox.run(sys.executable, "-c", script).stdout == "file:///a%20b\nhost\n"
