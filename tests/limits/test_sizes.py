"""At each limit a command works, and past it a quick refusal names the limit and changes nothing."""

import json
from pathlib import Path

import pytest

from tests.cli import running
from tests.cli.running import TEAM, data, write_ville
from tests.limits.capped import MIB, filled, refusal, works
from tests.web.serving import api, serve
from tomville.apps.docs.disk import DOC_BYTES, version_of
from tomville.base.limits import AGENTS, SETTINGS_FILE_BYTES, STDIN_BYTES, TEXT_BYTES, TITLE_CHARACTERS
from tomville.boards.tasks_md.file import LARGEST_BYTES

__all__ = ["api", "serve"]

TABLE = "| id | title | status |\n|-|-|-|\n"
SOON = {"agents": "ann", "start": "in 2 days"}
# The command, its other parameters, and the one that has the limit.
TITLES = [
    ("task new", {}, "title"),
    ("task edit", {"id": "T1"}, "title"),
    ("doc new", {"path": "notes/{}.md"}, "title"),
    ("calendar create", SOON, "title"),
]
TEXTS = [
    ("send", {"target": "ann"}, "text"),
    ("send", {"target": "ann", "at": "in 2 days"}, "text"),
    ("send", {"target": "channel:all"}, "text"),
    ("task new", {"title": "A"}, "body"),
    ("task edit", {"id": "T1"}, "body"),
    ("task note", {"id": "T1"}, "text"),
    ("task give", {"id": "T1", "agent": "ann"}, "note"),
    ("task move", {"id": "T1", "column": "review"}, "note"),
    ("calendar create", SOON | {"title": "A"}, "description"),
]


@pytest.fixture(autouse=True)
def ville():
    write_ville()
    data("task", "new", "First")


def far_past(file):
    """A gigabyte that takes no room."""
    with Path(file).open("ab") as opened:
        opened.truncate(1024 * MIB)


@pytest.mark.parametrize(("command", "others", "name"), TITLES + TEXTS, ids=str)
def test_a_title_or_a_text_has_one_limit_as_an_option_on_stdin_and_over_http(api, command, others, name):
    def by_option(given):
        return running.tmv(*command.split(), "--params", json.dumps(given)).err

    def by_stdin(given):
        return running.tmv(*command.split(), "--stdin-json", stdin=json.dumps(given)).err

    def by_http(given):
        answer = api.request("POST", f"/api/v1/{command.replace(' ', '/')}", json.dumps(given))
        return "" if answer.status == 200 else answer.json["error"]["message"]

    is_title = name == "title"
    at_limit = "猫" * TITLE_CHARACTERS if is_title else filled(TEXT_BYTES, "猫")
    for way in (by_option, by_stdin, by_http):
        for text in (at_limit[:-1], at_limit, at_limit + "x", at_limit + "x" * TEXT_BYTES):
            given = {key: value.format(f"{way.__name__}{len(text)}") for key, value in others.items()}
            before = api.dump() if len(text) > len(at_limit) else None
            said = way(given | {name: text})
            assert (("1,000 characters" if is_title else "256 KiB") in said) == bool(before), said
            assert api.dump() == before if before else not said


@pytest.mark.parametrize("unit", ["x", "\n", "\u0301\u0316"], ids=ascii)
def test_the_longest_message_is_kept_whole_whatever_its_shape(sandbox, unit):
    text = filled(TEXT_BYTES, unit, "a", "z")
    works(sandbox, "send", "ann", parameters={"text": text})
    assert [each["text"] for each in works(sandbox, "conversation", "ann")] == [text]


def test_a_refusal_does_not_repeat_all_that_it_was_given(sandbox):
    said = refusal(sandbox, "send", parameters={"target": "ab" * 500_000, "text": "Hi"})
    assert len(said) < 11_000
    assert "boss, ann, bob" in said


def test_stdin_may_reach_its_limit(sandbox):
    given = b'{"title": "A"}'.ljust(STDIN_BYTES)
    assert works(sandbox, "task", "new", "--stdin-json", stdin=given)["title"] == "A"
    assert "2 MiB" in refusal(sandbox, "task", "new", "--stdin-json", stdin=given + b" ")


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        ("task new --stdin-json", "2 MiB"),
        ("doc edit notes/a.md --base 000000000000", "8 MiB"),
        ("calendar import /dev/stdin", "8 MiB"),
        ("import -", "64 MiB"),
    ],
)
def test_input_without_an_end_is_refused(sandbox, command, limit):
    with Path("/dev/zero").open("rb") as endless:
        assert limit in refusal(sandbox, *command.split(), stdin=endless)


def test_a_ville_holds_64_agents_however_they_are_added(sandbox):
    def team(count):
        return "".join(f'[agents.a{number}]\nkind = "claude"\n' for number in range(count))

    file = write_ville(team(AGENTS - 1))
    works(sandbox, "create", "last", "--name", "Last")
    assert len(works(sandbox, "status")["agents"]) == AGENTS
    before = file.read_bytes()
    many = [f"--agent=a{number}=claude" for number in range(AGENTS + 1)]
    (other := sandbox.root / "other").mkdir()
    for command in (["create", "more", "--name", "More"], ["-C", other, "new", "--yes", *many]):
        assert "at most 64 agents" in refusal(sandbox, *command)
    assert (file.read_bytes(), list(other.iterdir())) == (before, [])
    for count in (AGENTS + 1, 20_000):
        write_ville(team(count))
        assert "the limit is 64" in refusal(sandbox, "status")


def test_a_settings_file_may_reach_its_limit(sandbox):
    file = write_ville(filled(SETTINGS_FILE_BYTES, "\n", TEAM))
    assert len(works(sandbox, "status")["agents"]) == 3
    write_ville(file.read_text() + "\n")
    assert "1 MiB" in refusal(sandbox, "status")
    far_past(file)
    assert "1 MiB" in refusal(sandbox, "status")


@pytest.mark.parametrize(
    "unit", ["x", "\n", "The same line again, and of a length that is usual.\n"], ids=ascii
)
def test_a_doc_may_be_edited_up_to_its_limit(sandbox, unit):
    (file := Path("notes/a.md")).parent.mkdir()
    file.write_text(text := filled(DOC_BYTES - 4, unit, "# A\n", "\n"))
    append = ("doc", "edit", str(file), "--append", "--base")
    version = works(sandbox, *append, version_of(text), stdin=b"End")["version"]
    assert file.read_text() == text + "End\n"
    if unit == "x":
        assert "8 MiB" in refusal(sandbox, *append, version, stdin=b"x")
        assert version_of(works(sandbox, "doc", "read", str(file))["text"]) == version
        far_past(file)
        assert "8 MiB" in refusal(sandbox, "doc", "read", str(file))


@pytest.mark.parametrize("unit", ["x", "\n", "|"], ids=ascii)
def test_a_task_file_may_reach_its_limit(sandbox, unit):
    write_ville(TEAM + '[board]\nsource = "tasks-md"\n')
    Path("TASKS.md").write_text(filled(LARGEST_BYTES, unit, f"{TABLE}|T1|First|todo|\n|T2|Last|todo|\n"))
    assert [card["title"] for card in works(sandbox, "task", "list")] == ["First", "Last"]


@pytest.mark.parametrize(
    ("limit", "spoil"),
    [
        ("8 MiB", lambda file: file.write_text(filled(LARGEST_BYTES + 1, "x", TABLE))),
        ("8 MiB", far_past),
        ("100,000 rows", lambda file: file.write_text(TABLE + "||a||\n" * 1_000_000)),
        ("100 columns", lambda file: file.write_text("id|title|status" + "|a" * 98)),
    ],
)
def test_a_task_file_past_a_limit_is_reported_and_the_board_keeps_its_cards(sandbox, limit, spoil):
    write_ville(TEAM + '[board]\nsource = "tasks-md"\n')
    spoil(Path("TASKS.md"))
    assert [card["title"] for card in works(sandbox, "task", "list", caps=(5, 256 * MIB))] == ["First"]
    assert limit in running.tmv("board", "status").out


def test_a_pet_may_reach_its_limits_from_a_file_and_from_the_editor(api, sandbox):
    def drawing(across, down, frames):
        blocks = {"standing": [["A" * across] * 2 * down] * frames}
        return json.dumps({"palette": {"A": "#ffcc00"}, "blocks": blocks})

    works(sandbox, "pets", "save", "big", parameters={"drawing": drawing(32, 32, 64)})
    works(sandbox, "pets", "check", "big")
    for size in ((33, 32, 1), (32, 33, 1), (1, 1, 65), (1, 1, 50_000)):
        given = {"name": "bigger", "drawing": drawing(*size)}
        assert "32 × 32 cells and 64 frames" in refusal(sandbox, "pets", "save", parameters=given)
        assert (
            "64 frames"
            in api.request("POST", "/api/v1/pets/save", json.dumps(given)).json["error"]["message"]
        )
    far_past(next(sandbox.root.rglob("big/blocks.txt")))
    assert "512 KiB" in running.tmv("pets", "check", "big").out
