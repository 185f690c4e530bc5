"""Ready-made teams, each member with a soul. They are in `templates.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tomville.actions.context import Context
from tomville.apps.team import plan
from tomville.apps.team.plan import Member
from tomville.art.pets import AVATAR, dna_of
from tomville.base.errors import WrongUsage
from tomville.config.souls import Soul

# Stands for a template that is yet to be chosen.
ASK = "?"


class Template(NamedTuple):
    members: list[Member]
    souls: dict[str, Soul]
    settings: dict[str, Any]


def chosen(ctx: Context, name: str, *, may_ask: bool) -> Template:
    offers = [f"  {each:<11} {table['about']}" for each, table in _tables().items()]
    if name == ASK and may_ask:
        ctx.dialogue.tell("\n".join(offers))
        name = ctx.dialogue.ask("Which template?", next(iter(_tables())))
    table = _tables().get(name.lower()) or _tables().get(f"{name.lower()}s")
    if not table:
        raise WrongUsage("\n".join(["Name one of these after --template:", *offers]))
    leader, coder, _ = plan.default_team(ctx, "lead")
    template = Template([], {}, {"team.open_messaging": table["open_messaging"]})
    for position, (agent, fields) in enumerate(table["agents"].items()):
        plan.check_member_name(ctx, agent, [])
        soul = {key: value for key, value in fields.items() if key in Soul._fields}
        usual = coder if fields.get("codes") else leader._replace(place="tab" if position else "here")
        template.members.append(usual._replace(name=agent, pet=AVATAR))
        template.souls[agent] = Soul(**soul, dna=dna_of(agent), sort_order=position)
    return template


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
