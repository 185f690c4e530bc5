"""Making a ville: its defaults, its questions, and what it refuses."""

import json
import tomllib

import pytest

from tests.cli.running import data, write_settings
from tests.support.counterparts import require
from tests.support.dialogue import Person
from tomville.actions import registry
from tomville.apps.team import codex_sandbox
from tomville.base.errors import Problem


def saved(sandbox):
    return tomllib.loads((sandbox.project / ".tomville/ville.toml").read_text())


def files(sandbox):
    return {path: path.read_bytes() for path in sandbox.root.glob("[hp]*/**/*") if path.is_file()}


def lineup(ville):
    return [(agent["name"], agent["kind"], agent["role"], agent["place"]) for agent in ville["agents"]]


def interrupt():
    raise KeyboardInterrupt


@pytest.fixture
def under_proot(monkeypatch):
    monkeypatch.setattr(codex_sandbox, "is_proot", lambda: True)


@pytest.mark.parametrize(
    ("installed", "lead", "worker"),
    [
        ((), "claude", "codex"),
        (("claude",), "claude", "claude"),
        (("codex",), "codex", "codex"),
        (("claude", "codex"), "claude", "codex"),
    ],
)
def test_the_default_team_suits_what_is_installed(sandbox, installed, lead, worker):
    sandbox.init_git()
    for kind in installed:
        sandbox.install(kind, "exit 1")
    done = sandbox.tmv("new", "--yes", "--json")
    workers = [(f"{worker}{number}", worker, "worker", "worktree") for number in (1, 2)]
    assert lineup(json.loads(done.stdout)) == [(lead, lead, "lead", "here"), *workers]
    assert ("npm install -g" in done.stderr) == (not installed)


def test_a_new_ville_shows_git_only_what_is_fit_to_commit(sandbox):
    sandbox.init_git()
    assert sandbox.json("new", "--yes")["started"] is False
    assert not (sandbox.project / ".claude").exists()
    assert not (sandbox.home / ".claude").exists()
    assert sandbox.processes() == []
    for private in ("notes/plan.md", ".claude/settings.local.json"):
        (sandbox.project / private).parent.mkdir()
        (sandbox.project / private).touch()
    assert sandbox.git("ls-files", "--others", "--exclude-standard").split() == [
        ".tomville/.gitignore",
        ".tomville/ville.toml",
        "AGENTS.md",
        "CLAUDE.md",
    ]


def test_workers_get_tabs_without_git_and_a_warning_without_a_commit(sandbox):
    assert {agent["place"] for agent in sandbox.json("new", "--yes")["agents"]} == {"here", "tab"}
    sandbox.git("init", "--quiet")
    assert "git repository with a commit" in sandbox.tmv("new", "--yes", "--force").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--yes"),
        (["--yes", "--agent", "boss"], "names no kind"),
        (["--yes", "--agent", "boss=vim"], "not a kind"),
        (["--yes", "--agent", "boss=claude:roof"], "not a place"),
        (["--yes", "--agent", "../boss=claude"], "name"),
        (["--yes", "--agent", "test=claude"], "your name"),
        (["--yes", "--agent", "a=claude", "--agent", "a=codex"], "Two agents"),
        (["--yes", "--agent", "a=claude", "--agent", "b=codex:here"], "Only the first agent"),
    ],
)
def test_wrong_usage_writes_nothing(sandbox, arguments, cause):
    done = sandbox.tmv("new", *arguments, check=False)
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert list(sandbox.project.iterdir()) == []


def test_a_dry_run_writes_nothing(sandbox):
    before = files(sandbox)
    assert sandbox.json("new", "--dry-run", "--claude-settings", "~/hooks.json")["dry_run"]
    assert files(sandbox) == before


def test_only_force_replaces_a_team_and_it_keeps_the_rest(sandbox):
    sandbox.tmv("new", "Harbour", "--yes")
    sandbox.tmv("task", "new", "Keep me")
    file = sandbox.project / ".tomville/ville.toml"
    file.write_text("# Mine\n" + file.read_text().replace('"local"', '"tasks-md"'))
    assert "--force" in sandbox.tmv("new", "--yes", check=False).stderr
    assert "Only the owner" in sandbox.tmv("new", "--yes", "--force", "--as", "claude", check=False).stderr

    sandbox.tmv("new", "--yes", "--force", "--agent", "solo=Codex")
    ville = saved(sandbox)
    assert (ville["name"], ville["board"]["source"]) == ("Harbour", "tasks-md")
    assert (list(ville["agents"]), list(ville["pets"]), ville["team"]["lead"]) == (["solo"], ["solo"], "solo")
    assert file.read_text().startswith("# Mine\n")
    assert [card["title"] for card in sandbox.json("task", "list")] == ["Keep me"]


def test_force_leaves_a_broken_ville_toml_as_it_is(sandbox):
    file = sandbox.project / ".tomville/ville.toml"
    file.parent.mkdir()
    file.write_text("name = ")
    assert "not valid TOML" in sandbox.tmv("new", "--yes", "--force", check=False).stderr
    assert file.read_text() == "name = "


def test_every_answer_is_saved_and_a_wrong_one_is_asked_again(sandbox):
    sandbox.init_git()
    person = Person(
        {
            "ville's name": ["Harbour"],
            "How many": ["0", "two", "2"],
            "lead's name": ["test", "Boss"],
            "Worker 1's name": ["boss", "gemini-ui"],
            "model": ["--yolo", "Opus-5", ""],
            "Its place": ["", "here", "Pane"],
            "secretary (": ["y"],
            "address": ["a@example.com, b@example.com", ""],
            "boss's pet": ["unicorn", "Dog"],
            "bars": ["n"],
            "pets' style": ["emoji", "ASCII"],
        }
    )
    person.runs("new")
    ville = saved(sandbox)
    assert ville["name"] == "Harbour"
    assert ville["agents"] == {
        "boss": {"kind": "claude", "model": "Opus-5", "place": "here"},
        "gemini-ui": {"kind": "gemini", "model": "", "place": "pane"},
        "secretary": {
            "kind": "claude",
            "model": "haiku",
            "place": "tab",
            "role": "secretary",
            "email": "owner@example.com",
        },
    }
    assert [pet["sprite"] for pet in ville["pets"].values()] == ["dog", "cat", "sheep"]
    assert sandbox.json("config", "get", "style") == {
        "key": "style",
        "value": "ascii",
        "source": "settings.toml",
    }
    assert sandbox.json("config", "get", "agents.secretary.email")["value"] == "owner@example.com"
    assert person.asked[-2:] == ["Connect a Telegram chat to this ville?", "Start the team now?"]


def test_leaving_during_the_questions_writes_nothing(sandbox):
    before = files(sandbox)
    with pytest.raises(KeyboardInterrupt):
        Person({"bars": [interrupt]}).runs("new", claude_settings="hooks.json")
    assert files(sandbox) == before


def test_a_rules_file_that_is_edited_during_the_questions_keeps_the_edit(sandbox):
    def edit():
        (sandbox.project / "AGENTS.md").write_text("# Just written\n")
        return ""

    Person({"bars": [edit]}).runs("new")
    assert (sandbox.project / "AGENTS.md").read_text().startswith("# Just written\n\n<!-- tomville:start")


@pytest.mark.parametrize("failure", [Problem("telegram", "Telegram cannot be reached."), KeyboardInterrupt()])
def test_a_telegram_set_up_that_fails_keeps_the_ville(sandbox, monkeypatch, failure):
    def fail(ctx):
        assert ctx.ville.exists()
        raise failure

    failing, find = registry.find("telegram setup")._replace(function=fail), registry.find
    monkeypatch.setattr(registry, "find", lambda name: failing if name == failing.name else find(name))
    person = Person({"Telegram": ["y"], "Start the team": ["n"]})
    person.runs("new")
    assert "`tmv telegram setup` tries this step again" in person.told
    assert len(sandbox.json("status")["agents"]) == 3


def test_claude_settings_gets_the_hooks_and_a_broken_one_stops_everything(sandbox):
    file = sandbox.home / "claude.json"
    file.write_text("{,}")
    assert "not valid JSON" in sandbox.tmv("new", "--yes", "--claude-settings", file, check=False).stderr
    assert list(sandbox.project.iterdir()) == []
    file.write_text('{"model": "opus"}')
    sandbox.tmv("new", "--yes", "--claude-settings", file)
    assert list(json.loads(file.read_text())) == ["model", "hooks"]


def test_no_rules_leaves_even_a_broken_rules_file_alone(sandbox):
    (sandbox.project / "AGENTS.md").write_text("<!-- tomville:end -->\n")
    assert "--no-rules" in sandbox.tmv("new", "--yes", check=False).stderr
    sandbox.tmv("new", "--yes", "--no-rules")
    assert sorted(path.name for path in sandbox.project.iterdir()) == [".tomville", "AGENTS.md"]


@pytest.mark.parametrize(("answer", "value"), [("y", "danger-full-access"), ("", "")])
def test_under_proot_the_sandbox_goes_only_on_a_yes(sandbox, under_proot, answer, value):
    person = Person({"Turn the sandbox off for dev?": [answer]})
    person.runs("new", agent=["boss=claude", "dev=codex"], no_start=True)
    assert [agent.get("sandbox", "") for agent in saved(sandbox)["agents"].values()] == ["", value]
    assert sandbox.json("config", "get", "agents.dev.sandbox")["value"] == value
    assert ("tmv config set agents.dev.sandbox" in person.told) == (not value)


def test_under_a_real_proot_yes_only_names_the_command(sandbox):
    require("proot")
    told = sandbox.run("proot", "tmv", "new", "--yes", "--agent", "dev=codex").stderr
    assert "sandbox" not in saved(sandbox)["agents"]["dev"]
    command = "tmv config set agents.dev.sandbox danger-full-access"
    assert command in told
    assert command in sandbox.run("proot", "tmv", "doctor").stdout
    assert command not in sandbox.tmv("doctor").stdout
    sandbox.run("proot", *command.split())
    assert "dev runs without Codex's sandbox" in sandbox.run("proot", "tmv", "doctor").stdout


def test_pressing_enter_throughout_in_a_terminal_starts_the_team(sandbox, fake_agents):
    pane = sandbox.open_pane("tmv", "new", "--agent", "boss=claude")
    for question in (
        "ville's name",
        "The board",
        "bars line up",
        "pets' style",
        "The theme",
        "Telegram",
        "Start the team now? [Y/n]",
    ):
        sandbox.wait_for_screen(pane, question)
        sandbox.press(pane, "Enter")
    fake_agents["boss"].wait_until("idle")
    sandbox.wait_for(lambda: "office" in sandbox.tmux("list-windows", "-a", "-F", "#{window_name}"))


@pytest.mark.parametrize("yes", [True, False])
def test_what_the_users_own_settings_say_is_not_buried_under_defaults(sandbox, yes):
    team = '[team]\nshape = "pipeline"\nstages = ["writer", "codex1"]\n[board]\nsource = "tasks-md"\n'
    write_settings(f'{team}[pets.writer]\nsprite = "panda"\n')
    ville = Person().runs("new", yes=yes, no_start=True)
    assert [each[:3] for each in lineup(ville)] == [
        ("writer", "claude", "stage"),
        ("codex1", "codex", "stage"),
    ]
    assert ville["board"] == "tasks-md"
    assert data("config", "get", "pets.writer.sprite")["value"] == "panda"
    write_settings('[pets.writer]\nsprite = "fox"\n')
    assert data("config", "get", "pets.writer.sprite")["value"] == "fox"
