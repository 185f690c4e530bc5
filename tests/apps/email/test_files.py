"""The files that people type: accounts, `.env` and drafts."""

from pathlib import Path

import pytest

from tests.apps.email.helpers import write_account, write_accounts
from tests.cli.running import data, refusal, tmv, write_ville
from tests.support.mail_servers import PASSWORD
from tomville.apps.email.accounts import server_of

ACCOUNT = {"address": "me@example.com", "smtp": "localhost"}
ENV = Path(".tomville/.env")
DRAFT = "---\nto: ann@example.com, bo@example.com\nsubject: Re: #12 [ready]\n---\n\nHello,\n\n  **you**\n"


@pytest.mark.parametrize(
    ("protocol", "typed", "security", "meant"),
    [
        ("imap", "Mail.example.com", "", ("mail.example.com", 993, "tls")),
        ("imap", "mail.example.com:143", "", ("mail.example.com", 143, "starttls")),
        ("smtp", "mail.example.com", "", ("mail.example.com", 587, "starttls")),
        ("smtp", "mail.example.com:465", "", ("mail.example.com", 465, "tls")),
        ("smtp", "mail.example.com", "TLS", ("mail.example.com", 465, "tls")),
        ("smtp", "[::1]:25", "none", ("::1", 25, "none")),
    ],
)
def test_the_port_and_the_security_imply_each_other(protocol, typed, security, meant):
    assert server_of(protocol, typed, security) == meant


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"smtp": "localhost.example.com", "smtp_security": "none"}, "in plain text"),
        ({"imap": "192.0.2.1", "imap_security": "none"}, "in plain text"),
        ({"smtp": "localhost:70000"}, "HOST:PORT"),
        ({"pasword": "hunter2"}, "Did you mean `password`?"),
        ({"password": 123456}, "in quotes"),
        ({"address": ""}, "needs one `address`"),
    ],
)
def test_a_wrong_account_is_refused_with_its_cause(keys, cause):
    write_account(ACCOUNT | keys)
    message = refusal("email", "accounts")["message"]
    assert ("email.toml" in message, cause in message, "hunter2" in message) == (True, True, False)


def test_a_broken_line_is_named_but_not_quoted():
    write_ville()
    write_accounts("[accounts.work]\npassword = hunter2\n")
    said = tmv("email", "accounts", "-v").err + tmv("doctor").out
    assert (said.count("line 2 is not valid TOML"), "hunter2" in said) == (2, False)


def test_the_example_file_is_private_and_is_an_account_once_its_marks_are_gone():
    file = Path(data("email", "config", "init")["file"])
    assert (data("email", "accounts"), file.stat().st_mode & 0o777) == ([], 0o600)
    lines = [line[2:] for line in file.read_text().splitlines() if " = " in line or "[" in line]
    file.write_text("\n".join(lines))
    assert data("email", "config", "init")["created"] is False
    assert [each["smtp"] for each in data("email", "accounts")] == ["smtp.example.com:587"]


def test_a_group_inside_a_command_has_its_own_help_and_schema():
    assert "tmv email draft send ID" in tmv("email", "draft", "--help").out
    assert "needs one of: new, list" in refusal("email", "draft", exit_code=2)["message"]
    assert "Did you mean `email draft send`" in refusal("email", "draft", "sned", exit_code=2)["message"]
    assert data("email", "draft", "schema", "new") == data("schema", "email draft new")
    assert len(data("email", "draft", "schema")["actions"]) == 6


def test_a_password_command_gives_its_first_line_and_is_never_quoted(servers):
    (Path.home() / "secret").write_text(f"{PASSWORD}\nuser: me\n")
    write_account(servers.account(password=None, password_command="cat secret"))
    data("email", "doctor")
    write_account(servers.account(password=None, password_command="cat secret; cat secret >&2; exit 3"))
    ran = tmv("email", "doctor")
    assert ("exited with code 3" in ran.out, "w0rd" in ran.out + ran.err) == (True, False)


def test_an_env_file_gives_the_password_unless_git_tracks_it(servers, sandbox):
    sandbox.init_git()
    write_account(servers.account(password=None))
    assert "EMAIL_PASSWORD_WORK" in refusal("email", "inbox")["message"]
    ENV.write_bytes(f"\ufeffexport EMAIL_PASSWORD_WORK = '{PASSWORD}'\r\n".encode())
    assert data("email", "inbox") == []
    sandbox.git("add", "--force", ENV)
    assert refusal("email", "inbox")["code"] == "env_tracked"
    assert "is tracked by git" in tmv("doctor").out
    ENV.rename("committed")
    sandbox.git("rm", "--cached", ENV)
    ENV.symlink_to("../committed")
    assert refusal("email", "inbox")["code"] == "env_linked"


@pytest.mark.parametrize(
    "typed",
    [
        DRAFT,
        "\ufeff\n" + DRAFT.replace("\n", "\r\n"),
        DRAFT.replace("to: ann@example.com, ", "To:\n  - Ann <ann@example.com>\n  - "),
        DRAFT.replace("ann@example.com, bo@example.com", "['ann@example.com', \"bo@example.com\"]"),
        DRAFT.replace(", bo", "; bo").replace("Re: #12 [ready]", '"Re: #12 [ready]"'),
    ],
)
def test_a_draft_is_read_from_a_file_as_people_type_it(typed):
    write_ville()
    Path("mail.md").write_bytes(typed.encode())
    data("email", "draft", "new", "--file", "mail.md")
    (draft,) = data("email", "draft", "list")
    assert draft["to"] == ["ann@example.com", "bo@example.com"]
    assert (draft["subject"], draft["body"], draft["state"]) == (
        "Re: #12 [ready]",
        "Hello,\n\n  **you**",
        "draft",
    )
    assert data("status")["needs_you"] == []


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (DRAFT.replace("to:", "bcc:").encode(), "none of the headers"),
        (DRAFT.replace("subject:", "to:").encode(), "`to` twice"),
        (DRAFT.replace("---\n", "").encode(), "need a line `---`"),
        (DRAFT.encode("utf-16"), "not UTF-8"),
        (b"x" * 300_000, "over the limit"),
    ],
    ids=range(5),
)
def test_a_draft_that_cannot_be_read_is_refused_with_its_cause(typed, cause):
    write_ville()
    Path("mail.md").write_bytes(typed)
    assert cause in refusal("email", "draft", "new", "--file", "mail.md")["message"]
