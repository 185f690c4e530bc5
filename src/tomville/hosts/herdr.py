"""herdr as a host. Every call names its pane: one that does not would act on whichever has the focus."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tomville.base.errors import Problem
from tomville.hosts import herdr_starts
from tomville.hosts.herdr_socket import NotListening, Record, Refused, Unreachable, call, pane_of, unless_gone
from tomville.hosts.host import Occupant, PaneView, Start
from tomville.hosts.panes import FEWEST_ROWS, Pane, PaneRefused

# The first that replays no old events to a new stream, and the one whose contract was read.
TESTED_VERSIONS = ((0, 9, 0), (0, 9, 5))


class Herdr:
    def __init__(self, server: str) -> None:
        self.server = server

    def version(self) -> str:
        return str(self._call("ping")["version"])

    def look(self, panes: list[Pane], read: list[Pane]) -> dict[Pane, PaneView]:
        views = {}
        with suppress(Unreachable):
            records = self._records()
            # Only the list of agents tells one that is ready from one that is still being launched.
            statuses = {each.pane: each.status for each in self.occupants()} if read else {}
            for pane in filter(records.__contains__, panes):
                with unless_gone():
                    view = self._view(records[pane], statuses.get(pane, ""), with_screen=pane in read)
                    # One that has got its shell since the listing has a new address, and this one is void.
                    if pane_of(self.server, records[pane]) == pane:
                        views[pane] = view
        return views

    def occupants(self) -> list[Occupant]:
        return [
            Occupant(
                pane_of(self.server, agent),
                agent["pane_id"],
                agent["tab_id"],
                agent.get("foreground_cwd") or agent.get("cwd") or "",
                kind=agent.get("agent") or "",
                status="unknown"
                if agent.get("launch_pending") and _is_calm(agent)
                else agent["agent_status"],
                name=agent.get("name") or "",
                conversation=(agent.get("agent_session") or {}).get("value") or "",
                workspace=agent["workspace_id"],
                title=agent.get("terminal_title_stripped") or agent.get("terminal_title") or "",
                is_focused=agent["focused"],
            )
            for agent in self._call("agent.list")["agents"]
        ]

    def open_tab(self, group: str, start: Start, near: Pane | None) -> Pane:
        workspace, spare = self._open_worktree(start)
        workspace = workspace or (
            self._record(near)["workspace_id"] if near else self._workspace_named(group)
        )
        if workspace:
            created = self._call("tab.create", workspace_id=workspace, label=start.label, cwd=start.folder)
        else:
            created = self._call("workspace.create", label=group, cwd=start.folder)
            self._call("tab.rename", tab_id=created["tab"]["tab_id"], label=start.label)
        if spare:
            self._call("pane.close", pane_id=spare)
        return self._run(created["root_pane"], start)

    def split(self, pane: Pane, start: Start, *, below: bool) -> Pane:
        record = self._record(pane)
        no_room = PaneRefused("pane_refused", f"There is no room to split pane {record['pane_id']}.")
        if below and record.get("scroll") and record["scroll"]["viewport_rows"] // 2 < FEWEST_ROWS:
            raise no_room
        try:
            created = self._call(
                "pane.split",
                target_pane_id=record["pane_id"],
                direction="down" if below else "right",
                cwd=start.folder,
            )
        except Refused as refusal:
            raise no_room if refusal.reason == "pane_split_failed" else refusal from None
        return self._run(created["pane"], start)

    def paste(self, pane: Pane, pieces: list[str]) -> None:
        for piece in pieces:
            self._send(pane, "pane.send_input", "pane_id", text=piece)

    def press_enter(self, pane: Pane) -> None:
        self._send(pane, "pane.send_input", "pane_id", keys=["Enter"])

    def prompt(self, pane: Pane, text: str) -> None:
        """Pastes and submits in one step, unless herdr sees a dialog or no agent there."""
        self._send(pane, "agent.prompt", "target", text=text)

    def rename(self, handle: str, names: Sequence[str]) -> None:
        """Gives the agent the first of these names that no other project's agent has."""
        for name in names:
            with suppress(Refused):
                self._call("agent.rename", target=handle, name=name)
                return

    def focus(self, pane: Pane) -> None:
        self._call("pane.focus", pane_id=self._record(pane)["pane_id"])

    def close(self, pane: Pane) -> None:
        try:
            with suppress(Unreachable), unless_gone():
                if record := self._records().get(pane):
                    self._call("pane.close", pane_id=record["pane_id"])
        except Refused as refusal:
            if refusal.reason != "confirmation_required":
                raise
            raise PaneRefused(
                "pane_refused", "Closing it would close its worktrees' workspaces too."
            ) from None

    def attach_command(self, pane: Pane) -> list[str]:
        folder = Path(pane.server).parent
        if folder.parent.name == "sessions":
            return ["herdr", "--session", folder.name]
        return ["herdr"] if folder.name == "herdr" else ["env", f"HERDR_SOCKET_PATH={pane.server}", "herdr"]

    def _view(self, record: Record, status: str, *, with_screen: bool) -> PaneView:
        handle, kind = record["pane_id"], record.get("agent") or ""
        processes = self._call("pane.process_info", pane_id=handle)["process_info"]
        shell, job = processes.get("shell_pid") or 0, processes.get("foreground_process_group_id") or 0
        screen = ""
        if with_screen:
            # Any other source may scroll a full-screen agent.
            shown = self._call("pane.read", pane_id=handle, source="visible", format="ansi", strip_ansi=False)
            screen = shown["read"]["text"].replace("\r\n", "\n")
        return PaneView(
            shell,
            job,
            handle,
            record["tab_id"],
            # Not by `kind`: herdr goes on naming an agent for seconds after its shell is back.
            has_exited=shell == job != 0 and not herdr_starts.programs_in(processes),
            is_shown=record["focused"],
            screen=screen,
            is_covered=_is_scrolled(record),
            kind=kind,
            status=status,
        )

    def _open_worktree(self, start: Start) -> tuple[str, str]:
        """herdr's workspace for the agent's worktree, and the shell that a new one comes with."""
        if start.worktree:
            repository, checkout = start.worktree
            # A repository that herdr will not group still gets a plain tab.
            with suppress(Refused):
                opened = self._call("worktree.open", cwd=repository, path=checkout, label=start.label)
                spare = "" if opened.get("already_open") else opened["root_pane"]["pane_id"]
                return opened["workspace"]["workspace_id"], spare
        return "", ""

    def _workspace_named(self, label: str) -> str:
        workspaces = self._call("workspace.list")["workspaces"]
        return next((each["workspace_id"] for each in workspaces if each["label"] == label), "")

    def _run(self, record: Record, start: Start) -> Pane:
        pane = pane_of(self.server, record)
        try:
            herdr_starts.run(self.server, record["pane_id"], start)
        except Problem:
            self.close(pane)
            raise
        return pane

    def _send(self, pane: Pane, method: str, address: str, **content: object) -> None:
        try:
            record = self._record(pane)
        except (Refused, Unreachable) as problem:
            raise PaneRefused("pane_refused", problem.message) from None
        if _is_scrolled(record):
            raise PaneRefused("pane_refused", f"Pane {record['pane_id']} is scrolled back.")
        # A herdr that hangs up now may have typed it, so that is no refusal.
        try:
            self._call(method, **{address: record["pane_id"]}, **content)
        except (Refused, NotListening) as problem:
            raise PaneRefused("pane_refused", problem.message) from None

    def _record(self, pane: Pane) -> Record:
        if record := self._records().get(pane):
            return record
        raise PaneRefused("pane_refused", "That pane is no longer in herdr.")

    def _records(self) -> dict[Pane, Record]:
        return {pane_of(self.server, record): record for record in self._call("pane.list")["panes"]}

    def _call(self, method: str, /, **params: object) -> Record:
        return call(self.server, method, **params)


def _is_calm(agent: Record) -> bool:
    return agent["agent_status"] in ("idle", "done")


def _is_scrolled(record: Record) -> bool:
    return bool(record.get("scroll") and record["scroll"]["offset_from_bottom"])
