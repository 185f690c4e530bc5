"""The real Claude Code, and the real Codex in a sandboxed worktree, share a note."""

from tests.support.real_team import trusted_ville
from tests.support.script import say, shell


def test_both_edit_one_version_of_a_note_unasked_and_neither_gains_powers(sandbox, real_agents):
    ville = trusted_ville(sandbox, real_agents, "boss=claude", "dev=codex:worktree")
    real_agents.trust_codex_hooks(ville.up("--no-office")["dev"]["pane_id"])
    ville.wait_until_settled("boss", "dev")
    base = sandbox.json("doc", "new", "notes/plan.md", "--title", "Plan")["version"]
    edit = f"tmv doc edit notes/plan.md --base {base} --section"
    overreach = shell("tmv doc new .claude/commands/go.md --title Go")
    steps = {
        "boss": [shell(rf"printf '## Summary\nFrom boss\n' | {edit} Summary")],
        "dev": [shell(f'{edit} Notes --append --text "From dev"'), shell("tmv doc new own.md --title Own")],
    }
    for name, own in steps.items():
        real_agents.model.on("write it down", *own, overreach, say("Written."), agent=name)
        ville.send(name, "write it down")
    for name in steps:
        real_agents.model.wait_for_text("writes it only for the owner", name, timeout=90)

    text = sandbox.json("doc", "read", "notes/plan.md")["text"]
    assert text == "# Plan\n\n## Summary\nFrom boss\n\n## Notes\nFrom dev\n"
    changes = {(each["by"], each["path"], each["worktree"]) for each in ville.events("doc.changed")[1:]}
    assert changes == {("boss", "notes/plan.md", ""), ("dev", "notes/plan.md", ""), ("dev", "own.md", "dev")}
    assert not (sandbox.project / "own.md").exists()
    assert len((ville.folder / "doc-log.jsonl").read_text().splitlines()) == 4
    assert sandbox.json("request", "list", "--all") == []
