"""Two villes, each with an `ann` and a `bob`, and the real `gh` against one fake GitHub."""

import json
import shutil
from contextlib import closing

import pytest

from tests.cli.running import OWNER, data, refusal, tmv
from tomville.actions.context import Context
from tomville.apps.machines.intake import Intake
from tomville.base.paths import find_ville

pytestmark = pytest.mark.usefixtures("no_keeper")


class Ville:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *args):
        return data("-C", self.folder, *args)

    def check(self):
        return json.loads(tmv("-C", self.folder, "board", "check", "--json").out)

    def refuses(self, *args):
        return refusal("-C", self.folder, *args, exit_code=3)["message"]

    def cards(self, *options):
        return [(card["column"], card["agent"]) for card in self("task", "list", *options)]

    def told(self, agent):
        return [message["text"] for message in self("inbox", "--as", agent)]

    def clashes(self):
        events = map(json.loads, tmv("-C", self.folder, "log", "--json").out.splitlines())
        return [
            (each["field"], each["kept"], each["lost"]) for each in events if each["type"] == "task.clash"
        ]

    def hear_from(self, machine, status):
        with closing(Context(find_ville(str(self.folder)))) as ctx:
            Intake(machine).take(ctx, [], {"status": status})


@pytest.fixture
def pair(github, sandbox):
    """Both have read the issue #1."""
    both = Ville(sandbox.project), Ville(shutil.copytree(sandbox.project, sandbox.root / "secret-folder"))
    github.open_issue("Wanted", labels=["status:todo", "bug"])
    for ville in both:
        ville.tag = ville.check()["tag"]
    return both


def test_of_two_agents_of_one_name_the_second_to_reach_github_is_told_to_stop(github, pair):
    home, far = pair
    home("task", "next", "--as", "boss")
    home("task", "block", "1", "No key", "--as", "boss")
    far("task", "take", "1", "--as", "boss")
    far.check()
    home.check()
    winner = f"boss@{far.tag}"
    assert set(github.labels_of(1)) == {"bug", "status:doing", "agent:boss"}
    assert (home.cards(), far.cards()) == ([("doing", winner)], [("doing", "boss")])
    assert home.clashes() == [("agent", winner, "boss"), ("blocked", False, True)]
    assert home.told("boss") == [
        f"#1 is not yours any more: {winner} claimed it first. Stop work on it, and leave a note of what you "
        "did. See `tmv task show 1`."
    ]
    assert home.cards("--agent", "boss") == []
    assert "#1" not in json.dumps(home("brief", "--as", "boss").get("tasks"))
    # Although it is the lead.
    for command in (("take",), ("move", "doing"), ("move", "done"), ("release",), ("give", "boss")):
        assert winner in home.refuses("task", command[0], "1", *command[1:], "--as", "boss")
    far.check()
    assert (far.clashes(), far.told("boss")) == ([], [])
    home("task", "give", "1", "boss")
    home("task", "move", "1", "review", "--as", "boss")
    home.check()
    assert set(github.labels_of(1)) == {"bug", "status:review", f"agent:boss@{home.tag}"}
    published = json.dumps([github.items, github.labels, github.comments])
    assert [word for word in ("secret-folder", OWNER) if word in published] == []


def test_claims_that_cross_on_the_wire_are_settled_even_if_an_answer_is_lost(github, pair):
    home, far = pair
    for ville in pair:
        ville("board", "labels")
        ville("task", "take", "1", "--as", "ann")

    def cross(method, path, usual):
        if method != "POST":
            return usual()
        # Far has found the card free, and home's first request lands before its own.
        github.edit(1, labels=[*github.labels_of(1), "agent:ann"])
        usual()
        return None

    github.interfere = cross
    assert far.check()["offline_since"]
    github.interfere = lambda method, path, usual: usual()
    assert {"agent:ann", f"agent:ann@{far.tag}"} <= set(github.labels_of(1))
    for ville in (home, far):
        assert ville.check()["errors"] == []
    assert set(github.labels_of(1)) == {"bug", "status:doing", "agent:ann"}
    assert (home.cards(), far.cards()) == ([("doing", "ann")], [("doing", f"ann@{home.tag}")])
    assert (len(home.told("ann")), len(far.told("ann"))) == (0, 1)


def test_a_handoff_a_release_and_a_persons_label_are_no_clashes(github, pair):
    home, far = pair

    def seen_after(first, second):
        first.check()
        second.check()
        return home.cards()[0][1], far.cards()[0][1]

    home("board", "labels")
    far("board", "labels")
    home.hear_from("server", far("status"))
    home("task", "take", "1", "--as", "ann")
    assert seen_after(home, far) == ("ann", f"ann@{home.tag}")
    home("task", "give", "1", "ann@server", "--as", "ann")
    assert seen_after(home, far) == ("ann@server", "ann")
    assert "server" not in json.dumps([github.items, github.labels])
    github.relabel(1, "agent", "bob")
    assert seen_after(home, far) == ("bob", f"bob@{home.tag}")
    assert f"it has gone to bob@{home.tag}. Stop" in far.told("ann")[0]
    home("task", "release", "1", "--as", "bob")
    assert seen_after(home, far) == (None, None)
    assert (home.clashes(), far.clashes(), set(github.labels_of(1))) == ([], [], {"bug", "status:todo"})
    assert refusal("task", "give", "1", "ann@nowhere")["code"] == "unknown_agent"


def test_a_card_that_a_person_kept_for_a_name_in_both_villes_goes_to_the_first_to_start(github, pair):
    home, far = pair
    github.relabel(1, "agent", "ann")
    for ville in pair:
        ville.check()
        ville("task", "next", "--as", "ann")
    far.check()
    home.check()
    assert (home.cards(), far.cards()) == ([("doing", f"ann@{far.tag}")], [("doing", "ann")])
    assert "claimed it first" in home.told("ann")[0]


def test_notes_keep_their_authors_and_a_machines_name_replaces_its_tag(github, pair):
    home, far = pair
    far("task", "take", "1", "--as", "ann")
    far("task", "block", "1", "No key", "--as", "ann")
    far.check()
    github.comment(1, github.comments[1][0]["body"], by="eve", association="NONE")
    home.check()
    github.requests.clear()
    for said, place in ((far.tag, "server"), (["no tag"], far.tag), (far.tag, "server")):
        home.hear_from("server", {"board_tag": said})
        card = home("task", "show", "1")
        assert (card["agent"], [(note["from"], note["text"]) for note in card["notes"]]) == (
            f"ann@{place}",
            [(f"ann@{place}", "Blocked: No key"), ("@eve (outside)", "**ann** wrote:\n\nBlocked: No key")],
        )
    assert (home.check()["others"], github.writes()) == (["server"], [])
    home("task", "unblock", "1")
    home.check()
    far.check()
    assert far.told("ann")[0].startswith("#1 is ready")
    assert home.told("ann") == []


def test_an_edit_by_another_ville_keeps_the_mark_of_an_issue_whose_maker_never_heard_back(github, pair):
    home, far = pair
    home("task", "new", "Once")
    github.fail_once("POST", takes_effect=True)
    home.check()
    far.check()
    far("task", "edit", "2", "--body", "Details")
    far.check()
    home.check()
    assert (len(home.cards()), home("task", "show", "T2")["body"]) == (2, "Details")


def test_a_ville_keeps_its_cards_when_it_moves_and_a_copy_elsewhere_does_not_get_them(github, pair, sandbox):
    _, far = pair
    far("task", "take", "1", "--as", "ann")
    far.check()
    far.folder = far.folder.rename(sandbox.root / "moved")
    assert (far.check()["tag"], far.cards()) == (far.tag, [("doing", "ann")])
    find_ville().private.with_name("salt.json").unlink()
    assert (far.check()["others"], far.cards()) == ([far.tag], [("doing", f"ann@{far.tag}")])
    github.labels["agent:ann"]["description"] = ""
    assert (far.check()["others"], far.cards()) == ([], [("doing", "ann")])


def test_a_ville_alone_claims_with_one_write_and_plain_labels(github, pair):
    home, _ = pair
    home("board", "labels")
    for command in (("take", "1"), ("move", "1", "review"), ("give", "1", "bob")):
        home.check()
        home("task", *command, "--as", "ann")
        github.requests.clear()
        home.check()
        assert github.writes() == [("PATCH", "/issues/1", 200)]
    assert [request for request in github.requests if request[2] != 304] == [
        ("GET", "/issues/1", 200),
        ("PATCH", "/issues/1", 200),
    ]
    assert (set(github.labels_of(1)), github.comments[1]) == ({"bug", "status:review", "agent:bob"}, [])
