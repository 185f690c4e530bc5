from contextlib import closing

import pytest

from tomville.actions.context import scratch
from tomville.base.errors import Problem, WrongUsage
from tomville.demo.cast import Actor


@pytest.fixture
def people(tmp_path):
    tables = '[agents.boss]\nkind = "codex"\n[agents.ann]\nkind = "codex"\n'
    with closing(scratch(tmp_path, f'owner = "tom"\n{tables}')) as ctx:
        yield [Actor(ctx, name) for name in ("tom", "boss", "ann")]


def listed(who):
    return [
        (each["address"], each["unread"], each["last"] and each["last"]["text"])
        for each in who.do("conversations")
    ]


def test_the_list_has_each_readers_own_counts_and_no_one_elses_mail(people):
    tom, boss, ann = people
    boss.tell(tom, "private")
    boss.tell(tom, "also private")
    ann.do("send", target="channel:ops", text="deployed")

    assert listed(tom) == [
        ("boss", 2, "also private"),
        ("ann", 0, "deployed"),
        ("channel:ops", 1, "deployed"),
    ]
    assert listed(ann) == [("tom", 0, None), ("boss", 0, None), ("channel:ops", 0, "deployed")]
    with pytest.raises(Problem, match="No message `m1` was sent to ann"):
        ann.do("inbox", id="m1")


def test_a_post_marks_its_channel_as_read_up_to_itself_and_never_back(people):
    tom, boss, _ = people
    for text in "abc":
        boss.do("send", target="channel:ops", text=text)
    tom.do("inbox", id="m3", peek=True)
    tom.do("inbox", id="m2")

    assert tom.do("inbox", id="m1")[0]["state"] == "posted"
    assert [message["text"] for message in tom.do("inbox")] == ["c"]


def test_before_pages_back_through_a_conversation(people):
    tom, boss, _ = people
    for text in "abcd":
        tom.tell(boss, text)

    assert [each["text"] for each in tom.do("conversation", target="boss", before="m4", limit=2)] == [
        "b",
        "c",
    ]
    with pytest.raises(WrongUsage, match="such as m12"):
        tom.do("conversation", target="boss", before="yesterday")
