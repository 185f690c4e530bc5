"""The team rules go between markers, and whatever else the files hold stays byte for byte."""

import pytest

from tomville.apps.team import rule_files
from tomville.base.errors import Problem
from tomville.base.paths import Ville

START, END = b"<!-- tomville:start -->", b"<!-- tomville:end -->"
BLOCK = START + b"\nBe kind.\n" + END


@pytest.fixture
def ville(sandbox):
    return Ville(sandbox.project)


def put(ville, rules="Be kind.\n"):
    rule_files.write(ville, rule_files.with_rules(ville, rules))


def take(ville):
    rule_files.write(ville, rule_files.without_rules(ville))


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        (b"# Mine\n", b"# Mine\n\n" + BLOCK + b"\n"),
        (b"# Mine\r\n", b"# Mine\r\n\r\n" + BLOCK.replace(b"\n", b"\r\n") + b"\r\n"),
        (b"\xef\xbb\xbf# Mine\n", b"\xef\xbb\xbf# Mine\n\n" + BLOCK + b"\n"),
        (b"caf\xe9\n", b"caf\xe9\n\n" + BLOCK + b"\n"),
        (b"See `%b` to `%b`.\n" % (START, END), b"See `%b` to `%b`.\n\n%b\n" % (START, END, BLOCK)),
    ],
    ids=["plain", "crlf", "bom", "latin-1", "markers in a sentence"],
)
def test_rules_are_added_once_and_removed_without_a_trace(ville, own, expected):
    file = ville.root / "AGENTS.md"
    file.write_bytes(own)
    put(ville)
    assert file.read_bytes() == expected
    assert rule_files.with_rules(ville, "Be kind.\n") == {}
    take(ville)
    assert file.read_bytes() == own


def test_a_last_line_with_no_line_end_is_not_joined_to_the_marker(ville):
    (ville.root / "AGENTS.md").write_bytes(b"# Mine")
    put(ville)
    assert (ville.root / "AGENTS.md").read_bytes() == b"# Mine\n\n" + BLOCK + b"\n"


@pytest.mark.parametrize("before", [b"", b"\xef\xbb\xbf", b"# Top\n\n  ", b"# Top\r"])
def test_old_rules_are_replaced_where_they_stand(ville, before):
    file = ville.root / "AGENTS.md"
    file.write_bytes(before + START + b"  \nRules of Tomville 0.2\n" + END + b" \n\n# Below\n")
    put(ville)
    assert file.read_bytes() == before + BLOCK + b" \n\n# Below\n"


def test_a_claude_md_of_ours_imports_agents_md_and_goes_with_the_rules(ville):
    put(ville)
    put(ville, "Be brief.\n")
    assert (ville.root / "CLAUDE.md").read_bytes() == START + b"\n@AGENTS.md\n\nBe brief.\n" + END + b"\n"
    take(ville)
    assert list(ville.root.iterdir()) == []


def test_the_users_own_claude_md_gains_no_import(ville):
    (ville.root / "CLAUDE.md").write_text("# Mine\n")
    put(ville)
    assert "@AGENTS.md" not in (ville.root / "CLAUDE.md").read_text()


def test_a_link_between_the_two_files_stays_a_link(ville):
    (ville.root / "CLAUDE.md").symlink_to("AGENTS.md")
    put(ville)
    assert (ville.root / "CLAUDE.md").is_symlink()
    assert (ville.root / "AGENTS.md").read_bytes() == BLOCK + b"\n"
    take(ville)
    assert (ville.root / "CLAUDE.md").read_bytes() == b""


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (START + b"\nMy own text\n", "one line"),
        (END + b"\nMy own text\n" + START + b"\n", "one line"),
        (BLOCK + b"\nMy own text\n" + BLOCK, "one line"),
        ("# Mine\n".encode("utf-16"), "UTF-8"),
        ("# Mine\n".encode("utf-16-le"), "UTF-8"),
    ],
)
def test_a_file_that_is_ambiguous_is_refused_by_name(ville, content, cause):
    (ville.root / "CLAUDE.md").write_bytes(content)
    for change in (put, take):
        with pytest.raises(Problem, match=rf"CLAUDE\.md.*{cause}"):
            change(ville)
    assert {path.name: path.read_bytes() for path in ville.root.iterdir()} == {"CLAUDE.md": content}


def test_a_link_out_of_the_project_is_not_followed(sandbox, ville):
    (ville.root / "AGENTS.md").symlink_to(sandbox.home / ".profile")
    with pytest.raises(Problem, match="outside the project"):
        put(ville)
    assert not (sandbox.home / ".profile").exists()
