"""A host as its user sees it, so that one test can run in tmux and in herdr."""

import os
import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tests.support.herdr import FakeHerdr, cli
from tests.support.sandbox import Sandbox
from tests.support.system import CHECKOUT
from tests.support.waiting import PATIENCE_SECONDS, wait_for


class Site:
    name: str
    sandbox: Sandbox
    fake: FakeHerdr | None = None

    def open_shell(self, cwd: Path | None = None) -> str:
        raise NotImplementedError

    def run(self, pane: str, line: str) -> None:
        """Types a line and presses Enter."""
        raise NotImplementedError

    def press(self, pane: str, key: str) -> None:
        raise NotImplementedError

    def screen(self, pane: str) -> str:
        raise NotImplementedError

    def tabs(self) -> dict[str, list[str]]:
        """Each tab's label and its panes."""
        raise NotImplementedError

    def focused(self) -> list[str]:
        raise NotImplementedError

    def focus(self, pane: str) -> None:
        raise NotImplementedError

    def close(self, pane: str) -> None:
        raise NotImplementedError

    def panes(self) -> list[str]:
        return [pane for panes in self.tabs().values() for pane in panes]

    def wait_for_screen(self, pane: str, text: str, timeout: float = PATIENCE_SECONDS) -> str:
        __tracebackhide__ = True
        return wait_for(lambda: self.screen(pane), timeout, f"{text!r} in {pane}", until=lambda s: text in s)

    def start_by_hand(self, cwd: Path | None = None) -> str:
        pane = self.open_shell(cwd)
        self.run(pane, self.by_hand_command())
        return pane

    def by_hand_command(self) -> str:
        """Starts the fake agent, `fake_agents["unnamed"]`, as a process that is really called `claude`."""
        program = Path(tempfile.mkdtemp(dir=self.sandbox.root), "claude")
        program.symlink_to(os.path.realpath(sys.executable))
        code = (
            f"import sys; sys.path[0:0] = [{str(CHECKOUT)!r}]; import tests.support.fake_agent as a; a.main()"
        )
        return shlex.join([str(program), "-Ic", code, str(self.sandbox.root / "fake-agents")])


class TmuxSite(Site):
    """`tmv` runs outside it, as in a plain terminal."""

    name = "tmux"

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox

    def open_shell(self, cwd: Path | None = None) -> str:
        return self.sandbox.open_pane(cwd=cwd)

    def run(self, pane: str, line: str) -> None:
        self.sandbox.type(pane, line + "\r")

    def press(self, pane: str, key: str) -> None:
        self.sandbox.press(pane, key)

    def screen(self, pane: str) -> str:
        return self.sandbox.screen(pane)

    def tabs(self) -> dict[str, list[str]]:
        tabs: dict[str, list[str]] = {}
        for line in self._listed("#{pane_id} #{window_name}"):
            pane, _, label = line.partition(" ")
            tabs.setdefault(label, []).append(pane)
        return tabs

    def focused(self) -> list[str]:
        return self._listed("#{pane_id}", "-f", "#{&&:#{window_active},#{pane_active}}")

    def focus(self, pane: str) -> None:
        self.sandbox.tmux("select-window", "-t", pane)

    def close(self, pane: str) -> None:
        self.sandbox.tmux("kill-pane", "-t", pane)

    def _listed(self, form: str, *options: str) -> list[str]:
        return self.sandbox.tmux("list-panes", "-a", "-F", form, *options, check=False).splitlines()


class HerdrSite(Site):
    """`tmv` runs as if in its first pane. Only the socket is used, so the server may be the real one."""

    name = "herdr"

    def __init__(self, sandbox: Sandbox, socket_path: Path, fake: FakeHerdr | None = None) -> None:
        self.sandbox, self.socket_path, self.fake = sandbox, socket_path, fake
        self.home = self.call("workspace.create", cwd=str(sandbox.project), focus=True)["root_pane"]
        inside = {
            "HERDR_ENV": "1",
            "HERDR_SOCKET_PATH": str(socket_path),
            "HERDR_PANE_ID": self.home["pane_id"],
        }
        sandbox.env |= inside
        os.environ.update(inside)

    def call(self, method: str, **params: Any) -> dict[str, Any]:
        reply = cli.exchange(self.socket_path, {"id": "test", "method": method, "params": params})
        assert "error" not in reply, reply
        return reply["result"]

    def open_shell(self, cwd: Path | None = None) -> str:
        where = {"workspace_id": self.home["workspace_id"], "cwd": str(cwd or self.sandbox.project)}
        return self.call("tab.create", **where)["root_pane"]["pane_id"]

    def run(self, pane: str, line: str) -> None:
        self.call("pane.send_input", pane_id=pane, text=line, keys=["Enter"])

    def press(self, pane: str, key: str) -> None:
        self.call("pane.send_keys", pane_id=pane, keys=[key])

    def screen(self, pane: str) -> str:
        return self.call("pane.read", pane_id=pane, source="visible")["read"]["text"]

    def job(self, pane: str) -> int:
        return self.call("pane.process_info", pane_id=pane)["process_info"]["foreground_process_group_id"]

    def tabs(self) -> dict[str, list[str]]:
        snapshot = self.call("session.snapshot")["snapshot"]
        labels = {tab["tab_id"]: tab["label"] for tab in snapshot["tabs"]}
        tabs: dict[str, list[str]] = {}
        for pane in snapshot["panes"]:
            if pane["pane_id"] != self.home["pane_id"]:
                tabs.setdefault(labels[pane["tab_id"]], []).append(pane["pane_id"])
        return tabs

    def focused(self) -> list[str]:
        return [pane["pane_id"] for pane in self.call("pane.list")["panes"] if pane["focused"]]

    def focus(self, pane: str) -> None:
        self.call("pane.focus", pane_id=pane)

    def close(self, pane: str) -> None:
        self.call("pane.close", pane_id=pane)

    def agent_names(self) -> dict[str, str]:
        """By pane."""
        return {agent["pane_id"]: agent.get("name", "") for agent in self.call("agent.list")["agents"]}


@contextmanager
def fake_herdr_site(sandbox: Sandbox) -> Iterator[HerdrSite]:
    with FakeHerdr(sandbox, settle_seconds=0.5) as fake:
        yield HerdrSite(sandbox, fake.socket_path, fake)


@contextmanager
def real_herdr_site(sandbox: Sandbox, program: str) -> Iterator[HerdrSite]:
    """A named session under the sandbox's home, which ends with the sandbox."""
    session = "throwaway"
    socket_path = cli.session_socket(sandbox.env, session)
    sandbox.spawn(program, "--session", session, "server")
    wait_for(socket_path.exists, what=f"herdr to listen at {socket_path}")
    yield HerdrSite(sandbox, socket_path)
