import re
import sys
import unicodedata
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tomville.base import locks
from tomville.base.files import read_record, write_atomically
from tomville.base.names import is_name
from tomville.base.text import clean, one_line

seeded = settings(derandomize=True, database=None, deadline=None)


@seeded
@given(st.text(st.characters(exclude_categories=())))
def test_cleaned_text_can_be_stored_and_drives_no_terminal(text):
    cleaned = clean(text)
    assert {each for each in cleaned if unicodedata.category(each) in ("Cc", "Cs")} <= {"\n", "\t"}
    assert clean(cleaned) == cleaned
    assert len(one_line(text, 10).splitlines()) <= 1
    assert len(one_line(text, 10)) <= 10


def test_cleaning_keeps_what_people_write():
    assert clean("Zoë 👨‍💻\tשלום\r\nnext\rlast") == "Zoë 👨‍💻\tשלום\nnext\nlast"
    assert clean("\x1b[31mred\x9b \u202egpj.exe") == "[31mred gpj.exe"


@seeded
@given(st.text("az09_-Aé. \n", max_size=4) | st.text("a", min_size=31, max_size=34))
def test_a_name_is_what_the_rule_says(text):
    assert is_name(text) == bool(re.fullmatch("[a-z][a-z0-9_-]{0,31}", text))


def test_a_write_follows_a_link_and_keeps_the_permissions():
    real, link = Path("real"), Path("link")
    real.touch()
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o640)


def test_a_write_that_fails_leaves_the_old_content_and_no_draft():
    Path("file").write_bytes(b"old")
    with mock.patch("os.fsync", side_effect=OSError("disk full")), pytest.raises(OSError, match="disk full"):
        write_atomically(Path("file"), b"new")
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"file": b"old"}


@pytest.mark.parametrize("content", [b"", b"[1]", b"{", b"\xff"])
def test_a_damaged_record_is_empty(content):
    Path("record").write_bytes(content)
    assert read_record(Path("record")) == {}


def test_a_lock_has_one_holder_and_is_free_once_that_is_killed(sandbox):
    script = (
        "from pathlib import Path; from tomville.base import locks;"
        "held = locks.acquire(Path('a.lock')); print(flush=True); input()"
    )
    holder = sandbox.spawn(sys.executable, "-c", script)
    holder.stdout.readline()
    assert locks.is_held(Path("a.lock"))
    assert locks.acquire(Path("a.lock")) is None
    holder.kill()
    holder.wait()
    assert not locks.is_held(Path("a.lock"))


def test_a_link_planted_as_a_lock_makes_no_file_elsewhere():
    Path("a.lock").symlink_to("elsewhere")
    with pytest.raises(OSError, match=r"a\.lock"):
        locks.acquire(Path("a.lock"))
    assert not Path("elsewhere").exists()
