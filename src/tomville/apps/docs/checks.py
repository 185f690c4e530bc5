"""What the doctor says of shared docs. Nothing, while all is well."""

from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.base.text import clean, one_line


def check(ctx: Context) -> Iterator[Finding]:
    for root in ctx.settings["docs.roots"]:
        if not ctx.ville.holds(ctx.ville.root / clean(root)):
            text = f"`{one_line(root, 200)}` in docs.roots leads outside the project, so it is ignored"
            yield Finding("Ville", "warning", text, "take it out of ville.toml")
    query = "SELECT path FROM docs WHERE own_markers IS NOT NULL AND NOT is_gone LIMIT 10"
    for row in ctx.store.rows(query):
        text = f"{one_line(str(row['path']), 200)} is conflicted, so nobody can edit it"
        yield Finding("Ville", "warning", text, "fix its markers, then: tmv doc resolve PATH")
