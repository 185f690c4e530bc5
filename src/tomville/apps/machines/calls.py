"""Runs a declared action on another machine."""

import json
import time
from collections.abc import Mapping
from typing import Any

from tomville.actions.context import Context
from tomville.apps.agents import elsewhere
from tomville.apps.machines import failures, ssh
from tomville.base.errors import Conflict, Problem
from tomville.base.names import is_name
from tomville.base.text import as_json, one_line, suggestion
from tomville.config.machine import Machine

_LONGEST_REFUSAL = 600


def machine_named(ctx: Context, name: str) -> Machine:
    machines = ctx.settings.machines
    if name in machines:
        return machines[name]
    ctx.require_ville()
    if any(key.startswith(f"machines.{name}.") for key in ctx.settings.unconfirmed):
        raise Problem("unknown_machine", f"ville.toml names {name}, but that needs `tmv config confirm`.")
    known = f"The machines are: {', '.join(machines)}." if machines else "`tmv machine add` names one."
    raise Problem(
        "unknown_machine",
        f"There is no machine `{one_line(name, 60)}`.{suggestion(name, list(machines))} {known}",
    )


def call(
    ctx: Context,
    machine: Machine,
    action: str,
    arguments: Mapping[str, object],
    *,
    timeout: float | None = None,
    needs_login: bool = False,
) -> Any:
    """The result, which is that machine's word and nothing more: put it through `forms`.

    Raises `NoAnswer`, or else the machine's own refusal as a Problem or a Conflict. A dry run is one there.
    """
    words = [*action.split(), "--json", "--stdin-json", *["--dry-run"] * ctx.dry_run]
    command = ssh.command_for(machine, words, needs_login=needs_login)
    # Without that socket, as when the link has just gone, ssh makes a connection of its own.
    is_named = ctx.settings.machines.get(machine.name) == machine
    socket = is_named and elsewhere.link(ctx, machine.name)["socket"]
    sharing = ("-oControlMaster=no", f"-oControlPath={socket or 'none'}")
    with ssh.talking(machine, command, as_json(arguments), elsewhere.folder_of(ctx.ville), *sharing) as talk:
        line = talk.line(time.monotonic() + (timeout or machine.patience))
        if line is None:
            raise talk.failure()
        return parsed(machine, line, talk)


def parsed(machine: Machine, line: bytes, talk: ssh.Talk) -> Any:
    try:
        result = json.loads(line)
    except (ValueError, RecursionError):
        raise failures.nonsense(machine, "something other than JSON") from None
    # An event may have an `error` among its facts.
    if not isinstance(result, dict) or list(result) != ["error"] or not isinstance(result["error"], dict):
        return result
    code, message = (str(result["error"].get(key))[: _LONGEST_REFUSAL * 2] for key in ("code", "message"))
    kind = Conflict if talk.exit_code() == Conflict.exit_code else Problem
    raise kind(
        code if is_name(code) else "refused", f"On {machine.name}: {one_line(message, _LONGEST_REFUSAL)}"
    )
