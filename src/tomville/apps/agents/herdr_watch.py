"""Follows herdr's events. Each one is only a reason to list again, since their order is not kept."""

import select
import time
from contextlib import suppress

from tomville.actions.context import Context
from tomville.apps.agents import departures, discovery, presence
from tomville.base.errors import Problem
from tomville.base.text import one_line
from tomville.hosts import seats
from tomville.hosts.choice import hosts_to_search
from tomville.hosts.herdr import Herdr
from tomville.hosts.herdr_socket import STATUS_EVENT, Stream, Unreachable
from tomville.hosts.host import Occupant
from tomville.runtimes.events import AT_A_DIALOG, as_conversation

# Also the longest that the keeper waits for this job when it leaves.
_LISTEN_SECONDS = 2
_BACKSTOP_SECONDS = 15
_NO_HERDR_SECONDS = 5
_TITLE_CHARACTERS = 200


class HerdrWatch:
    def __init__(self) -> None:
        self._followers: dict[str, _Follower] = {}
        self._in_use: set[tuple[str, str]] = set()
        self._searched_at = float("-inf")

    def step(self, ctx: Context) -> float:
        if not self._followers or time.monotonic() - self._searched_at >= _NO_HERDR_SECONDS:
            self._find_servers(ctx)
        if not self._followers:
            return _NO_HERDR_SECONDS
        followers = self._followers.values()
        for follower in followers:
            follower.catch_up(ctx)
        poll: float = ctx.settings["poll_seconds"]
        streams = [follower.stream for follower in followers if follower.stream]
        if not streams:
            return poll
        wait = min(poll, _LISTEN_SECONDS) if any(each.is_due() for each in followers) else _LISTEN_SECONDS
        readable = select.select(streams, [], [], wait)[0]
        for follower in followers:
            follower.hear(ctx, is_readable=follower.stream in readable)
        return 0

    def _find_servers(self, ctx: Context) -> None:
        if ctx.store.changed():
            self._in_use = discovery.servers_in_use(ctx)
        hosts = hosts_to_search(ctx.settings["host"], self._in_use)
        found = {host.server: host for host in hosts if isinstance(host, Herdr)}
        for server in self._followers.keys() - found.keys():
            self._followers.pop(server).hang_up()
        for server in found.keys() - self._followers.keys():
            self._followers[server] = _Follower(found[server])
        self._searched_at = time.monotonic()


class _Follower:
    """One server. With no stream it is always due, which is the polling."""

    def __init__(self, herdr: Herdr) -> None:
        self.stream: Stream | None = None
        self._herdr = herdr
        self._due_at = 0.0
        # Our agents by herdr's pane id, and the status that herdr last gave each.
        self._names: dict[str, str] = {}
        self._statuses: dict[str, str] = {}
        # For each name that we have offered herdr, the pane that it was for.
        self._offered: dict[str, str] = {}

    def is_due(self) -> bool:
        return not self.stream or time.monotonic() >= self._due_at

    def catch_up(self, ctx: Context) -> None:
        if not self.is_due():
            return
        # It may be restarting, and its agents may well outlive that.
        with suppress(Unreachable):
            self._list(ctx)
            if not self.stream or self.stream.handles != self._names.keys():
                self._subscribe(ctx)
                self._list(ctx)
            if self.stream and self.stream.handles != self._names.keys():
                self._due_at = 0

    def hear(self, ctx: Context, *, is_readable: bool) -> None:
        try:
            events = self.stream.events(is_readable=is_readable) if self.stream else []
        except Problem:
            self.hang_up()
            return
        for event in events:
            self._due_at = 0
            # A short turn is over before the next listing.
            if event.get("event") == STATUS_EVENT and (name := self._names.get(event["data"]["pane_id"])):
                self._note_status(ctx, name, event["data"]["agent_status"])

    def hang_up(self) -> None:
        if self.stream:
            self.stream.close()
        self.stream = None

    def _subscribe(self, ctx: Context) -> None:
        """One pane that has just closed fails it all. Polling goes on until it works."""
        stream = None
        with suppress(Problem):
            stream = Stream(self._herdr.server, self._names)
        self.hang_up()
        self.stream = stream
        self.hear(ctx, is_readable=False)

    def _list(self, ctx: Context) -> None:
        occupants = self._herdr.occupants()
        here = departures.sweep(ctx)
        is_decided = discovery.admit(ctx, occupants)
        here = departures.sweep(ctx) if len(presence.everyone_present(ctx)) != len(here) else here
        name_in = {seat.pane: seat.name for _, seat in here}
        ours = {name_in[each.pane]: each for each in occupants if each.pane in name_in}
        self._names = {occupant.handle: name for name, occupant in ours.items()}
        offered = dict(self._offered)
        for name, occupant in ours.items():
            self._keep_in_step(ctx, name, occupant)
            self._keep_named(ctx, name, occupant)
            self._note_status(ctx, name, occupant.status)
        # A guest may have become a member just as it was given its guest's name.
        is_decided &= offered == self._offered
        self._due_at = time.monotonic() + _BACKSTOP_SECONDS * is_decided

    def _keep_in_step(self, ctx: Context, name: str, occupant: Occupant) -> None:
        agent = presence.of(ctx, name)
        shown = {
            "pane_id": occupant.handle,
            "tab_id": occupant.tab,
            "workspace_id": occupant.workspace,
            "title": one_line(occupant.title, _TITLE_CHARACTERS),
            "focused": occupant.is_focused,
        }
        if agent and any(agent[key] != value for key, value in shown.items()):
            presence.amend(ctx, name, **shown)
        # By this it is known again when herdr resumes it.
        if agent and not agent["heard"] and (conversation := as_conversation(occupant.conversation)):
            seats.update(ctx.ville, name, conversation=conversation)

    def _keep_named(self, ctx: Context, name: str, occupant: Occupant) -> None:
        """A name that the owner gave it stays."""
        names = seats.names_in_host(ctx.ville, name)
        is_outdated = occupant.name not in names and self._offered.get(occupant.name) == occupant.handle
        if not occupant.name or is_outdated:
            self._offered |= dict.fromkeys(names, occupant.handle)
            self._herdr.rename(occupant.handle, names)

    def _note_status(self, ctx: Context, name: str, status: str) -> None:
        """Only changes count, so that a status in which herdr is stuck cannot overrule the screen."""
        before, self._statuses[name] = self._statuses.get(name), status
        agent = presence.of(ctx, name)
        if status == before or not agent or agent["hooks"] or agent["presence"] != "running":
            return
        if status == "working":
            presence.set_status(ctx, name, "working", "herdr", unless_after=agent)
        elif status == "blocked" and agent["status"] != "blocked":
            presence.set_status(ctx, name, "blocked", "herdr", AT_A_DIALOG, unless_after=agent)
        elif status in ("idle", "done") and agent["status"] == "working":
            presence.set_status(ctx, name, "done", "herdr", unless_after=agent)
