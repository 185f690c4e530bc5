import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import captures
from tomville.runtimes.asking import Asked, asked_in
from tomville.runtimes.events import read_event
from tomville.runtimes.tool_input import parts_of, summary_of


def asked(kind, name):
    return asked_in(read_event(captures.payload(kind, name)))


@pytest.mark.parametrize(
    ("kind", "name", "summary", "label", "text"),
    [
        ("claude", "PermissionRequest.Bash", "Bash: touch a.txt", "Command", "touch a.txt"),
        ("claude", "PermissionRequest.Edit", "Edit: /home/user/project/app.py", "Change", "-x = 1\n+x = 2"),
        ("claude", "PermissionRequest.Write", "Write: /home/user/project/new.txt", "Change", "+hello\n+"),
        (
            "claude",
            "PermissionRequest.AskUserQuestion",
            "Which database?",
            "Database",
            "Which database?\n- Postgres: Use Postgres\n- SQLite: Use SQLite",
        ),
        (
            "codex",
            "PermissionRequest-apply_patch",
            "apply_patch: Add File: /home/user/project/new.txt",
            "Change",
            "*** Begin Patch\n*** Add File: /home/user/project/new.txt\n+hello\n*** End Patch",
        ),
    ],
)
def test_each_tool_is_shown_in_its_own_form(kind, name, summary, label, text):
    request = asked(kind, name)
    assert summary_of(request) == summary
    assert {part["label"]: part["text"] for part in parts_of(request)}[label] == text


def test_what_would_hide_part_of_a_command_is_spelled_out():
    command = "rm -r build \r\x1b[2Kls \u202e\u200b\ud800"
    (part,) = parts_of(Asked("permission", "Bash", {"command": command}))
    assert part["text"] == "rm -r build \\r\\x1b[2Kls \\u202e\\u200b\\ud800"


def test_an_edit_of_every_occurrence_says_so():
    edit = {"file_path": "a", "old_string": "x\ny", "new_string": "x\nz", "replace_all": True}
    parts = parts_of(Asked("permission", "Edit", edit))
    assert [part["text"] for part in parts[:2]] == ["a", " x\n-y\n+z"]
    assert json.loads(parts[2]["text"]) == {"replace_all": True}


KEYS = [
    "command",
    "file_path",
    "content",
    "old_string",
    "new_string",
    "description",
    "plan",
    "questions",
    "other",
]


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.sampled_from(["Bash", "Edit", "Write", "apply_patch", "mcp__db__query"]),
    st.dictionaries(st.sampled_from(KEYS), st.sampled_from(["text", "lines", "list", "object"])),
)
def test_no_value_of_a_permissions_input_is_left_out(tool, shapes):
    def value(key, shape):
        mark = f"<{key}>"
        return {"text": mark, "lines": f"a\n{mark}\n", "list": [mark], "object": {"inner": mark}}[shape]

    request = Asked("permission", tool, {key: value(key, shape) for key, shape in shapes.items()})

    shown = "\n".join(part["text"] for part in parts_of(request))
    assert [key for key in shapes if f"<{key}>" not in shown] == []
    assert "\n" not in summary_of(request)
