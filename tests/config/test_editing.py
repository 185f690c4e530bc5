import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tomville.base.errors import Problem
from tomville.config.editing import with_values
from tomville.config.reading import flattened

FILE = Path("ville.toml")
LAYOUTS = [
    "",
    "# Mine\n\n# The team\n[team]\nlead = 'a'  # for now\n\n# Pets\n[pets.a]\nsprite = 'cat'",
    'team.lead = "a"\nagents.a.kind = "claude"\npets.a.sprite = "cat"\npets.b.sprite = "dog"\nfps = 5\n',
    '[agents]\na.kind = "claude"\n[later]\nunknown = [1, 2]\n',
    'agents = { a = { kind = "claude" } }  # inline\n',
    '[agents.a]\r\nkind = "claude"\r\n[team]\r\nlead = "a"\r\n[agents.b]\r\nkind = "codex"\r\n',
]
VALUES = {
    "fps": st.just(15),
    "name": st.text(),
    "team.lead": st.just("b"),
    "team.open_messaging": st.booleans(),
    "agents.a.args": st.lists(st.text("-'\"\\\n#é"), max_size=2),
    "agents.c.kind": st.just("codex"),
    "pets.c.sprite": st.just("fox"),
}


def contents(text):
    return dict(flattened(tomllib.loads(text)))


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.sampled_from(LAYOUTS), st.fixed_dictionaries({}, optional=VALUES))
def test_a_change_keeps_every_other_value_and_comment_in_any_layout(text, values):
    changed = with_values(FILE, text, values)
    assert contents(changed) == contents(text) | values
    assert all(line[line.index("#") :] in changed for line in text.splitlines() if "#" in line)
    assert "\r\n" not in text or changed.count("\n") == changed.count("\r\n")


@pytest.mark.parametrize("text", LAYOUTS)
def test_any_key_can_be_taken_out_alone(text):
    for key in contents(text):
        assert contents(with_values(FILE, text, {key: None})).keys() == contents(text).keys() - {key}


def test_a_new_line_does_not_part_a_comment_from_its_table():
    assert "# Mine\n\nfps = 5\n\n# The team\n[team]\n" in with_values(FILE, LAYOUTS[1], {"fps": 5})
    assert '# for now\nshape = "lead"\n\n# Pets\n[pets.a]' in with_values(
        FILE, LAYOUTS[1], {"team.shape": "lead"}
    )


def test_a_value_where_a_table_belongs_is_not_replaced():
    with pytest.raises(Problem, match="Use an editor"):
        with_values(FILE, 'team = "mine"\n', {"team.lead": "a"})
