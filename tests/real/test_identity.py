"""What the real CLIs pass on to their model."""

import pytest

from tests.support.real_team import trusted_ville


@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_an_agent_has_its_soul_and_brief_at_start_and_after_clear_and_compaction(sandbox, real_agents, cli):
    ville = trusted_ville(sandbox, real_agents, f"solo={cli}")
    sandbox.tmv("create", "solo", "--title", "Walrus Keeper", "--apps", "tasks", "--text", "Mind the tusks.")
    sandbox.tmv("calendar", "create", "solo", "Secret meeting", "2099-03-02T09:00:00Z")
    sandbox.tmv("task", "new", "Feed at start", "--agent", "solo")
    pane = ville.up("--no-office")["solo"]["pane_id"]
    if cli == "codex":
        real_agents.trust_codex_hooks(pane)

    def check_context(title):
        ville.wait_until_settled("solo")
        request = real_agents.model.requests_from("solo")[-1]
        context = "\n".join([request.system_text, *request.user_texts])
        for part in ("Mind the tusks.", "Tomville team rules", "human:default", f"T1 todo {title}"):
            assert part in context
        for part in ("tmv calendar", "Secret meeting", "tmv doc"):
            assert part not in context

    check_context("Feed at start")
    for command in ("/clear", "/compact"):
        sandbox.tmv("task", "edit", "T1", "--title", f"Feed after {command}")
        real_agents.submit(pane, command)
        sandbox.wait_for(
            lambda: sandbox.screen(pane),
            what=command,
            until=lambda shown, typed=command: f"› {typed}" not in shown,
        )
        ville.send("solo", f"what now, after {command}", "--wait", "--timeout", "90000")
        check_context(f"Feed after {command}")
