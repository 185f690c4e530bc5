import pytest

DIFF = "--- a/one.py\t2024-01-01\n+++ b/one.py\t2024-01-02\n@@ -1 +1 @@\n-a\n+b\n"
BLOCK = f"`one.py`\n```diff\n{DIFF}```"


@pytest.fixture(autouse=True)
def enabled(ville, sandbox):
    sandbox.tmv("config", "set", "telegram.enabled", "true")


def test_only_the_agents_in_from_may_reply(ville, sandbox):
    assert sandbox.json("reply", "Done", "--as", "boss")["via"] == "reply"
    refused = sandbox.tmv("reply", "Me too", "--as", "ann", check=False)
    assert "Only those in `telegram.from` (secretary, lead)" in refused.stderr

    # An agent can edit ville.toml, but cannot confirm it.
    ville.settings_file.write_text(ville.settings_file.read_text() + 'from = ["ann"]\n')
    assert sandbox.tmv("reply", "Me too", "--as", "ann", check=False).returncode == 1
    sandbox.tmv("config", "confirm", "--yes")
    sandbox.tmv("reply", "Me too", "--as", "ann")

    sandbox.tmv("config", "set", "telegram.enabled", "false")
    assert "tmv send human:default" in sandbox.tmv("reply", "Hello", "--as", "ann", check=False).stderr
    assert [event["from"] for event in ville.events("message.sent")] == ["boss", "ann"]


def test_a_caller_that_nobody_knows_is_no_worker(sandbox):
    sandbox.tmv("config", "set", "telegram.from", '["worker"]')
    sandbox.tmv("reply", "Hello", "--as", "ann")

    refused = sandbox.tmv("reply", "Hello", env={"CLAUDECODE": "1"}, check=False)

    assert "and this is ?" in refused.stderr


def test_a_diff_is_read_by_the_caller_however_it_was_saved(sandbox):
    sandbox.install("gh", f'[ "$*" = "pr diff 12 --color never" ] && printf -- "{DIFF}"')
    coloured = DIFF.replace("+b\n", "\x1b[32m+b\x1b[m\n")
    (sandbox.project / "fix.diff").write_text(coloured, "utf-8-sig", newline="\r\n")

    assert sandbox.json("reply", "See", "--diff", "#12", "--as", "boss")["text"] == f"See\n\n{BLOCK}"
    assert sandbox.json("reply", "--diff-file", "fix.diff", "--as", "boss")["text"] == BLOCK


def test_bad_input_is_refused_and_sends_nothing(ville, sandbox):
    sandbox.install("gh", "echo no pull request 12 >&2; exit 1")
    (sandbox.project / "notes.txt").write_text("No diff here\n")
    (sandbox.project / "huge.diff").write_text(DIFF + "+line\n" * 50_000)
    for arguments, cause in {
        (): "empty",
        ("--diff-file", "notes.txt"): "notes.txt holds no unified diff",
        ("--diff-file", "missing.diff"): "missing.diff: No such file",
        ("--diff-file", "huge.diff"): "256 KiB",
        ("--diff=--web",): "a pull request's number",
        ("--diff", "12"): "gh failed: no pull request 12",
    }.items():
        assert cause in sandbox.tmv("reply", *arguments, "--as", "boss", check=False).stderr
    assert ville.events("message.sent") == []
