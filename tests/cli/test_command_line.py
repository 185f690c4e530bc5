import json
import subprocess
from pathlib import Path
from unittest import mock

import pytest

from tests.cli.running import data, refusal, tmv, write_ville
from tomville import __version__
from tomville.cli import parsing


@pytest.fixture(autouse=True)
def _ville(sandbox):
    write_ville()


def test_both_commands_give_the_version(sandbox):
    for command in ("tmv", "tomville"):
        assert sandbox.run(command, "-V").stdout == f"tomville {__version__}\n"
    assert data("--version") == {"version": __version__}


@pytest.mark.parametrize(
    ("words", "title"),
    [
        (["Fix", "the", "test"], "Fix the test"),
        (["-v is broken"], "-v is broken"),
        (["-Check this one"], "-Check this one"),
        (["--json fails on a list"], "--json fails on a list"),
        (["- a list item"], "- a list item"),
        (["-5", "degrees"], "-5 degrees"),
        (["left", "->", "right"], "left -> right"),
        (["--", "--help", "-q"], "--help -q"),
        (["--agent", "ann", "Fix", "it", "-q"], "Fix it"),
        (["schema"], "schema"),
    ],
)
def test_text_arrives_as_it_was_typed(words, title):
    assert data("task", "new", *words)["title"] == title


@pytest.mark.parametrize(
    "line",
    [
        "-C DIR task list --limit 5 -q -v",
        "task -C DIR list --limit=5 -qv",
        "task list -qvCDIR --limit 5",
        "--project=DIR task list --quiet --verbose --limit 9 --limit 5",
    ],
)
def test_global_options_go_anywhere_in_any_usual_spelling(line):
    call = parsing.parse(line.split())
    assert (call.command, call.arguments) == ("task list", {"limit": 5})
    assert [call.options[name] for name in ("project", "quiet", "verbose")] == ["DIR", True, True]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("stauts", "Did you mean `status`?"),
        ("task lsit", "Did you mean `task list`?"),
        ("task", "needs one of: new, list"),
        ("task list --colum todo", "Did you mean `--column`?"),
        ("task list --limit", "--limit needs a value"),
        ("task list --limit -1", "a whole number, 0 or more"),
        ("task list --limit many", "a whole number, 0 or more"),
        ("status --watch nan", "a number, 0 or more"),
        ("status --quiet=no", "takes no value"),
        ("status --fps 15", "no option --fps. It is an option of the office"),
        ("--fsp 15", "no option --fsp. Did you mean `--fps`?"),
        ("task take T1 T2", "`T2` is one argument too many"),
        ("task take", "needs ID"),
        ("task new run pytest -q again", "Put it in quotes"),
        ("send ann run git checkout -- main", "Put it in quotes"),
        ("request answer abc --dryrun", "Did you mean `--dry-run`?"),
        ("task new --params []", "must be a JSON object"),
        ('task new A --params {"title":"B"}', "given twice"),
        ("--fps 7", "one of 5, 10, 15, 30"),
        ("--theme nonsense", "night, game-boy"),
        ("--pet ann=dragon", "no pet `dragon`"),
        ("--pet fox", "AGENT=PET"),
        ("--pet A.B=fox", "no setting"),
    ],
)
def test_wrong_usage_exits_2_and_says_what_is_right(line, said):
    code, out, err = tmv(*line.split())
    assert (code, out) == (2, "")
    assert said in err


def test_json_parameters_merge_from_words_params_and_stdin():
    stdin = b"\xef\xbb\xbf" + json.dumps({"title": "Zoë"}, ensure_ascii=False).encode()
    card = data("task", "new", "--params", '{"agent": "ann"}', "--params", "{}", "--stdin-json", stdin=stdin)
    assert (card["title"], card["agent"]) == ("Zoë", "ann")
    assert data("task", "move", "--params", '{"id": 1}', "--params", '{"column": "done"}')["column"] == "done"


@pytest.mark.parametrize("stdin", [b"", b"\xff", b"[" * 100_000, b'{"title": "A"} {}'], ids=range(4))
def test_stdin_that_is_not_json_is_wrong_usage(stdin):
    assert "not valid JSON" in refusal("task", "new", "--stdin-json", stdin=stdin, exit_code=2)["message"]


def test_stdin_past_its_limit_is_refused():
    assert "2 MiB" in refusal("task", "new", "--stdin-json", stdin=b" " * (2**21 + 1))["message"]


def test_an_agents_name_runs_it_and_its_own_options_are_passed_on(sandbox):
    call = parsing.parse(["ann", "--resume", "--model", "opus", "--", "-v"])
    assert call.command == "run"
    assert call.arguments == {"name": "ann", "resume": True, "arguments": ["--model", "opus", "-v"]}
    write_ville('[agents.far]\nkind = "codex"\n[agents.status]\nkind = "codex"\n', sandbox.home)
    assert parsing.parse(["far", "-C", str(sandbox.home)]).arguments == {"name": "far"}
    assert parsing.parse(["status", "-C", str(sandbox.home)]).command == "status"
    assert "no command `far`" in refusal("far", exit_code=2)["message"]


def test_quiet_drops_confirmations_but_not_data_and_verbose_adds_to_stderr_only(sandbox):
    assert tmv("task", "new", "A", "-q") == (0, "", "")
    assert data("task", "new", "B", "-q")["id"] == "T2"
    assert "notify" in tmv("mode", "-q").out
    plain, quiet, verbose = (tmv("task", "list", *more) for more in ((), ("-q",), ("-v",)))
    assert plain.out == quiet.out == verbose.out == "T1  todo  -  A\nT2  todo  -  B\n"
    assert str(sandbox.project) in verbose.err
    assert "Caller: test" in verbose.err


def test_a_settings_file_that_is_named_but_missing_is_told():
    assert "There is no" in tmv("config", "get", "fps", "--config", "typo.toml").err
    assert tmv("config", "set", "fps", "5", "--config", "other.toml").err == ""
    assert Path("other.toml").read_text() == "fps = 5\n"


def test_the_office_without_a_terminal_points_to_status():
    assert "tmv status" in refusal()["message"]


def test_a_fault_of_our_own_shows_a_traceback_only_when_asked():
    with mock.patch("tomville.actions.context.open_store", side_effect=KeyError("x")):
        assert refusal("task", "list")["code"] == "internal"
        assert "Traceback" not in tmv("task", "list").err
        assert "Traceback" in tmv("task", "list", "-v").err


def test_closed_or_full_streams_change_no_outcome_and_show_no_traceback(sandbox):
    assert sandbox.run("sh", "-c", "tmv task new A >&- 2>&-").returncode == 0
    assert sandbox.run("sh", "-c", "tmv task take 2>&-", check=False).returncode == 2
    reader_gone = sandbox.spawn("tmv", "task", "list")
    reader_gone.stdout.close()
    assert (reader_gone.wait(), reader_gone.stderr.read()) == (0, "")
    unwritable = sandbox.run("sh", "-c", "tmv task list --json 1</dev/null", check=False)
    assert (unwritable.returncode, unwritable.stderr.count("\n")) == (1, 1)


def test_text_is_utf_8_whatever_the_locale(sandbox):
    ran = subprocess.run(
        ["tmv", "task", "new", "Zoë 🐱".encode() + b" \xff"],
        env=sandbox.env_with({"LANG": "C"}),
        capture_output=True,
        check=True,
    )
    assert ran.stdout.decode() == "T1  todo  -  Zoë 🐱 ?\n"


def test_every_line_of_the_help_says_more_than_the_commands_name():
    assert "` commands" not in tmv("--help").out


def test_the_office_takes_a_lead_for_one_run():
    assert parsing.parse(["--lead", "ann"]).settings == {"team.lead": "ann"}
    assert "no agent `zed`" in refusal("--lead", "zed")["message"]


def test_a_filter_takes_an_address_and_refuses_a_stranger():
    data("task", "new", "Hers", "--agent", "agent:ann")
    data("task", "new", "Mine", "--agent", "human:default")
    for address, title in (("agent:ann", "Hers"), ("human:default", "Mine")):
        assert [card["title"] for card in data("task", "list", "--agent", address)] == [title]
    assert [agent["name"] for agent in data("status", "--agent", "agent:ann")["agents"]] == ["ann"]
    assert data("browser", "history", "--agent", "agent:ann") == []
    for command in ("task list", "status", "browser history"):
        assert refusal(*command.split(), "--agent", "anne")["code"] == "unknown_agent"
