import json
from unittest import mock

import pytest

from tests.cli.running import TEAM, data, refusal, tmv, write_settings, write_ville
from tomville.base.errors import Problem

RISKY = f'{TEAM}args = ["--yolo"]\nsandbox = "danger-full-access"\n'


def value_of(key):
    return data("config", "get", key)["value"]


def test_path_follows_the_option_then_the_variable_then_xdg(sandbox):
    assert tmv("config", "path").out == f"{sandbox.home}/.config/tomville/settings.toml\n"
    env = {"XDG_CONFIG_HOME": f"{sandbox.root}/xdg"}
    assert data("config", "path", env=env)["settings"] == f"{sandbox.root}/xdg/tomville/settings.toml"
    env["TOMVILLE_CONFIG"] = "~/mine.toml"
    assert data("config", "path", env=env)["settings"] == f"{sandbox.home}/mine.toml"
    assert data("config", "path", "--config", "a.toml", env=env)["settings"] == f"{sandbox.project}/a.toml"


def test_show_names_each_source_and_get_prints_the_bare_value():
    write_ville(TEAM)
    write_settings("fps = 5")
    lines = [" ".join(line.split()) for line in tmv("config", "show").out.splitlines()]
    wanted = {
        "fps = 5 # settings.toml",
        "poll_seconds = 1 # default",
        'agents.bob.kind = "codex" # ville.toml',
    }
    assert wanted <= set(lines)
    printed = [tmv("config", "get", key).out for key in ("fps", "theme", "still", "agents.ann.args")]
    assert printed == ["5\n", "night\n", "false\n", "[]\n"]
    assert refusal("config", "get", "agents.nobody.kind")["code"] == "unknown_agent"


def test_set_writes_where_the_value_takes_effect_and_keeps_comments():
    ville = write_ville(f'style = "ascii"  # my font\n{TEAM}')
    mine = write_settings("# Mine\nfps = 5  # battery\n")
    for line in ("fps 15", "style emoji", "name The big ville"):
        data("config", "set", *line.split())
    assert mine.read_text() == "# Mine\nfps = 15  # battery\n"
    assert ville.read_text().startswith('style = "emoji"  # my font\nname = "The big ville"\n')
    assert "TOMVILLE_FPS is set" in tmv("config", "set", "fps", "5", env={"TOMVILLE_FPS": "30"}).err


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("still", "On", True),
        ("poll_seconds", ".5", 0.5),
        ("style", "ASCII", "ascii"),
        ("theme", "game-boy", "game-boy"),
        ("team.lead", "ann", "ann"),
        ("pets.ann.sprite", "fox", "fox"),
        ("pets.ann.color", "#f5a97f", "#f5a97f"),
        ("agents.ann.args", """['-x', "a b"]""", ["-x", "a b"]),
        ("agents.cy.kind", "gemini", "gemini"),
    ],
)
def test_what_is_set_is_what_is_got(key, typed, value):
    write_ville()
    assert data("config", "set", key, typed)["value"] == value_of(key) == value


@pytest.mark.parametrize(
    ("key", "typed", "said"),
    [
        ("fsp", "15", "Did you mean `fps`?"),
        ("pets.ann.colour", "#000000", "Did you mean `pets.ann.color`?"),
        ("fps", "12", "one of 5, 10, 15, 30"),
        ("poll_seconds", "inf", "a number from"),
        ("theme", "nonsense", "night, game-boy, green-screen"),
        ("pets.ann.sprite", "dragon", "cat, dog"),
        ("pets.ann.sprite", "../../etc", "no pet"),
        ("pets.ann.color", "red", "#f5a97f"),
        ("pets.Ann.sprite", "fox", "cannot be an agent's name"),
        ("team.lead", "nobody", "boss, ann, bob"),
        ("agents.nobody.model", "opus", "agents.nobody.kind"),
        ("agents.cy.kind", "claud", "Did you mean `claude`?"),
        ("agents.test.kind", "claude", "taken"),
        ("agents.tomville.kind", "claude", "taken"),
        ("agents.ann.args", "[" * 5000, "a list of strings"),
    ],
    ids=lambda text: text[:20],
)
def test_a_value_that_would_not_work_is_refused_and_nothing_is_written(key, typed, said):
    files = {write_ville(): TEAM, write_settings(""): ""}
    ran = tmv("config", "set", key, typed)
    assert ran.code
    assert said in ran.err
    assert {file: file.read_text() for file in files} == files


def test_a_pet_of_your_own_can_be_chosen():
    (folder := write_settings("").parent / "sprites/dragon").mkdir(parents=True)
    (folder / "ascii.txt").write_text("~>\n")
    assert data("config", "set", "pets.ann.sprite", "dragon")["value"] == "dragon"


def test_the_64th_agent_is_the_last():
    write_ville("".join(f"[agents.a{number}]\n" for number in range(63)))
    data("config", "set", "agents.last.kind", "codex")
    assert refusal("config", "set", "agents.more.kind", "codex")["code"] == "too_large"


def test_unset_brings_the_default_back():
    ville, mine = write_ville(f"fps = 15\n{TEAM}"), write_settings("# Mine\nfps = 5\n")
    assert data("config", "unset", "fps")["files"] == [str(ville), str(mine)]
    assert (value_of("fps"), ville.read_text(), mine.read_text()) == (10, TEAM, "# Mine\n")
    assert tmv("config", "unset", "fps") == (0, "", "Neither file sets fps.\n")


def test_a_change_is_journalled_without_its_value_and_needs_no_sound_store():
    write_ville(RISKY)
    for line in ("set theme day", "set fps 5 --dry-run", "unset theme", "confirm --yes"):
        data("config", *line.split())
    events = [json.loads(line) for line in tmv("log", "--json", "--since", "0").out.splitlines()]
    assert [(event["type"], event["keys"]) for event in events] == [
        ("config.changed", ["theme"]),
        ("config.changed", ["theme"]),
        ("config.changed", ["agents.bob.args", "agents.bob.sandbox"]),
    ]
    with mock.patch("tomville.actions.context.open_store", side_effect=Problem("store_broken", "No.")):
        data("config", "set", "fps", "5")
    assert value_of("fps") == 5


def test_a_file_that_cannot_be_written_is_named():
    mine = write_settings("fps = 5\n")
    with mock.patch("os.fsync", side_effect=OSError(30, "Read-only file system")):
        assert f"{mine} cannot be saved: Read-only" in refusal("config", "set", "fps", "15")["message"]


def test_a_cloned_link_does_not_lead_a_write_out_of_the_project(sandbox):
    (outside := sandbox.home / "other.toml").write_text(TEAM)
    (ville := write_ville()).unlink()
    ville.symlink_to(outside)
    assert refusal("config", "set", "name", "A")["code"] == "outside_project"
    assert outside.read_text() == TEAM


def test_risky_keys_of_a_cloned_file_apply_once_confirmed_and_a_change_asks_again():
    write_ville(RISKY)
    data("config", "set", "agents.bob.model", "small")
    assert (value_of("agents.bob.args"), value_of("agents.bob.sandbox")) == ([], "")
    assert "tmv config confirm" in tmv("config", "show").err
    assert '["--yolo"]' in refusal("config", "confirm")["message"]
    assert refusal("config", "confirm", "--yes", "--as", "boss")["code"] == "not_allowed"
    data("config", "confirm", "--yes", "--dry-run")
    assert value_of("agents.bob.args") == []
    data("config", "confirm", "--yes")
    assert value_of("agents.bob.args") == ["--yolo"]
    write_ville(RISKY.replace("yolo", "worse"))
    assert (value_of("agents.bob.args"), value_of("agents.bob.sandbox")) == ([], "danger-full-access")


def test_a_confirmation_does_not_travel_with_the_project(sandbox):
    write_ville(RISKY)
    data("config", "confirm", "--yes")
    sandbox.run("cp", "-R", ".", sandbox.home / "clone")
    assert data("config", "get", "agents.bob.args", "-C", "~/clone")["value"] == []


def test_at_a_terminal_each_risky_key_is_asked_about_and_enter_declines(sandbox, fake_agents):
    write_ville(RISKY)
    pane = sandbox.open_pane("sh", "-c", "tmv config confirm; echo exit $?; read _")
    sandbox.wait_for_screen(pane, '["--yolo"]. Apply it? [y/N]')
    sandbox.press(pane, "Enter")
    sandbox.wait_for_screen(pane, 'access". Apply it?')
    sandbox.press(pane, "y", "Enter")
    sandbox.wait_for_screen(pane, "exit 0")
    assert (value_of("agents.bob.args"), value_of("agents.bob.sandbox")) == ([], "danger-full-access")
