"""The doctor names each fault with its fix, and the fix works."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from tests.cli.running import write_settings, write_ville
from tests.support.agent_clis import PINNED_VERSIONS
from tests.support.counterparts import require
from tests.support.system import CHECKOUT
from tests.support.ville import Ville
from tomville.base import clock
from tomville.runtimes import by_hand, versions


def examine(sandbox, *, env=None):
    return sandbox.json("doctor", check=False, env=env)["checks"]


def finding(sandbox, words, **options):
    checks = examine(sandbox, **options)
    found = [each for each in checks if words in each["text"]]
    assert len(found) == 1, checks
    return found[0]


def cure(sandbox, words):
    """Runs the fix of the one line that has these words, which must then be gone."""
    fault = finding(sandbox, words)
    assert fault["level"] != "ok"
    sandbox.run("sh", "-c", re.sub("^.*then: ", "", fault["fix"]))
    assert not [each for each in examine(sandbox) if words in each["text"]]


def test_a_bare_machine_has_only_warnings_each_with_its_fix(sandbox):
    done = sandbox.tmv("doctor", "--json", env={"PATH": str(sandbox.bin), "TOMVILLE_STYLE": "emoji"})
    fixes = [each["fix"] for each in json.loads(done.stdout)["checks"] if each["level"] != "ok"]
    expected = (
        "tmv setup calibration",
        "install tmux",
        "@anthropic-ai/claude-code",
        "@openai/codex",
        "tmv new",
    )
    assert all(words in fix for words, fix in zip(expected, fixes, strict=True))
    assert list(sandbox.project.iterdir()) == []


def test_a_team_that_is_well_has_nothing_to_fix(sandbox, site, fake_agents):
    ville = Ville(sandbox, "boss=claude")
    sandbox.tmv("setup", "--style", "emoji")
    sandbox.tmv("config", "set", "pets.boss.color", "#f5a97f")
    ville.up("--no-office")
    text = sandbox.tmv("doctor").stdout
    assert "✔ boss (claude, cat, #f5a97f) is " in text
    # The fake is a script, which only herdr minds.
    faults = [line for line in text.splitlines() if line.startswith(("  !", "  ✖"))]
    assert ["is a script in front" in line for line in faults] == [True] * ("✔ herdr 0.9.5" in text)
    headings = re.findall(r"^[A-Z][\w ]+$", text, re.MULTILINE)
    assert headings[:8] == [
        *("Environment", "Host", "Agent CLIs", "Settings", "Ville", "Agents", "Hooks", "Keeper")
    ]


def test_a_failed_start_is_explained_from_its_pane(sandbox, site, fake_agents):
    ville = Ville(sandbox, "boss=claude")
    fake_agents["boss"].fail_at_start("Usage: claude [options]\nerror: unknown option '--turbo'")
    ville.up("--no-office", check=False)
    failure = finding(sandbox, "boss (claude, cat) failed to start")
    assert "--turbo" in failure["text"]
    assert "agents.boss.args" in failure["fix"]


def test_an_agent_with_no_hooks_is_told_how_to_get_them(sandbox, site, fake_agents):
    Ville(sandbox, "boss=claude").up("--no-office")
    site.start_by_hand()
    sandbox.wait_for(lambda: len(sandbox.json("status")["agents"]) == 2)
    assert finding(sandbox, "has no hooks")["fix"] == "quit it, then: tmv run claude, and type /resume in it"


def test_a_question_at_the_start_is_left_to_the_user(sandbox, fake_agents):
    ville = Ville(sandbox, "boss=claude")
    fake_agents["boss"].ask_trust_at_start()
    ville.up("--no-office")
    assert finding(sandbox, "boss (claude, cat)")["fix"] == "tmv open boss"
    sandbox.tmv("keeper", "stop")
    cure(sandbox, "no mail is being typed")


@pytest.mark.parametrize(
    ("script", "words", "fix"),
    [
        ("echo codex-cli 0.169.7", "Codex 0.169.7 at", ""),
        ("echo codex-cli 0.99.0", "older than the tested range", "npm install -g @openai/codex"),
        ("echo codex-cli 0.170.0", "newer than the tested range", "@openai/codex@0.169.0"),
        ("echo A manuscript", "gives no version", "npm install -g @openai/codex"),
        ("echo node is missing >&2; exit 127", "node is missing", "npm install -g @openai/codex"),
    ],
)
def test_an_agent_cli_is_held_against_the_tested_range(sandbox, script, words, fix):
    sandbox.install("codex", script)
    found = finding(sandbox, words)
    assert found["level"] == ("warning" if fix else "ok")
    assert found["fix"].endswith(fix)


def test_the_tested_range_starts_at_the_versions_that_the_tests_run():
    assert {kind: versions.shown(each.version) for kind, each in versions.TESTED.items()} == PINNED_VERSIONS


def test_a_launcher_script_matters_only_to_herdr(sandbox):
    sandbox.install("codex", "echo 0.169.0")
    assert not [each for each in examine(sandbox) if "is a script" in each["text"]]
    assert (
        finding(sandbox, "is a script", env={"TOMVILLE_HOST": "herdr"})["fix"] == "tmv setup launcher codex"
    )


def test_stale_rules_hooks_and_settings_are_cured_by_their_fixes(sandbox):
    ville = Ville(sandbox)
    sandbox.tmv("setup", "--yes")
    for file in (sandbox.project / "AGENTS.md", sandbox.project / "CLAUDE.md"):
        file.write_text(
            file.read_text().replace("<!-- tomville:end -->", "An old rule.\n<!-- tomville:end -->")
        )
    cure(sandbox, "rules in AGENTS.md and CLAUDE.md are out of date")

    (by_hand.folder() / "bin/tmv").write_text("#!/bin/sh\nexec /an/old/python\n")
    cure(sandbox, "settings.local.json are out of date")

    old = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "tmv hook stop"}]}]}}
    (sandbox.home / ".claude").mkdir()
    (sandbox.home / ".claude/settings.json").write_text(json.dumps(old))
    cure(sandbox, "home/.claude/settings.json are out of date")

    long_ago = clock.stamp(clock.now() - 2 * 86400)
    log = f"{long_ago} OSError: old\n{clock.stamp()} OSError: disk full\nand more\n"
    ville.private.mkdir(parents=True, exist_ok=True)
    (ville.private / "hook.log").write_text(log)
    assert "disk full" in finding(sandbox, "1 hook failed")["text"]
    cure(sandbox, "1 hook failed")

    text = ville.settings_file.read_text().replace('"cat"', '"yeti"').replace('lead = "boss"', 'lead = "bos"')
    ville.settings_file.write_text('theme = "noon"\n' + text)
    for words in ("`yeti`", "`bos`", "noon"):
        cure(sandbox, words)


def test_files_of_the_users_that_are_in_the_way_are_named(sandbox):
    Ville(sandbox, "boss=gemini")
    sandbox.tmv("setup", "rules", "--remove")
    (sandbox.project / ".claude").mkdir()
    (sandbox.project / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    (sandbox.project / ".claude/settings.local.json").write_text("{")
    sprite = sandbox.home / ".config/tomville/sprites/yeti/ascii.txt"
    sprite.parent.mkdir(parents=True)
    sprite.write_text("")
    faults = [each for each in examine(sandbox) if each["level"] != "ok"]
    assert all(each["fix"] for each in faults)
    for words in (
        "turns every hook",
        "not valid JSON",
        "yeti/ascii.txt",
        "boss can learn them",
        "without gemini",
    ):
        assert any(words in each["text"] for each in faults), words


def test_a_broken_settings_file_is_a_problem_and_stays_as_it_is(sandbox):
    ville = Ville(sandbox)
    ville.settings_file.write_text("fps = ")
    done = sandbox.tmv("doctor", check=False)
    assert done.returncode == 1
    assert f"✖ {ville.settings_file}: not valid TOML" in done.stdout
    assert "✔ Python" in done.stdout
    assert ville.settings_file.read_text() == "fps = "


def test_a_store_whose_index_disagrees_with_its_table_is_a_problem(sandbox):
    ville = Ville(sandbox)
    with closing(sqlite3.connect(ville.store_file)) as store:
        store.executescript(
            "CREATE TABLE probe (a, b); CREATE INDEX by_a ON probe (a); INSERT INTO probe VALUES (1, 2);"
            "PRAGMA writable_schema = ON;"
            "UPDATE sqlite_master SET sql = 'CREATE INDEX by_a ON probe (b)' WHERE name = 'by_a';"
        )
    assert sandbox.tmv("doctor", check=False).returncode == 1
    cure(sandbox, "is damaged")


@pytest.mark.parametrize(
    ("size", "term", "lines"),
    [
        ((140, 60), "xterm-256color", ["✔ terminal of 140 × 60 cells, 256 colours"]),
        ((79, 90), "vt100", ["! terminal of 79 × 90 cells: the office will be cramped", "fewer than 256"]),
    ],
)
def test_the_terminal_is_measured(sandbox, size, term, lines):
    require("tmux")
    pane = sandbox.open_pane("sh", "-c", "tmv doctor; read _", size=size, env={"TMUX": "", "TERM": term})
    screen = sandbox.wait_for_screen(pane, "0 problems")
    assert all(line in screen for line in lines)


def test_under_proot_a_short_start_timeout_is_named(sandbox):
    require("proot")
    sandbox.tmv("config", "set", "start_timeout", "30")
    assert "tmv config set start_timeout 120" in sandbox.run("proot", "tmv", "doctor").stdout


def test_nothing_needs_a_hard_link_or_a_fixed_temporary_folder():
    """Termux forbids both."""
    forbidden = re.compile(r"""os\.link\b|hardlink_to|\bln +(?!-s)|["' =](/var)?/tmp\b""")
    sources = [path for path in (CHECKOUT / "src").rglob("*") if path.suffix in (".py", ".sh")]
    assert sources
    assert [str(path) for path in sources if forbidden.search(path.read_text())] == []


def test_it_says_which_of_the_users_settings_the_ville_overrides(sandbox):
    write_ville('fps = 5\n[pets.ann]\nsprite = "cat"\n')
    write_settings('fps = 5\ntheme = "day"\n[pets.ann]\nsprite = "fox"\n')
    assert finding(sandbox, "overrides")["text"].endswith("your own pets.ann.sprite")
