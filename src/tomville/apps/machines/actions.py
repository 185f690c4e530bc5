"""Follow teams on other machines."""

import time
from typing import Annotated, Any

from tomville import __version__
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.agents import elsewhere, presence
from tomville.apps.machines import calls, greeting, listing, post, records, visits, wire
from tomville.apps.machines.failures import NoAnswer
from tomville.apps.messages import crossing
from tomville.apps.tasks import villes
from tomville.base import limits, locks
from tomville.base.errors import Problem, WrongUsage
from tomville.base.names import check_name, is_name
from tomville.base.text import aligned, counted
from tomville.config.machine import Machine
from tomville.config.reading import read_text
from tomville.config.settings import typed_value
from tomville.store import journal

Report = dict[str, Any]

# Where uv and pipx put it, and a shell that nobody types into often does not look.
_USUAL_PROGRAM = "~/.local/bin/tmv"
_FAREWELL_SECONDS = 5
_UNLINKING_SECONDS = 10


def _added_text(added: Report) -> str:
    team = ", ".join(added["agents"]) or "no agents yet"
    return f"{added['name']} is {added['folder']} on {added['destination']}: {team}."


@action(
    "machine add",
    who="owner",
    writes="outside",
    text=_added_text,
    examples=(
        "tmv machine add server me@build.example '~/shop'",
        "tmv machine add pi ssh://pi.example:2222 /srv/shop --tmv /opt/tomville/bin/tmv",
    ),
)
def add(
    ctx: Context,
    name: Annotated[str, "What to call it: its agents will be AGENT@NAME"],
    destination: Annotated[str, "As for ssh: a Host of your ssh config, USER@HOST or ssh://USER@HOST:PORT"],
    folder: Annotated[str, "The project's folder there, which has a ville"],
    *,
    tmv: Annotated[str, "The path of `tmv` there, if a login shell does not find it"] = "",
) -> Report:
    """Follow the ville on another machine, over your own ssh.

    The login must need no question, and the host's key must be known already. A dry run does not connect.
    """
    ctx.require_ville()
    machine = _newcomer(ctx, name, destination, folder, tmv)
    team: list[str] = []
    if not ctx.dry_run:
        machine, hello = _found(ctx, machine)
        _save(ctx, machine, hello)
        team = [f"{agent['name']}@{name}" for agent in hello["status"].get("agents", [])]
    return {
        "name": name,
        "destination": destination,
        "folder": folder,
        "tmv": machine.program,
        "agents": team,
    }


def _newcomer(ctx: Context, name: str, destination: str, folder: str, program: str) -> Machine:
    check_name(name, "a machine")
    if not destination or not folder:
        raise WrongUsage("Neither DESTINATION nor FOLDER may be empty.")
    machine = Machine(name, destination, folder, program, int(ctx.settings["link_timeout"]))
    for key, value in _values_of(machine).items():
        typed_value(key, value or "")
    if name in ctx.settings.machines:
        raise Problem("exists", f"There is a machine {name} already. First: tmv machine remove {name}")
    if name in elsewhere.visitors(ctx):
        raise Problem("exists", f"A ville that follows this one is called {name} here. Choose another name.")
    if len(ctx.settings.machines) >= limits.MACHINES:
        raise Problem("too_large", f"A ville follows at most {limits.MACHINES} machines.")
    return machine


def _found(ctx: Context, machine: Machine) -> tuple[Machine, Report]:
    try:
        return machine, greeting.greet(ctx, machine)
    except NoAnswer as failure:
        if failure.code != "no_tmv" or machine.program:
            raise
        machine = machine._replace(program=_USUAL_PROGRAM)
        try:
            return machine, greeting.greet(ctx, machine)
        except NoAnswer as second:
            raise failure if second.code == "no_tmv" else second from None


def _save(ctx: Context, machine: Machine, hello: Report) -> None:
    from tomville.config import writing

    for other in ctx.settings.machines:
        if records.load(ctx, other).get("id") == hello["id"]:
            raise Problem("exists", f"That ville is the machine {other} already.")
    records.forget(ctx, machine.name)
    records.save(ctx, machine.name, id=hello["id"], seen=hello["status"])
    saved = ctx.settings.project.values
    values = {key: value for key, value in _values_of(machine).items() if value or key in saved}
    writing.save(ctx.ville, ctx.ville.settings_file, values)
    ctx.refresh_settings()
    journal.record(ctx.store, records.ADDED, {"machine": machine.name})
    ctx.start_keeper()


def _values_of(machine: Machine) -> dict[str, str | None]:
    values = {"destination": machine.destination, "folder": machine.folder, "tmv": machine.program or None}
    return {f"machines.{machine.name}.{key}": value for key, value in values.items()}


def _list_text(machines: list[Report]) -> str:
    rows = [
        [each["name"], each["destination"], each["folder"], listing.state_text(each)] for each in machines
    ]
    return "\n".join(aligned(rows)) or "No machines. `tmv machine add` names one."


@action("machine list", remote=True, text=_list_text, examples=("tmv machine list",))
def list_machines(ctx: Context) -> list[Report]:
    """List the machines, and how each link is."""
    ctx.require_ville()
    if ctx.settings.machines and ctx.by_owner:
        ctx.start_keeper()
    return [listing.entry(ctx, link) for link in elsewhere.links(ctx)]


def _removed_text(removed: Report) -> str:
    name, returned, left = removed["name"], removed["returned"], removed["left"]
    remarks = [
        f"{counted(len(returned), 'queued message')} went back to the sender: {', '.join(returned)}"
        * bool(returned),
        f"{name} has yet to deliver {', '.join(left)}, and will not tell of it" * bool(left),
        f"your answer to {', '.join(removed['dropped'])} was never confirmed, and will not go again. "
        "See `tmv request list` there" * bool(removed["dropped"]),
        f"it could not be told, so mail that it has for you stays there: {removed['untold']}"
        * bool(removed["untold"]),
    ]
    done = (
        "no longer followed. Its team runs on" if removed["followed"] else "forgotten, until it links again"
    )
    return "\n  ".join([f"{name} is {done}.", *filter(None, remarks)])


@action(
    "machine remove",
    who="owner",
    writes="outside",
    text=_removed_text,
    examples=("tmv machine remove server",),
)
def remove(ctx: Context, name: Annotated[str, "The machine"]) -> Report:
    """Stop following a machine.

    Its team runs on. Messages that are still queued here go back to their senders, and answers to its
    requests that are still queued are dropped. It also forgets a ville that followed this one, and is gone.
    """
    from tomville.config import writing
    from tomville.config.editing import without_tables

    is_written = any(key.startswith(f"machines.{name}.") for key in ctx.settings.project.values)
    if not is_written and name in elsewhere.visitors(ctx):
        with ctx.store.transaction(keep=not ctx.dry_run):
            return {"name": name, **visits.dismiss(ctx, name), "dropped": [], "untold": "", "followed": False}
    # One that was taken out of ville.toml by hand may have left mail or answers behind.
    is_remembered = is_name(name) and elsewhere.record_file(ctx.ville, name).exists()
    if not (is_written or is_remembered or name in crossing.unsent_counts(ctx)):
        calls.machine_named(ctx, name)
    untold = ""
    if not ctx.dry_run:
        machine = ctx.settings.machines.get(name)
        file = ctx.ville.settings_file
        if is_written:
            writing.save(
                ctx.ville, file, {}, start_from=without_tables(read_text(file), (f"machines.{name}",))
            )
            writing.confirm(ctx.ville, dict.fromkeys(_values_of(Machine(name, "", "", "", 0))))
        ctx.refresh_settings()
        journal.record(ctx.store, records.REMOVED, {"machine": name})
        untold = _take_leave(ctx, machine) if machine else ""
    with ctx.store.transaction(keep=not ctx.dry_run):
        mail = crossing.close(ctx, name, f"{name} was removed before it had confirmed that it has it.")
        villes.name_machine(ctx.store, name, None)
        # A place that only the store names may be any text, and must not become a path.
        dropped = elsewhere.queued_decisions(ctx, name) if is_name(name) else []
        if is_name(name) and not ctx.dry_run:
            records.forget(ctx, name)
    return {"name": name, **mail, "dropped": dropped, "untold": untold, "followed": True}


def _take_leave(ctx: Context, machine: Machine) -> str:
    """Returns why the machine could not be told."""
    deadline = time.monotonic() + _UNLINKING_SECONDS
    while locks.is_held(elsewhere.lock_file(ctx.ville, machine.name)) and time.monotonic() < deadline:
        time.sleep(0.05)
    try:
        hurried = machine._replace(patience=min(machine.patience, _FAREWELL_SECONDS))
        post.take_leave(ctx, hurried)
    except Problem as problem:
        return problem.cause if isinstance(problem, NoAnswer) else problem.message
    return ""


@action(
    "machine hello",
    who="owner",
    writes="outside",
    informs=True,
    text=lambda hello: f"Tomville {hello['version']} has a ville in {hello['folder']}.",
    examples=("tmv machine hello --json",),
)
def hello(ctx: Context) -> Report:
    """Say which Tomville and ville this is. Another machine runs it over ssh."""
    status = visits.own_status(ctx)
    facts = {"format": wire.FORMAT, "version": __version__, "id": wire.ville_id(ctx)}
    return facts | {"folder": str(ctx.ville.root), "status": status}


@action(
    "machine deliver",
    who="owner",
    writes="store",
    text=lambda taken: f"Answered {counted(len(taken['receipts']), 'letter')}.",
    examples=("""tmv machine deliver '{"format": 1, "key": "laptop", "letters": []}'""",),
)
def deliver(
    ctx: Context, bag: Annotated[str, "Who is calling, its letters and its receipts, as JSON"]
) -> Report:
    """Take in the mail of a ville that follows this one. That ville runs it over ssh."""
    request = wire.request_in(bag)
    ctx.require_ville()
    name = visits.admit(ctx, request)
    with ctx.store.transaction():
        for receipt in wire.RECEIPTS(request.get("receipts")):
            crossing.note(ctx, name, receipt)
        letters = wire.LETTERS(request.get("letters"))
        receipts = [crossing.take_in(ctx, name, letter) for letter in letters]
        if request.get("last"):
            visits.dismiss(ctx, name)
    if presence.everyone_present(ctx):
        ctx.start_keeper()
    return {"receipts": receipts}
