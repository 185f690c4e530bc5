import json
import os

import pytest

from tests.cli.running import TEAM, data, refusal, tmv, write_settings, write_ville
from tests.support import captures
from tomville.base.paths import find_ville
from tomville.config.declared import SETTINGS
from tomville.config.settings import Settings
from tomville.config.values import checked, shown

CLEAN = 'name = "Zoë\'s ville"\nfps = 15\nstyle = "ascii"\nstill = true\n\n[agents.ann]\nkind = "codex"\n'


def test_each_source_outranks_the_next_and_is_named(monkeypatch):
    def fps(**options):
        settings = Settings(find_ville(), file, options)
        return settings["fps"], settings.source("fps")

    file = write_settings("")
    assert fps() == (10, "default")
    write_settings("fps = 5")
    assert fps() == (5, "settings.toml")
    write_ville("fps = 15")
    assert fps() == (15, "ville.toml")
    monkeypatch.setenv("TOMVILLE_FPS", "30")
    assert fps() == (30, "environment")
    assert fps(fps=5) == (5, "option")


def test_an_edit_applies_at_once_whatever_was_remembered_of_the_file():
    for name, more in (("A", ""), ("B", ""), ("C", "since = 2026-01-01"), ("A", "")):
        write_ville(f'name = "{name}"\n{more}')
        assert [data("status")["name"] for _ in range(2)] == [name, name]
    (find_ville().private / "parsed.json").write_text("{")
    assert data("status")["name"] == "A"


def test_every_default_is_valid_as_it_is_shown():
    for key, setting in SETTINGS.items():
        typed = setting.default if isinstance(setting.default, str) else shown(setting.default)
        assert checked(setting._replace(default=type(setting.default)()), typed) == setting.default, key


def test_a_variable_is_named_after_its_key_and_a_wrong_one_is_refused_by_name():
    assert data("config", "get", "team.open_messaging", env={"TOMVILLE_TEAM_OPEN_MESSAGING": "1"})["value"]
    assert "TOMVILLE_FPS must be one of" in refusal("config", "show", env={"TOMVILLE_FPS": "7"})["message"]


SAME = {
    "byte order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "no last newline": CLEAN.rstrip(),
    "indented, with comments": "# mine\n" + CLEAN.replace("\n", "  # note\n\t"),
    "quoted number": CLEAN.replace("15", '"15"'),
    "number with a point": CLEAN.replace("15", "15.0"),
    "quoted truth": CLEAN.replace("true", '"Yes"'),
    "capitals and spaces": CLEAN.replace('"ascii"', '" ASCII "'),
    "dotted keys": CLEAN.replace("[agents.ann]\n", "agents.ann."),
    "inline table": CLEAN.replace('[agents.ann]\nkind = "codex"', 'agents = { ann = { kind = "codex" } }'),
}


@pytest.mark.parametrize("write", [write_ville, write_settings])
def test_a_file_as_people_save_it_gives_the_clean_files_result(write):
    write(CLEAN)
    clean = tmv("config", "show")
    assert "Zoë's ville" in clean.out
    for form, text in SAME.items():
        write(text)
        assert tmv("config", "show") == clean, form


BROKEN = [
    (CLEAN.replace('"ascii"', "ascii"), "line 3, column 9): `style = ascii`"),
    (CLEAN.replace('"ascii"', "“ascii”"), "U+201C, a left double quotation mark"),
    (CLEAN.replace("= 15", "=\xa015"), "U+00A0, a no-break space"),
    (CLEAN.replace("\n", "\r"), "U+000D"),
    (f"```toml\n{CLEAN}```\n", "line 1"),
    (f"<<<<<<< HEAD\n{CLEAN}", "`<<<<<<< HEAD`"),
    ("fps = 5\n" + CLEAN, "line 3"),
    (CLEAN[:12], "end of document"),
    (CLEAN.encode("utf-16"), "Save it as UTF-8"),
    (CLEAN.encode("cp1252"), "Save it as UTF-8"),
    (CLEAN.replace("ascii", "ascii."), '`style` must be one of "emoji", "ascii", "blocks", not "ascii."'),
    (CLEAN.replace("15", "true"), "`fps` must be one of"),
    ("poll_seconds = nan", "`poll_seconds` must be a number from 0.1 to 60"),
    ("name = 2026-01-01", "`name` must be text"),
    ('[agents.ann]\nargs = "--flag"', "a list of strings"),
    ('[agents.ann]\nmodel = "--yolo"', "one word"),
    ('[[agents]]\nname = "ann"', "a table of its own"),
    ('[agents."Ann B"]', "`Ann B` cannot be an agent's name"),
    ("".join(f"[agents.a{number}]\n" for number in range(65)), "the limit is 64"),
    ("#" * (2**20 + 1), "1 MiB"),
    ("x = " + "[" * 100_000, "not valid TOML"),
]


@pytest.mark.parametrize("write", [write_ville, write_settings])
def test_a_broken_file_gives_its_name_and_the_cause_and_is_never_overwritten(write):
    write_ville()
    for text, cause in BROKEN:
        file = write(text)
        before = file.read_bytes()
        for line in (
            "status",
            "config set fps 5",
            "config set name A",
            "config unset fps",
            "new --yes --force",
        ):
            error = refusal(*line.split())
            assert error["code"] == "settings_broken", (line, cause)
            assert error["message"].startswith(str(file))
            assert cause in error["message"]
        assert file.read_bytes() == before


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda file: file.symlink_to("gone")], ids=range(3))
def test_something_else_in_the_files_place_is_told(make):
    file = write_ville()
    file.unlink()
    make(file)
    assert refusal("status")["message"].startswith(f"{file}: it is not a file")


@pytest.mark.parametrize("write", [write_ville, write_settings])
def test_help_doctor_and_hooks_work_beside_a_broken_file(sandbox, write):
    write_ville()
    file = write("fps = = 5")
    for line in ("--help", "task new --help", "--version", "schema", "config path"):
        assert tmv(*line.split()).code == 0, line
    doctor = tmv("doctor", "-v")
    assert (doctor.code, f"{file}: not valid TOML" in doctor.out) == (1, True)
    payload = json.dumps(captures.payload("claude", "PermissionRequest.Bash", cwd=str(sandbox.project)))
    assert sandbox.tmv("hook", "claude", stdin=payload, env={"TOMVILLE_AGENT": "ann"}).stdout == ""


def test_a_key_that_is_misspelt_or_under_the_wrong_table_is_told_and_stops_nothing():
    write_ville(f'stlye = "ascii"\n[pets.Ann]\nsprite = "fox"\n{TEAM}fps = 15\n')
    shown = tmv("config", "show")
    assert shown.code == 0
    assert "stlye, pets.Ann.sprite, agents.bob.fps" in shown.err


def test_the_files_of_tomville_0_2_work_unchanged():
    files = {
        write_settings: 'fps = 30\nstyle = "ascii"\nlayout = "auto"\npoll_seconds = 3\nstart_timeout = 90\n'
        '[board]\ncheck_seconds = 15\n[team]\nlead = "claude"\n'
        '[pets.dev]\nsprite = "dog"\ncolor = "#aabbcc"\n',
        write_ville: 'name = "Shop ville"\nstyle = "emoji"\n[team]\nshape = "lead"\nlead = "chief"\n'
        '[board]\nsource = "tasks-md"\ncheck_seconds = 60.0\nwatch = false\n[pets.dev]\nsprite = "sheep"\n'
        '[agents.dev]\nkind = "codex"\nmodel = ""\nplace = "worktree"\n'
        '[agents.chief]\nkind = "claude"\nmodel = ""\nplace = "here"\n'
        '[agents.clerk]\nkind = "claude"\nmodel = "haiku"\nplace = "tab"\nrole = "secretary"\n',
    }
    written = {write(text): text for write, text in files.items()}
    status = data("status")
    assert [(agent["name"], agent["kind"], agent["role"]) for agent in status["agents"]] == [
        ("dev", "codex", "worker"),
        ("chief", "claude", "lead"),
        ("clerk", "claude", "secretary"),
    ]
    dev = status["agents"][0]
    assert (status["name"], dev["sprite"], dev["color"]) == ("Shop ville", "sheep", "#aabbcc")
    assert [data("config", "get", key)["value"] for key in ("fps", "style", "poll_seconds")] == [
        30,
        "emoji",
        3,
    ]
    assert {file: file.read_text() for file in written} == written
