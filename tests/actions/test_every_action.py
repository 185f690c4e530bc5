"""The contract for scripts. Each test goes through the registry, so a new action is covered by itself."""

import json
import shlex
import sqlite3
from contextlib import closing
from itertools import takewhile

import pytest
from jsonschema import Draft202012Validator

from tests.cli.running import data, refusal, tmv, write_ville
from tests.support.asking import Asking
from tests.support.ville import Ville
from tomville.actions import registry
from tomville.actions.declare import REQUIRED
from tomville.cli import parsing
from tomville.cli.options import GLOBAL

ACTIONS = registry.all_actions()
EXAMPLE_REQUEST = "3f9a1c07be42"
EXAMPLE_TEAM = "".join(f'[agents.{name}]\nkind = "claude"\n' for name in ("claude", "codex1", "codex2"))


def arguments_of(example):
    """The words after `tmv`, without the rest of a pipeline."""
    words = shlex.split(example)
    return list(takewhile(lambda word: word not in ("|", "&&", "<", ">"), words[words.index("tmv") + 1 :]))


def smallest_call(action):
    """Its name, and the required parameters of its first example."""
    arguments = parsing.parse(arguments_of(action.examples[0])).arguments
    required = [param.name for param in action.params if param.default is REQUIRED]
    return action.name.split(), {name: arguments.get(name, "text") for name in required}


def test_help_gives_a_summary_every_parameter_and_examples():
    overview = tmv("--help").out
    for action in ACTIONS:
        code, shown, err = tmv(*action.name.split(), "--help")
        assert (code, err) == (0, ""), action.name
        assert action.summary.endswith("."), action.name
        assert action.examples, action.name
        assert all(example in shown for example in action.examples), action.name
        assert all(param.meaning and param.label in shown for param in action.params), action.name
        assert f"\n  {action.name.split()[0]} " in overview


def test_each_example_calls_its_action_with_parameters_that_its_schema_accepts():
    for action in ACTIONS:
        schema = data("schema", action.name)["params"]
        Draft202012Validator.check_schema(schema)
        for example in action.examples:
            arguments = [word for word in arguments_of(example) if word != "--stdin-json"]
            call = parsing.parse(arguments)
            assert call.action is action, example
            needed = {"required": []} if "--stdin-json" in example else {}
            Draft202012Validator(schema | needed).validate(call.arguments)


def test_parameters_as_json_make_the_same_call_as_words():
    for action in ACTIONS:
        for example in (example for example in action.examples if "--stdin-json" not in example):
            arguments = parsing.parse(arguments_of(example)).arguments
            as_json = parsing.parse([*action.name.split(), "--params", json.dumps(arguments)])
            assert as_json.arguments == arguments, example


def test_no_parameter_hides_a_global_option_and_every_default_fits_its_schema():
    taken = {flag for option in GLOBAL for flag in option.flags}
    for action in ACTIONS:
        assert not taken & {param.flag for param in action.params if not param.positional}, action.name
        for schema in data("schema", action.name)["params"]["properties"].values():
            if "default" in schema:
                Draft202012Validator(schema).validate(schema["default"])


def test_schema_lists_every_action_whole_by_group_and_by_alias():
    assert [each["name"] for each in data("schema")["actions"]] == [action.name for action in ACTIONS]
    assert {each["name"] for each in data("task", "schema")["actions"]} == set(registry.actions_of("task"))
    assert data("task", "schema", "take") == data("schema", "task", "take")
    assert data("message", "schema") == data("schema", "send")
    for alias, name in registry.ALIASES.items():
        contract = data("schema", "--", alias)
        assert contract["name"] == name
        assert alias in contract["aliases"]


def test_an_unknown_missing_or_ill_typed_parameter_is_wrong_usage():
    for action in ACTIONS:
        words, required = smallest_call(action)
        wrong = [required | {"no_such_thing": 1}]
        wrong += [required | {param.name: {"an": "object"}} for param in action.params]
        wrong += [required | {name: None} for name in required]
        for arguments in wrong:
            error = refusal(*words, "--dry-run", "--stdin-json", stdin=json.dumps(arguments), exit_code=2)
            assert (set(error), error["code"]) == ({"code", "message"}, "usage")


def test_an_error_without_json_is_one_line_on_stderr():
    for action in ACTIONS:
        code, out, err = tmv(*action.name.split(), "--params", "{")
        assert (code, out, err.count("\n")) == (2, "", 1), action.name
        assert err.startswith("tmv: --params is not valid JSON")


def test_a_worker_is_refused_what_is_the_owners_or_the_leads():
    write_ville(EXAMPLE_TEAM)
    for action in (action for action in ACTIONS if action.who != "anyone"):
        words, required = smallest_call(action)
        for agent in ("codex1", "claude") if action.who == "owner" else ("codex1",):
            env = {"TOMVILLE_AGENT": agent}
            error = refusal(*words, "--dry-run", "--params", json.dumps(required), env=env)
            assert error["code"] == "not_allowed", action.name


@pytest.mark.parametrize("text", ["", " ", "\x1b[2J'\"%s{0}", "../..", "\ud800", "9" * 5000, "a.b.c:"])
def test_odd_text_never_crashes_a_command_or_reaches_the_terminal(text):
    write_ville(EXAMPLE_TEAM)
    data("task", "new", "A task")
    for action in ACTIONS:
        words, required = smallest_call(action)
        for param in (param for param in action.params if param.kind in (str, list)):
            arguments = required | {param.name: [text] if param.kind is list else text}
            ran = tmv(*words, "--dry-run", "--params", json.dumps(arguments))
            assert "Tomville itself failed" not in ran.err, (action.name, param.name)
            assert "\x1b" not in ran.out + ran.err, (action.name, param.name)


def everything_in(sandbox):
    """Each file's bytes, each row of the store, and each process. An empty lock file holds nothing."""
    files = {
        str(path): path.read_bytes()
        for folder in (sandbox.home, sandbox.project)
        for path in folder.rglob("*")
        if path.is_file() and not path.name.startswith("ville.db") and path.suffix != ".lock"
    }
    with closing(sqlite3.connect(sandbox.project / ".tomville/state/ville.db")) as store:
        return files, list(store.iterdump()), {process.pid for process in sandbox.processes()}


def test_a_dry_run_changes_no_file_and_no_row_and_starts_nothing(sandbox, fake_agents):
    sandbox.init_git()
    sandbox.install("codex", "exit 1")
    ville = Ville(sandbox, "claude=claude:tab", "codex1=codex:worktree", "codex2=codex:tab")
    for number in range(12):
        data("task", "new", f"Task {number}")
        data("send", "human:default", f"Message {number}", "--as", "claude")
    data("mode", "full")
    request = Asking(ville, "claude", "PermissionRequest.Bash")
    sandbox.wait_for(lambda: data("keeper", "status")["pid"])
    sandbox.tmv("keeper", "stop")
    before = everything_in(sandbox)
    succeeded = set()
    for action in (action for action in ACTIONS if action.writes):
        for example in action.examples:
            arguments = arguments_of(example.replace(EXAMPLE_REQUEST, request.id))
            ran = tmv("--dry-run", "--json", *arguments)
            result = json.loads(ran.out)
            assert everything_in(sandbox) == before, example
            if isinstance(result, dict) and "error" in result:
                assert result["error"]["code"] != "internal", example
            else:
                succeeded.add(action.name)
                assert "Dry run" in ran.err, example
                assert isinstance(result, list) or result["dry_run"] is True, example
    # The others' examples need something that this ville lacks, such as a pane or a phone.
    assert succeeded >= {
        *("up", "down", "codex", "run", "mode", "request allow", "request deny", "recap", "send", "inbox"),
        *("task new", "task take", "task move", "task note", "config set", "keeper start", "keeper stop"),
    }


@pytest.mark.parametrize("command", [("new", "--yes"), ("config", "set", "fps", "5"), ("task", "new", "A")])
def test_a_dry_run_makes_no_ville_and_no_store(sandbox, command):
    if command[0] == "task":
        write_ville()
    before = sorted(sandbox.root.rglob("*"))
    assert data(*command, "--dry-run")["dry_run"] is True
    assert sorted(sandbox.root.rglob("*")) == before


def test_a_list_that_was_cut_says_so_on_stderr_and_limit_0_gives_all():
    write_ville(EXAMPLE_TEAM)
    for number in range(3):
        data("task", "new", f"Task {number}")
        data("task", "note", "T1", f"Note {number}")
        data("send", "codex1", f"Message {number}")
    lists = {
        ("task", "list"): json.loads,
        ("task", "show", "T1"): lambda out: json.loads(out)["notes"],
        ("conversation", "codex1"): json.loads,
        ("log", "--since", "6"): str.splitlines,
    }
    for command, items in lists.items():
        cut, exact, whole = (tmv(*command, "--json", "--limit", limit) for limit in (2, 3, 0))
        assert [len(items(ran.out)) for ran in (cut, exact, whole)] == [2, 3, 3], command
        assert "--limit 0" in cut.err
        assert exact.err == whole.err == ""
