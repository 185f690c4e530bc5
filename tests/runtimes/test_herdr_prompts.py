"""Finding `herdr agent prompt` in the shell commands that agents write."""

import re
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tomville.runtimes.herdr_prompts import prompts_in


@pytest.mark.parametrize(
    "script",
    [
        'herdr agent prompt ann "Fix it"',
        "herdr agent prompt 'ann' Fix\\ it",
        "herdr agent prompt ann 'Fix it' --wait --until done --timeout 60000",
        "herdr --session work agent prompt --timeout=5 ann -- 'Fix it'",
        "/opt/bin/herdr agent prompt ann 'Fix it' >/dev/null 2>&1",
        "herdr agent prompt ann 2> errors.txt 'Fix it' | jq .",
        '"$HERDR_BIN_PATH" agent prompt ann "Fix it"',
        "cd src && FOO=1 timeout -k 1 30 env -u BAR herdr agent prompt ann 'Fix it' || true",
        "set -e\n# it's ann's turn\ngit status  # first\nherdr agent prompt ann 'Fix it'\necho sent",
        "herdr agent prompt \\\n  ann \\\n  'Fix it'",
        "if true; then herdr agent prompt ann 'Fix it'; fi",
        "(cd src; herdr agent prompt ann 'Fix it')&",
        "reply=$(herdr agent prompt ann 'Fix it' --wait)",
        'reply="$(herdr agent prompt ann "Fix it" --wait)"',
        "bash -lc \"herdr agent prompt ann 'Fix it'\"",
        "cat > notes.md <<'EOF'\nit's herdr agent prompt bob no\nEOF\nherdr agent prompt ann 'Fix it'",
        "cat <<-END && herdr agent prompt ann 'Fix it'\n\therdr agent prompt bob no\n\tEND",
        "cat <<EOF\nEOF\nherdr agent prompt ann 'Fix it'\ncat <<EOF\nx\nEOF",
        pytest.param(f"cat <<EOF\n{'x' * 100_000}\nEOF\nherdr agent prompt ann 'Fix it'", id="long document"),
        "echo $((1 << 2)) ${#list}\nherdr agent prompt ann 'Fix it'",
        "jq . <<< word\nherdr agent prompt ann 'Fix it'",
        "herdr agent prompt ann 'Fix it'\r\necho 'never closed",
    ],
)
def test_a_prompt_is_found_however_it_is_written(script):
    assert list(prompts_in(script)) == [("ann", "Fix it")]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ('"say \\"hi\\"; then #12 && $HOME"', 'say "hi"; then #12 && $HOME'),
        ("'one\ntwo 日本語'", "one\ntwo 日本語"),
        ("'it'\\''s'", "it's"),
        ('"$(cat <<\'EOF\'\nIt\'s "odd"\n\nreally\nEOF\n)"', 'It\'s "odd"\n\nreally'),
        ("'--not an option'", "--not an option"),
        (r'"run \`make\`, for \$5\n"', r"run `make`, for $5\n"),
        (r"$'one\ntwo\'s'", "one\ntwo's"),
        ("'use cat <<EOF here'", "use cat <<EOF here"),
        ("issue#12", "issue#12"),
        ("';'", ";"),
        ("2 >/dev/null", "2"),
    ],
)
def test_its_text_is_unquoted_and_never_expanded(written, text):
    assert list(prompts_in(f"herdr agent prompt w1:p2 {written} --wait")) == [("w1:p2", text)]


def test_each_prompt_of_a_script_is_found():
    script = "herdr agent prompt ann one; herdr agent prompt bob two\nherdr agent prompt ann three"

    assert list(prompts_in(script)) == [("ann", "one"), ("bob", "two"), ("ann", "three")]


@pytest.mark.parametrize(
    "script",
    [
        "echo herdr agent prompt ann hi",
        "git commit -m 'Use\nherdr agent prompt ann hi\n'",
        "# herdr agent prompt ann hi",
        "cat <<EOF\nherdr agent prompt ann hi",
        "herdr agent prompt --help",
        "herdr agent prompt ann",
        "herdr agent prompt ann 'never closed",
        "herdr agent read ann prompt",
        "command -v herdr agent prompt ann hi",
        "sh script.sh -c 'herdr agent prompt ann hi'",
        pytest.param("<<a " * 200_000, id="many documents"),
        pytest.param('x="$(' * 200_000, id="many captures"),
        pytest.param("herdr agent prompt ann '" + "x" * 5_000_000, id="endless text"),
    ],
)
def test_what_sends_no_prompt_is_passed_over(script):
    assert list(prompts_in(script)) == []


PIECES = [*"a1 \n\t'\"\\$`#;&|<>()=é", "<<END", "END", '="$(', ')"']
QUOTINGS = [
    shlex.quote,
    lambda text: '"' + re.sub(r'["\\$`]', r"\\\g<0>", text) + '"',
    lambda text: "$'" + re.sub(r"['\\]", r"\\\g<0>", text).replace("\n", r"\n") + "'",
    lambda text: "".join("'\n'" if letter == "\n" else f"\\{letter}" for letter in text),
    lambda text: f"\"$(cat <<'EOF'\n{text}\nEOF\n)\"",
]
SETTINGS = ["%s", "cd x && %s 2>&1 | tail", 'r="$(%s)"', "cat <<X\nit's\nX\n%s # it's", "(%s)&"]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), min_size=1), st.sampled_from(QUOTINGS), st.sampled_from(SETTINGS))
def test_any_text_comes_back_from_any_quoting(pieces, quoted, setting):
    text = "".join(pieces).rstrip("\n") or "a"
    script = setting % f"herdr agent prompt ann {quoted(text)}"
    assert list(prompts_in(script)) == list(prompts_in(f"sh -c {shlex.quote(script)}")) == [("ann", text)]
