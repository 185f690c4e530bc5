"""The actions' contracts as a command."""

import json
from typing import Annotated, Any

from tomville.actions import gating, registry
from tomville.actions.context import Context
from tomville.actions.declare import WORDS, action
from tomville.actions.schema import contract_of
from tomville.base.text import aligned


def _schema_text(schema: dict[str, Any]) -> str:
    if "actions" not in schema:
        return json.dumps(schema, indent=2, ensure_ascii=False)
    return "\n".join(aligned([[contract["usage"], contract["summary"]] for contract in schema["actions"]]))


@action(
    "schema",
    text=_schema_text,
    examples=("tmv schema task take", "tmv task schema --json", "tmv schema --json"),
)
def schema(
    ctx: Context, command: Annotated[str | None, "A command, or a group such as task", WORDS] = None
) -> dict[str, Any]:
    """Describe the commands' parameters as JSON Schema.

    Any command takes those parameters as one JSON object, from --params or, with --stdin-json, from stdin.
    """
    if not command:
        hidden = gating.hidden_commands(ctx)
        shown = (each for each in registry.all_actions() if each.name.partition(" ")[0] not in hidden)
        return {"actions": [contract_of(each) for each in shown]}
    if command.partition(" ")[0] in gating.hidden_commands(ctx):
        gating.check(ctx, command)
    if group := registry.actions_under(registry.ALIASES.get(command, command)):
        return {"actions": [contract_of(each) for each in group.values()]}
    return contract_of(registry.find(command))
