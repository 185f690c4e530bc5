import random
import signal
import sys
from pathlib import Path
from unittest import mock

import pytest

from tests.cli.running import data, tmv
from tomville.apps.docs import disk, history, lines
from tomville.apps.docs.differences import applied, hunks
from tomville.apps.docs.merging import merge
from tomville.base.errors import Problem

# Runs a command line, and is killed just before or just after it replaces the doc.
KILLED = """
import os, signal, sys
from tomville.cli import main
replace = os.replace
def replace_and_die(*arguments, **options):
    if sys.argv[1] == "after":
        replace(*arguments, **options)
    os.kill(os.getpid(), signal.SIGKILL)
os.replace = replace_and_die
main.run(sys.argv[2:])
"""


def race(sandbox, doc, edits):
    """Each edit is a section and its new text. They wait on stdin, so that they start together."""
    command = ("tmv", "doc", "edit", doc.path, "--base", doc.version(), "--section")
    processes = [sandbox.spawn(*command, section) for section, _ in edits]
    for process, (_, text) in zip(processes, edits, strict=True):
        process.stdin.write(text)
    for process in processes:
        process.stdin.close()
    return [process.wait(120) for process in processes]


def test_sixteen_processes_all_land_in_different_sections_and_one_wins_the_same_line(sandbox, plan):
    plan.save("".join(f"## S{number}\ntodo\n" for number in range(16)))
    edits = [(f"S{number}", f"## S{number}\ndone {number}\n") for number in range(16)]
    assert race(sandbox, plan, edits) == [0] * 16
    assert plan.text == "".join(text for _, text in edits)
    log = data("doc", "log", plan.path, "-n", "0")
    assert [each["before"] for each in log[1:]] == [each["after"] for each in log[:-1]]
    assert len(log) == len(Path(".tomville/doc-log.jsonl").read_text().splitlines()) == 17

    codes = race(sandbox, plan, [("S0", f"## S0\nwinner {number}\n") for number in range(16)])
    assert sorted(codes) == [0] + [3] * 15
    assert plan.text.startswith(f"## S0\nwinner {codes.index(0)}\n## S1\n")


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_kill_in_mid_write_leaves_the_old_file_or_the_new_and_a_log_to_match(sandbox, plan, when):
    base, text = plan.version(), plan.text
    theirs = plan.save(text.replace("two", "theirs")).text
    plan.version()
    edit = ("doc", "edit", plan.path, "--base", base, "--merge", "--as", "ann")
    killed = sandbox.run(
        sys.executable, "-c", KILLED, when, *edit, stdin=text.replace("two", "ours"), check=False
    )
    assert killed.returncode == -signal.SIGKILL
    landed = when == "after"
    marked = text.replace("two", "<<<<<<< ours\nours\n=======\ntheirs\n>>>>>>> theirs")
    assert plan.text == (marked if landed else theirs)
    assert data("doc", "read", plan.path)["conflicted"] is landed
    assert plan.log() == [("test", "seen"), ("test (editor)", "edit"), *[("ann", "edit")] * landed]
    assert list(Path("notes").iterdir()) == [Path(plan.path)]


def test_an_edit_that_reached_the_file_succeeds_although_the_disk_then_fills(plan):
    base, text = plan.version(), plan.text
    with mock.patch.object(history, "record", side_effect=Problem("store_unwritable", "The disk is full.")):
        data("doc", "edit", plan.path, "--base", base, "--as", "ann", stdin=text.replace("two", "ours"))
    assert "ours" in data("doc", "read", plan.path)["text"]
    assert plan.log() == [("test", "seen"), ("ann", "edit")]


def test_an_editors_save_in_the_middle_of_a_write_is_merged(plan):
    base, text, replace = plan.version(), plan.text, disk.replace

    def save_then_replace(*arguments):
        plan.save(text.replace("one", "by hand"))
        return replace(*arguments)

    with mock.patch.object(disk, "replace", save_then_replace):
        plan.edit(text.replace("two", "by ann"), base=base)
    assert plan.text == text.replace("one\ntwo", "by hand\nby ann")
    assert plan.log()[1:] == [("test (editor)", "edit"), ("ann", "edit")]


@pytest.mark.parametrize("seed", range(3))
def test_no_accepted_edit_is_lost_and_only_a_shared_line_is_refused(plan, seed):
    """Writers with stale versions add, change and delete items, and an editor saves in between."""
    dice = random.Random(seed)
    plan.save("".join(f"## S{n}\n- first {n}\n- second {n}\n\n" for n in range(3)))
    read = [(plan.version(), plan.text)]
    expected = {line for line in plan.text.splitlines() if line.startswith("- ")}
    outcomes = set()
    for step in range(60):
        move = dice.choice(["append", "insert", "change", "change", "delete", "editor"])
        base, text = read[-1] if move == "editor" else dice.choice(read[-6:])
        item, before = f"- item {step}", plan.text
        old = dice.choice([line for line in text.splitlines() if line.startswith("- ")])
        new = {"insert": f"{old}\n{item}\n", "delete": ""}.get(move, f"{item}\n")
        code = 0
        if move == "editor":
            plan.save(text.replace(f"{old}\n", new))
        elif move == "append":
            code = plan.edit(item, "--append", "--section", f"S{step % 3}", base=base, run=tmv).code
        else:
            code = plan.edit(text.replace(f"{old}\n", new), base=base, run=tmv).code
        outcomes.add(code)
        if code:
            assert (code, plan.text) == (3, before)
            assert old not in expected
            continue
        assert move != "change" or old in expected
        expected -= {old} if move in ("change", "delete", "editor") else set()
        expected |= set() if move == "delete" else {item}
        assert sorted(line for line in plan.text.splitlines() if line.startswith("- ")) == sorted(expected)
        read.append((plan.version(), plan.text))
    assert outcomes == {0, 3}


def test_sections_from_one_template_are_not_confused():
    body = [f"- [ ] step {number}" for number in range(8)]
    base = [line for number in range(9) for line in (f"## S{number}", *body)]
    ticked = [*range(1, len(base), 9), *range(8, len(base), 18)]
    ours, theirs, both = (
        [f"done {at}" if at in places else line for at, line in enumerate(base)]
        for places in ([40], ticked, [40, *ticked])
    )
    assert merge(base, ours, theirs) == (both, [], 0)


def test_a_clean_merge_has_every_line_that_either_side_added_and_markers_hold_both_sides():
    dice = random.Random(1)

    def edited(base, side):
        new = list(base)
        for number in range(dice.randint(0, 3)):
            at = dice.randint(0, len(new))
            new[at : at + dice.randint(0, 2)] = dice.sample(
                [f"{side} {number}", "", "# Same"], dice.randint(0, 2)
            )
        return new

    for _ in range(2000):
        base = [dice.choice(["", "# Same", "same", f"old {at}"]) for at in range(dice.randint(0, 10))]
        ours, theirs = edited(base, "ours"), edited(base, "theirs")
        merged = merge(base, ours, theirs)
        for side, text in (("ours", ours), ("theirs", theirs)):
            own = [line for line in text if line.startswith(side)]
            assert [line for line in merged.lines if line.startswith(side)] == own
        for line in (line for line in base if line.startswith("old")):
            is_kept = line in ours and line in theirs
            assert (line in merged.lines) == is_kept or (merged.clashes and not is_kept)
        assert merge(base, theirs, ours).conflicts == merged.conflicts
        assert merge(base, base, theirs) == (theirs, [], 0)


def test_any_text_is_rewritten_to_say_exactly_the_new_lines():
    dice = random.Random(1)
    pieces = ["a", "b", "c", "\n", "\n", "\r\n", "\r", "\u2028", "\x0c"]
    for _ in range(3000):
        old, new = ("".join(dice.choices(pieces, k=dice.randint(0, 12))) for _ in range(2))
        old_lines, new_lines = lines.split(old), lines.split(new)
        assert applied(old_lines, hunks(old_lines, new_lines)) == new_lines
        assert lines.split(lines.rewritten(old, new_lines)) == new_lines, (old, new)
        assert lines.rewritten(old, old_lines) == old
        assert merge(old_lines, new_lines, new_lines).lines == new_lines
