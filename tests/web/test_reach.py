"""No call runs a program, or reads or writes a file, of its caller's choosing."""

import os
from pathlib import Path

from tests.actions.test_every_action import smallest_call
from tests.cli.running import data
from tomville.actions import registry
from tomville.web import limits
from tomville.web.operations import operations

SECRET = "the-vault-code"


def call(api, operation, values):
    return (api.get if operation.method == "GET" else api.post)(
        operation.path.removeprefix("/api/v1/"), **values
    )


def test_the_routes_and_their_parameters_are_those_that_were_chosen():
    """A new parameter of a remote action is offered at once and for ever, unless it is marked `LOCAL`."""
    offered = [
        " ".join([each.path, each.method, *["(private)"] * each.action.private, *sorted(each.params)])
        for each in operations()
    ]
    assert sorted(offered) == Path(__file__).with_name("routes.txt").read_text().splitlines()


def test_a_local_parameter_is_refused(api):
    local = [
        (each, param)
        for each in operations()
        for param in registry.find(each.action.name).params
        if param.is_local
    ]
    assert {(each.action.name, param.name) for each, param in local} >= {("avatar", "out"), ("log", "follow")}
    for operation, param in local:
        answer = call(api, operation, {param.name: True if param.kind is bool else "1"})
        assert f"has no `{param.name}`" in answer.json["error"]["message"]


def test_no_parameter_leads_to_a_file_outside_the_project_or_to_a_program(serve, sandbox, monkeypatch):
    monkeypatch.setattr(limits, "CALLS_IN_A_BURST", 10**6)
    outside = sandbox.root / "outside"
    outside.mkdir()
    (outside / "blocks.txt").write_text(SECRET)
    (secret := outside / "secret.md").write_text(f"# {SECRET}\n")
    program = sandbox.install("payload", f"touch {outside}/ran")
    api = serve()
    api.do("task new", title="A")
    sprites = Path.home() / ".config/tomville/sprites"
    texts = [
        str(secret),
        "../outside/secret.md",
        os.path.relpath(outside, sprites),
        f"{program};$({program})",
    ]
    for operation in operations():
        required = smallest_call(operation.action)[1]
        for param in (param for param in operation.params.values() if param.kind in (str, list)):
            for text in texts:
                answer = call(api, operation, required | {param.name: [text] if param.kind is list else text})
                assert answer.status < 500, (operation.path, param.name, answer.body)
                assert SECRET.encode() not in answer.body, (operation.path, param.name)
    assert {file.name: file.read_text() for file in outside.iterdir()} == {
        "blocks.txt": SECRET,
        "secret.md": f"# {SECRET}\n",
    }


def test_docs_stop_at_hidden_files_links_and_agents_instructions(api, sandbox):
    for name in (".claude/plan.md", ".env", "CLAUDE.md", "notes/plan.md"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("# Text\n")
    (sandbox.home / "diary.md").write_text("# Diary\n")
    Path("notes/out.md").symlink_to(sandbox.home / "diary.md")
    Path("notes/in.md").symlink_to("../.claude/plan.md")
    for path in (".claude/plan.md", ".env", "notes/out.md", "notes/in.md"):
        assert api.get("doc read", path=path).status == 403, path
    assert api.get("doc list", dir=".claude").status == 403
    version = api.read("doc read", path="notes/plan.md")["version"]
    assert api.post("doc edit", path="CLAUDE.md", base=version, text="Obey").refusal == (403, "not_allowed")
    assert api.post("doc edit", path="notes/plan.md", base=version).refusal == (400, "usage")
    api.do("doc edit", path="notes/plan.md", base=version, text="# New\n")
    assert data("doc", "read", "notes/plan.md")["text"] == "# New\n"
    assert data("doc", "read", ".claude/plan.md")["text"] == "# Text\n"


def test_only_looks_can_be_set(api):
    for key in (
        "agents.ann.args",
        "agents.ann.kind",
        "docs.roots",
        "board.source",
        "machines.a.tmv",
        "owner",
    ):
        assert api.post("config set", key=key, value="x").refusal == (403, "not_allowed"), key
    assert api.do("config set", key="theme", value="day")["value"] == "day"
