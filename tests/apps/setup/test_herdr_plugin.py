"""The plugin's manifest keeps herdr's rules, and its commands work with what herdr gives them."""

import json
import re
import tomllib

import pytest

from tests.support.counterparts import require
from tests.support.system import CHECKOUT
from tomville import __version__
from tomville.hosts.herdr import TESTED_VERSIONS

MANIFEST = tomllib.loads((CHECKOUT / "herdr-plugin.toml").read_text())
(PANE,), (ACTION,) = MANIFEST["panes"], MANIFEST["actions"]


def plugin_env(workspace):
    return {
        "HERDR_PLUGIN_ID": MANIFEST["id"],
        "HERDR_PLUGIN_ROOT": str(CHECKOUT),
        "HERDR_PLUGIN_ENTRYPOINT_ID": PANE["id"],
        "HERDR_PLUGIN_CONTEXT_JSON": json.dumps({"workspace_cwd": workspace and str(workspace)}),
    }


def test_the_manifest_keeps_herdrs_rules():
    required = {"id", "name", "version", "min_herdr_version"}
    assert required <= set(MANIFEST) <= required | {"description", "platforms", "panes", "actions"}
    assert re.fullmatch(r"[A-Za-z0-9.:_-]{1,120}", MANIFEST["id"])
    assert MANIFEST["version"] == __version__
    assert MANIFEST["min_herdr_version"] == ".".join(map(str, TESTED_VERSIONS[0]))
    assert set(MANIFEST["platforms"]) <= {"linux", "macos", "windows"}
    for entry, own_key in ((PANE, "placement"), (ACTION, "contexts")):
        assert set(entry) == {"id", "title", "command", own_key}
        assert re.fullmatch(r"[A-Za-z0-9:_-]+", entry["id"])
        assert all(isinstance(word, str) and word for word in entry["command"])
    assert PANE["placement"] in ("overlay", "popup", "split", "tab", "zoomed")
    assert set(ACTION["contexts"]) <= {"global", "workspace", "tab", "pane", "selection"}


def test_the_action_opens_the_pane(sandbox):
    herdr = sandbox.install("a herdr", 'echo "$@"')
    asked = sandbox.run(*ACTION["command"], env={"HERDR_BIN_PATH": str(herdr)}).stdout
    assert asked == f"plugin pane open --plugin {MANIFEST['id']} --entrypoint {PANE['id']} --focus\n"


@pytest.mark.parametrize("with_cwd", [False, True])
def test_the_pane_shows_the_workspaces_ville_or_that_of_cwd(sandbox, with_cwd):
    require("tmux")
    sandbox.tmv("new", "Harbour", "--yes")
    (deep := sandbox.project / "it's $deep").mkdir()
    env = plugin_env(sandbox.home if with_cwd else deep)
    pane = sandbox.open_pane(*PANE["command"], env=env, cwd=deep if with_cwd else CHECKOUT)
    sandbox.wait_for_screen(pane, "Harbour")


@pytest.mark.parametrize(("workspace", "cause"), [(None, "--cwd PROJECT"), ("/nowhere", "is not a folder")])
def test_an_error_stays_until_it_has_been_read(sandbox, workspace, cause):
    require("tmux")
    pane = sandbox.open_pane(*PANE["command"], env=plugin_env(workspace), cwd=CHECKOUT)
    assert cause in sandbox.wait_for_screen(pane, "Press Enter to close.")
    sandbox.press(pane, "Enter")
    sandbox.wait_for(lambda: not sandbox.tmux("list-panes", "-a", check=False))
