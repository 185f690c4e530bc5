"""`tmv setup` as a whole, and its calibration."""

import pytest

from tests.support.dialogue import Person
from tests.support.ville import Ville


def files(sandbox):
    """With their times, so that writing the same bytes again shows too."""
    paths = (
        path for path in sandbox.root.glob("[hp]*/**/*") if path.is_file() and "state" not in path.parts[-2:]
    )
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}


def states(report):
    return {(change["part"], change["state"]) for change in report["changes"] if change["part"] != "labels"}


def test_everything_is_done_once_and_can_be_undone(sandbox):
    sandbox.tmv("new", "--yes", "--no-rules")
    arguments = ("setup", "--yes", "--style", "ascii", "--theme", "game-boy")
    parts = ("calibration", "rules", "hooks")
    before = files(sandbox)
    assert states(sandbox.json(*arguments, "--dry-run")) == {(part, "written") for part in parts}
    assert files(sandbox) == before

    assert states(sandbox.json(*arguments)) == {(part, "written") for part in parts}
    assert sandbox.json("config", "get", "style")["value"] == "ascii"
    done = files(sandbox)
    assert states(sandbox.json(*arguments)) == {(part, "unchanged") for part in parts}
    assert files(sandbox) == done

    assert states(sandbox.json("setup", "--remove")) == {(part, "removed") for part in parts}
    assert [path.name for path in sandbox.project.iterdir()] == [".tomville"]
    assert sandbox.json("config", "get", "style")["source"] == "default"
    assert sandbox.json("config", "get", "theme")["value"] == "game-boy"
    assert states(sandbox.json("setup", "--remove")) == {(part, "unchanged") for part in parts}


def test_one_refused_file_stops_every_part(sandbox):
    sandbox.tmv("new", "--yes", "--no-rules")
    (sandbox.project / ".claude").mkdir()
    (sandbox.project / ".claude/settings.local.json").write_text("{")
    before = files(sandbox)
    assert sandbox.tmv("setup", "--style", "ascii", check=False).returncode == 1
    assert files(sandbox) == before
    assert states(sandbox.json("setup", "rules")) == {("rules", "written")}


@pytest.mark.parametrize(
    ("arguments", "exit_code", "cause"),
    [
        (["hook"], 2, "Did you mean `hooks`?"),
        (["hooks", "codex"], 2, "tmv setup launcher"),
        (["rules", "--style", "ascii"], 2, "tmv setup calibration"),
        (["--style", "oil"], 2, "emoji"),
        (["--theme", "noon"], 2, "game-boy"),
        (["--as", "boss"], 1, "Only the owner"),
    ],
)
def test_what_will_not_do_is_refused(sandbox, arguments, exit_code, cause):
    Ville(sandbox)
    before = files(sandbox)
    done = sandbox.tmv("setup", *arguments, check=False)
    assert (done.returncode, cause in done.stderr) == (exit_code, True)
    assert files(sandbox) == before


def test_a_folder_with_no_ville_is_left_alone(sandbox):
    for part in ([], ["rules"], ["hooks"]):
        assert "tmv new" in sandbox.tmv("setup", *part, check=False).stderr
    assert list(sandbox.project.iterdir()) == []


def test_the_emoji_check_saves_the_style_where_it_takes_effect(sandbox):
    ville = Ville(sandbox)
    ville.settings_file.write_text('style = "emoji"\n' + ville.settings_file.read_text())
    for answer, style in (("n", "ascii"), ("", "ascii"), ("y", "emoji")):
        person = Person({"bars line up": [answer]})
        person.runs("setup", part="calibration")
        assert "|🐱|🐶|" in person.told
        assert sandbox.json("config", "get", "style")["value"] == style


def test_yes_skips_the_emoji_check(sandbox):
    person = Person()
    assert states(person.runs("setup", part="calibration", yes=True)) == {("calibration", "skipped")}
    assert person.asked == []
