"""What the brief says of docs. It reads only the store."""

from tomville.actions.context import Context


def changed_docs(ctx: Context, limit: int) -> list[dict[str, str]]:
    """The latest change of each doc, newest first. A project doc counts once for each checkout."""
    query = """
        SELECT docs.path, who AS "by", time, section FROM docs JOIN doc_log ON number = last_change
        WHERE last_change IS NOT NULL AND NOT is_gone ORDER BY last_change DESC LIMIT ?
    """
    return [dict(row) for row in ctx.store.rows(query, limit)]
