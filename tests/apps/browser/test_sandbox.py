"""An agent in the real Codex's sandbox."""

from tests.apps.browser.site import Caller


def test_a_sandboxed_agent_is_told_what_to_do_and_can_ask_for_help(sandbox, ville, real_agents):
    # As for a real user, the home folder is not among what it may write.
    closed = ("sandbox_workspace_write.exclude_slash_tmp=true", 'sandbox_mode="workspace-write"')
    codex = ("codex", "sandbox", *(word for setting in closed for word in ("-c", setting)), "--")

    def bob(*args):
        return sandbox.run(*codex, "tmv", "browser", *args, env={"TOMVILLE_AGENT": "bob"}, check=False)

    Caller(sandbox)("patterns", "save", "look", "snapshot")
    for command in (("navigate", "about:blank"), ("patterns", "save", "mine", "snapshot")):
        assert "escalated permissions" in bob(*command).stderr
    assert bob("patterns", "list").stdout.split() == ["look"]
    assert "is in Needs you" in bob("request-help", "Please log in").stdout
    assert ville.needs() == [("help", "bob")]
