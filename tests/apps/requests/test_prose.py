import pytest

from tomville.apps.requests.prose import questions_in


@pytest.mark.parametrize(
    ("message", "questions"),
    [
        ("Done. Shall I merge? Tests pass.", ["Shall I merge?"]),
        ("Two things:\n- **Which database?**\n- Port 80 or 8080?", ["Which database?", "Port 80 or 8080?"]),
        ("Should I rename `a?.b`?", ["Should I rename `a?.b`?"]),
        ("Have you seen https://example.com/a?b=1?", ["Have you seen https://example.com/a?b=1?"]),
        ('Is "why not?" the right title?', ['Is "why not?" the right title?']),
        ("It's done, but shouldn't we test it? That's all.", ["It's done, but shouldn't we test it?"]),
        ("```\nok?\n```\nShip it?", ["Ship it?"]),
        ("Je le fusionne ?", ["Je le fusionne ?"]),
        ("完了。マージしますか？", ["マージしますか？"]),
        ("I kept the old name (is that right?).", ["I kept the old name (is that right?"]),
    ],
)
def test_questions_are_found(message, questions):
    assert questions_in(message) == questions


@pytest.mark.parametrize(
    "message",
    [
        "All done.",
        "I used `x ? y : z` and `maybe?`.",
        "```sql\nSELECT * FROM t WHERE id = ?\n```",
        "~~~\nreally?\n",
        "Run this:\n\n    grep 'a?' file # why?\n",
        "See https://example.com/search?q=1 and [this](https://example.com/?a).",
        'The dialog now says "Are you sure?" first.',
        "It prints “Continue?” and 'Really?' in turn.",
        "> Can you add tests?\n\nAdded.",
        "I replaced user?.name with x ? y : z.",
    ],
)
def test_code_addresses_and_quotations_ask_nothing(message):
    assert questions_in(message) == []


@pytest.mark.parametrize("piece", ["`", "'", "“", "?", "http://", "```\n", "\n\n    ", "a "])
def test_a_long_run_of_any_opening_mark_is_read_to_its_end(piece):
    assert len(questions_in(piece * 16_000)) <= 1
