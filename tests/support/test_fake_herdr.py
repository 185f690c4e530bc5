"""The fake herdr has the traps of the real one, or the tests that use it would prove nothing."""

import contextlib
import json
import shlex
import socket
import stat

import pytest

from tests.support import captures
from tests.support.counterparts import require
from tests.support.herdr import FakeHerdr, Refusal, contract
from tests.support.herdr.detection import status_on
from tests.support.waiting import PATIENCE_SECONDS, wait_for

DEPARTURES = ("pane.closed", "pane.exited", "tab.closed", "workspace.closed", "pane.moved")
PING = b'{"id":"a","method":"ping","params":{}}'


@pytest.fixture
def herdr(sandbox):
    require("tmux")
    # A kind with no screen rules, which ends on Ctrl+C.
    sandbox.install("gemini", "while read -r line; do :; done")
    with FakeHerdr(sandbox, settle_seconds=0, busy_seconds=0) as server:
        yield server


@pytest.fixture
def connect(herdr):
    with contextlib.ExitStack() as stack:

        def connect(sent):
            connection = stack.enter_context(socket.socket(socket.AF_UNIX))
            connection.settimeout(PATIENCE_SECONDS)
            connection.connect(str(herdr.socket_path))
            connection.sendall(sent)
            return connection, messages(stack.enter_context(connection.makefile("rb")))

        yield connect


@pytest.fixture
def subscribe(connect):
    def subscribe(*entries):
        _, stream = connect(subscription(*entries))
        assert next(stream)["result"] == {"type": "subscription_started"}
        return stream

    return subscribe


def messages(lines):
    # Closing with input unread resets the connection.
    with contextlib.suppress(ConnectionResetError):
        yield from map(json.loads, lines)


def subscription(*entries):
    params = {"subscriptions": [{"type": entry} if isinstance(entry, str) else entry for entry in entries]}
    return json.dumps({"id": "s", "method": "events.subscribe", "params": params}).encode() + b"\n"


def status_of(pane, **more):
    return {"type": "pane.agent_status_changed", "pane_id": pane, **more}


def refusal(herdr, method, **params):
    try:
        herdr.call(method, **params)
    except Refusal as error:
        return error.code
    return None


def agents(herdr):
    return herdr.call("agent.list")["agents"]


def pane_info(herdr, pane):
    return herdr.call("pane.get", pane_id=pane)["pane"]


def launch(herdr, pane, name, kind, **more):
    wait_for(lambda: not refusal(herdr, "agent.start", name=name, kind=kind, pane_id=pane, **more))


def wait_until_ready(herdr, name):
    return wait_for(
        lambda: herdr.call("agent.get", target=name)["agent"], 90, until=lambda it: "interactive_ready" in it
    )


def start(herdr, name, kind="gemini"):
    pane = herdr.open_pane(env={"TOMVILLE_AGENT": name})
    launch(herdr, pane, name, kind)
    wait_until_ready(herdr, name)
    return pane


def test_a_connection_gets_one_reply_and_a_bad_line_none(sandbox, herdr, connect):
    assert herdr.socket_path == sandbox.home / ".config/herdr/herdr.sock"
    assert stat.S_IMODE(herdr.socket_path.stat().st_mode) == 0o600

    def replies(sent):
        return list(connect(sent)[1])

    assert [reply["result"]["protocol"] for reply in replies(PING + b"\n" + PING + b"\n")] == [22]
    assert len(replies(PING.ljust(2**20) + b"\n")) == 1
    assert replies(PING.ljust(2**20 + 1) + b"\n") == []
    assert replies(PING.replace(b"a", b"\xff", 1) + b"\n") == []


@pytest.mark.parametrize("with_schema", [True, False])
def test_a_malformed_request_is_refused_with_or_without_the_schema(herdr, connect, monkeypatch, with_schema):
    if not with_schema:
        monkeypatch.setattr(contract, "SCHEMA_FILE", contract.SCHEMA_FILE.with_name("absent"))
    ids_by_line = {
        b"{": "",
        b'{"id":1,"method":"ping","params":{}}': "",
        rb'{"id":"a","method":"agent.get","params":{"target":"\ud800"}}': "",
        b'{"id":"a","method":"ping"}': "a",
        b'{"id":"a","method":"agent.stop","params":{}}': "a",
        b'{"id":"a","method":"tab.create","params":{"env":null}}': "a",
        b'{"id":"a","method":"pane.read","params":{"pane_id":"p","source":"recent-unwrapped"}}': "a",
        subscription("pane.agent_status_changed").strip(): "s",
        subscription("pane_closed").strip(): "s",
    }
    for line, request_id in ids_by_line.items():
        (reply,) = connect(line + b"\n")[1]
        assert (reply["id"], reply["error"]["code"]) == (request_id, "invalid_request")
        assert herdr.violations
        herdr.violations.clear()


def test_a_violation_fails_the_block(sandbox):
    with pytest.raises(AssertionError, match="target"), FakeHerdr(sandbox) as herdr:
        refusal(herdr, "agent.get")


def test_the_schema_judges_what_the_server_sends_wherever_it_is_present():
    wrong = [
        {"id": "a", "result": {"type": "pong", "version": "0.9.5"}},
        {"id": "a", "error": {"code": "timeout"}},
        {"event": "pane_closed", "data": {"type": "pane_closed", "pane_id": "w1:p1"}},
        {"event": "pane.closed", "data": {"pane_id": "w1:p1", "workspace_id": "w1"}},
    ]
    assert {bool(contract.output_violations(message)) for message in wrong} == {contract.SCHEMA_FILE.exists()}


def test_a_pane_is_a_shell_with_herdrs_variables_and_no_sign_of_tmux(sandbox, herdr):
    herdr.open_pane()
    folder = sandbox.project / "it's #{odd};"
    folder.mkdir()
    env = {"NOTE": "a 'b';", "HERDR_PANE_ID": "forged"}
    pane = herdr.call("tab.create", cwd=str(folder), env=env)["root_pane"]["pane_id"]

    command = 'echo "<$HERDR_PANE_ID|$NOTE|$TMUX$TMUX_PANE|$PWD>"'
    herdr.call("pane.send_input", pane_id=pane, text=command, keys=["Enter"])

    assert "200~" not in herdr.wait_for_screen(pane, f"<{pane}|a 'b';||{folder}>")
    assert herdr.env_of(pane)["HERDR_SOCKET_PATH"] == str(herdr.socket_path)
    process = herdr.call("pane.process_info", pane_id=pane)["process_info"]
    assert process["foreground_process_group_id"] == process["shell_pid"]
    assert refusal(herdr, "tab.create", env={"A=B": ""}) == "invalid_env"
    assert refusal(herdr, "pane.send_input", pane_id=pane, keys=["hyper"]) == "invalid_key"


def test_reading_gives_the_screen_or_the_history_plain_or_styled(herdr):
    pane = herdr.open_pane()
    herdr.run(pane, r"seq 200; printf '\033[31m%s\033[0m\n' RE''D")
    herdr.wait_for_screen(pane, "RED")

    def read(**params):
        return herdr.call("pane.read", pane_id=pane, **params)["read"]["text"]

    assert "\x1b" not in read(source="visible")
    assert "\x1b[31mRED" in read(source="visible", format="ansi")
    assert len(read(source="recent").splitlines()) == 80
    assert "\n2\n3\n" in read(source="recent", lines=500)

    herdr.scroll_back(pane, 10)
    assert pane_info(herdr, pane)["scroll"]["offset_from_bottom"] == 10
    assert "RED" not in read(source="visible")
    assert "RED" in read(source="detection")


def test_an_omitted_or_misspelt_target_means_the_focused_pane(herdr):
    focused, mine = herdr.open_pane(), herdr.open_pane()
    assert herdr.call("pane.current")["pane"]["pane_id"] == focused

    split = herdr.call("pane.split", direction="right", pane_id=mine)["pane"]

    assert split["tab_id"] == pane_info(herdr, focused)["tab_id"]
    assert not split["focused"]


def test_a_stream_ends_on_one_more_byte_a_half_close_or_one_missing_pane(herdr, connect):
    for hang_up in (lambda it: it.sendall(b"\n"), lambda it: it.shutdown(socket.SHUT_WR)):
        connection, stream = connect(subscription("pane.closed"))
        next(stream)
        assert herdr.subscriptions == [[{"type": "pane.closed"}]]
        hang_up(connection)
        assert list(stream) == []
        assert herdr.subscriptions == []

    (reply,) = connect(subscription(status_of(herdr.open_pane()), status_of("w1:p1")))[1]
    assert reply["error"]["code"] == "pane_not_found"


def test_streams_can_be_lost_dropped_and_refused(herdr, connect, subscribe):
    stream = subscribe("pane.closed")
    herdr.lose_events()
    assert [(line["id"], line["error"]["code"]) for line in stream] == [("s", "events_lost")]

    stream = subscribe("pane.closed")
    herdr.drop_streams()
    assert list(stream) == []

    herdr.refuse_subscriptions(True)
    assert [line["error"]["code"] for line in connect(subscription())[1]] == ["server_unavailable"]
    herdr.refuse_subscriptions(False)

    stream = subscribe("pane.closed")
    herdr.stop()
    assert list(stream) == []
    assert not herdr.socket_path.exists()


def test_each_kind_of_departure_has_only_its_own_event(herdr, subscribe):
    closed, exited, in_tab, moved, _ = (herdr.open_pane() for _ in range(5))
    stream, before = subscribe(*DEPARTURES), pane_info(herdr, moved)

    herdr.call("pane.close", pane_id=closed)
    assert next(stream)["data"] == {"type": "pane_closed", "pane_id": closed, "workspace_id": "w9"}
    herdr.run(exited, "exit")
    assert next(stream)["event"] == "pane_exited"
    herdr.call("tab.close", tab_id=pane_info(herdr, in_tab)["tab_id"])
    assert next(stream)["event"] == "tab_closed"

    new_id = herdr.move_to_new_workspace(moved)
    assert next(stream)["data"]["previous_pane_id"] == moved != new_id
    after = herdr.call("pane.current", caller_pane_id=herdr.env_of(new_id)["HERDR_PANE_ID"])["pane"]
    assert (after["pane_id"], after["terminal_id"]) == (new_id, before["terminal_id"])

    herdr.call("workspace.close", workspace_id=after["workspace_id"])
    assert next(stream)["event"] == "workspace_closed"
    assert len(herdr.call("pane.list")["panes"]) == 1


def test_a_start_replies_at_once_and_loses_its_name_at_the_deadline(sandbox, herdr):
    herdr.blind_to("gemini")
    pane = herdr.open_pane()
    launch(herdr, pane, "robin", "gemini", args=["two words"], timeout_ms=3001)

    (agent,) = agents(herdr)
    assert (agent["name"], agent["launch_pending"], agent.get("agent")) == ("robin", True, None)
    assert refusal(herdr, "agent.prompt", target="robin", text="hi") == "agent_not_ready"
    assert refusal(herdr, "agent.rename", target="robin", name="wren") == "agent_launch_pending"

    wait_for(lambda: not agents(herdr))
    (left,) = herdr.call("pane.process_info", pane_id=pane)["process_info"]["foreground_processes"]
    assert left["argv"][1:] == [str(sandbox.bin / "gemini"), "two words"]
    assert refusal(herdr, "agent.start", name="robin", kind="gemini", pane_id=pane) == "agent_pane_busy"


def test_a_start_is_refused_as_herdr_refuses_it(sandbox, herdr):
    occupied = start(herdr, "taken")
    good = {"name": "robin", "kind": "gemini", "pane_id": herdr.open_pane()}
    for change, code in [
        ({"name": "Robin"}, "invalid_agent_name"),
        ({"name": "r" * 33}, "invalid_agent_name"),
        ({"name": "taken"}, "agent_name_taken"),
        ({"kind": "vim"}, "unsupported_agent_kind"),
        ({"args": ["a\nb"]}, "invalid_agent_argument"),
        ({"timeout_ms": 3000}, "invalid_agent_timeout"),
        ({"timeout_ms": 300_001}, "invalid_agent_timeout"),
        ({"pane_id": "w1:p1"}, "agent_pane_not_found"),
        ({"pane_id": occupied}, "agent_pane_busy"),
    ]:
        assert refusal(herdr, "agent.start", **good | change) == code

    with FakeHerdr(sandbox, session="slow", busy_seconds=600) as slow:
        assert refusal(slow, "agent.start", **good | {"pane_id": slow.open_pane()}) == "agent_pane_busy"


def test_an_agent_is_not_ready_before_it_has_settled(sandbox, herdr):
    with FakeHerdr(sandbox, session="slow", settle_seconds=600) as slow:
        pane = slow.open_pane()
        launch(slow, pane, "robin", "gemini")
        sandbox.wait_for(lambda: "agent" in slow.call("agent.get", target="robin")["agent"], what="detection")
        assert slow.status(pane) == "unknown"
        assert agents(slow)[0]["launch_pending"]


def test_a_hand_started_agent_has_no_name_and_a_name_lasts_until_it_exits(herdr, subscribe):
    pane, stream = herdr.open_pane(), subscribe("pane.agent_detected")
    herdr.run(pane, "gemini")
    assert next(stream)["data"]["agent"] == "gemini"
    assert refusal(herdr, "agent.get", target="gemini") == "agent_not_found"
    assert "name" not in agents(herdr)[0]

    herdr.call("agent.rename", target=pane, name="robin")
    assert "name" not in pane_info(herdr, pane)
    herdr.press(pane, "C-z")
    herdr.wait_for_screen(pane, "Stopped")
    assert refusal(herdr, "agent.prompt", target="robin", text="hi") == "agent_not_ready"

    herdr.run(pane, "kill -9 %1; fg")
    assert next(stream)["data"]["released"]
    assert agents(herdr) == []


def test_a_launcher_that_is_not_recognised_can_name_its_kind(herdr):
    herdr.blind_to("gemini")
    pane = herdr.open_pane()

    herdr.run(pane, "env HERDR_AGENT=gemini gemini")

    assert [agent["agent"] for agent in wait_for(lambda: agents(herdr))] == ["gemini"]


def test_a_finish_is_done_until_its_tab_is_seen(herdr, subscribe):
    watched, unwatched = start(herdr, "robin"), start(herdr, "wren")
    stream = subscribe(status_of(watched), status_of(unwatched))

    def change(pane, status):
        herdr.set_status(pane, status)
        event = next(stream)
        assert (event["event"], event["data"]["pane_id"]) == ("pane.agent_status_changed", pane)
        return event["data"]["agent_status"]

    assert [change(watched, "working"), change(watched, "idle")] == ["working", "idle"]
    assert [change(unwatched, "working"), change(unwatched, "idle")] == ["working", "done"]
    assert next(subscribe(status_of(unwatched, agent_status="done")))["data"]["agent"] == "gemini"
    assert refusal(herdr, "agent.wait", target="wren", until=["idle"], timeout_ms=1) == "timeout"

    agent = herdr.call("agent.focus", target="wren")["agent"]
    assert next(stream)["data"]["agent_status"] == agent["agent_status"] == "idle"
    assert agent["completion_seq"] == agent["state_change_seq"]


def test_a_prompt_spares_a_known_dialog_and_answers_an_unknown_one(herdr, fake_agents):
    robin = fake_agents["robin"]
    robin.ask_trust_at_start()
    pane = herdr.open_pane(env={"TOMVILLE_AGENT": "robin"})
    launch(herdr, pane, "robin", "claude")
    herdr.wait_for_status(pane, "blocked")
    assert refusal(herdr, "agent.prompt", target="robin", text="hi") == "agent_blocked"
    assert robin.keys == b""

    herdr.call("agent.send_keys", target="robin", keys=["enter"])
    herdr.wait_for_status(pane, "idle", "done")
    wait_until_ready(herdr, "robin")
    robin.stay_working()
    herdr.call("agent.prompt", target="robin", text="one\ntwo", wait={"until": ["working"]})
    assert robin.keys == b"\r\x1b[200~one\ntwo\x1b[201~\r"

    robin.show_dialog("menu")
    herdr.wait_for_status(pane, "idle")
    herdr.call("agent.prompt", target="robin", text="hi")
    wait_for(lambda: robin.answers == ["yes", "yes"])


@pytest.mark.parametrize(
    ("kind", "name", "status"),
    [
        ("claude", "after-dialog-esc", "idle"),
        ("claude", "working-tool", "working"),
        ("claude", "permission-plan", "blocked"),
        ("claude", "question-single", "blocked"),
        ("codex", "working", "working"),
        ("codex", "approval-dialog", "blocked"),
        ("codex", "question-dialog", "blocked"),
        ("codex", "folder-trust", "idle"),
    ],
)
def test_status_is_read_off_real_screens(kind, name, status):
    assert status_on(captures.screen(kind, name), kind) == status


@pytest.mark.parametrize("kind", ["claude", "codex"])
def test_the_real_agents_start_and_take_a_prompt(sandbox, real_agents, herdr, kind):
    real_agents.trust(sandbox.project)
    pane = start(herdr, "robin", kind)
    herdr.wait_for_screen(pane, {"claude": "manual mode on", "codex": "scripted-model"}[kind], 90)

    herdr.call("agent.prompt", target="robin", text="hello there")

    real_agents.model.wait_for_text("hello there")
    assert [(agent["name"], agent["agent"]) for agent in agents(herdr)] == [("robin", kind)]


def test_a_handoff_keeps_agents_a_restart_does_not_and_both_renew_terminal_ids(herdr, subscribe):
    pane = start(herdr, "robin")
    herdr.call("pane.rename", pane_id=pane, label="desk")

    def facts():
        process = herdr.call("pane.process_info", pane_id=pane)["process_info"]
        names = [agent["name"] for agent in herdr.call("session.snapshot")["snapshot"]["agents"]]
        return pane_info(herdr, pane) | {"shell": process["shell_pid"], "names": names}

    def changed_by_restart(keep_processes):
        before, stream = facts(), subscribe(*DEPARTURES)
        herdr.restart(keep_processes=keep_processes)
        assert list(stream) == []
        after = facts()
        return {key for key in before if before[key] != after.get(key)}

    assert changed_by_restart(True) == {"terminal_id"}
    assert changed_by_restart(False) == {"terminal_id", "shell", "names", "agent", "agent_status"}


def test_a_worktree_opens_as_a_workspace_of_its_own(sandbox, herdr):
    first, project = herdr.open_pane(), str(sandbox.project)
    assert refusal(herdr, "worktree.create", cwd=project, branch="a") == "not_git_worktree"
    sandbox.init_git()

    made = herdr.call("worktree.create", cwd=project, branch="team/robin")

    checkout = sandbox.home / ".herdr/worktrees/project/team-robin"
    assert made["worktree"]["path"] == made["root_pane"]["cwd"] == str(checkout)
    assert sandbox.git("branch", "--show-current", cwd=checkout) == "team/robin"
    assert len(herdr.call("workspace.list")["workspaces"]) == 2
    again = herdr.call("worktree.open", cwd=project, branch="team/robin")
    assert (again["already_open"], again["root_pane"]["pane_id"]) == (True, made["root_pane"]["pane_id"])
    assert refusal(herdr, "worktree.create", cwd=project, branch="team/robin") == "worktree_create_failed"
    assert refusal(herdr, "worktree.create", cwd=str(checkout), branch="b") == "linked_worktree_source"
    assert refusal(herdr, "worktree.open", cwd=project, branch="b") == "worktree_not_found"
    assert refusal(herdr, "pane.close", pane_id=first) == "confirmation_required"


def test_tabs_and_workspaces_are_made_renamed_and_focused(herdr, subscribe):
    herdr.open_pane()
    stream = subscribe("tab.renamed", "tab.focused")
    made = herdr.call("workspace.create", label="second")
    tab = made["tab"]["tab_id"]

    herdr.call("tab.rename", tab_id=tab, label="office")
    herdr.call("tab.focus", tab_id=tab)

    assert [next(stream)["event"] for _ in range(2)] == ["tab_renamed", "tab_focused"]
    (listed,) = herdr.call("tab.list", workspace_id=made["workspace"]["workspace_id"])["tabs"]
    assert (
        listed
        == herdr.call("tab.get", tab_id=tab)["tab"]
        == made["tab"] | {"label": "office", "focused": True}
    )


def test_only_installed_agents_have_an_available_integration(herdr, fake_agents):
    available = {each["target"]: each["available"] for each in herdr.call("integration.list")["integrations"]}
    assert (available["claude"], available["codex"]) == (True, False)


def test_the_command_has_the_real_ones_streams_and_exit_codes(sandbox, herdr):
    def command(line, **env):
        return sandbox.run("herdr", *shlex.split(line), env=env, check=False)

    start(herdr, "robin")
    herdr.version = "0.9.1"
    assert command("--version").stdout == "herdr 0.9.1\n"
    assert herdr.call("ping")["version"] == "0.9.1"
    assert json.loads(command("agent list").stdout)["result"]["agents"] == agents(herdr)
    assert command("agent prompt robin 'hi there'").returncode == 0
    assert [params["text"] for params in herdr.sent("agent.prompt")] == ["hi there"]
    assert command("agent prompt robin hi --timeout 5000").returncode == 2
    for failed, code in [
        (command("agent prompt wren hi"), "agent_not_found"),
        (command("agent list", HERDR_SESSION="absent"), "server_not_running"),
    ]:
        assert (failed.returncode, failed.stdout, json.loads(failed.stderr)["error"]["code"]) == (1, "", code)
