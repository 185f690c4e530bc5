"""Read and edit shared Markdown docs, without overwriting anybody."""

import os
import sys
from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import Short, action
from tomville.actions.listing import Limit, limited
from tomville.apps.docs import catalogue, disk, edits, history, lines, merging, noticing, sections, writing
from tomville.apps.docs import text as shown
from tomville.apps.docs.differences import hunks, unified
from tomville.apps.docs.places import NOTES, Place, Places
from tomville.apps.docs.writing import Draft
from tomville.base import limits
from tomville.base.errors import Problem, WrongUsage
from tomville.base.excluding import exclude_new_notes
from tomville.base.text import one_line

DocPath = Annotated[str, "The doc, from the project's folder: notes/plan.md"]
SectionPath = Annotated[str | None, 'Only this section: a heading, or a path like "Setup > Linux"']
Markers = Annotated[bool, "On a clash, write conflict markers instead of refusing"]

_LONGEST_VERSION_LINE = 6000
_TEMPLATE = "# {title}\n\n## Summary\n\n## Notes\n"


@action(
    "doc list",
    remote=True,
    private=True,
    text=shown.listing,
    examples=("tmv doc list", "tmv doc list docs --json"),
)
def list_docs(
    ctx: Context,
    dir: Annotated[str, "The folder to look in; . for the whole project"] = NOTES,
    *,
    limit: Limit = 200,
) -> list[dict[str, Any]]:
    """List docs, with each one's title, last editor and last change."""
    places = Places(ctx)
    found = sorted(places.docs_in(places.folder(dir)), key=lambda doc: (not doc.is_note, doc.path))
    docs = catalogue.described(ctx, limited(ctx, limit, lambda count: found[:count], "docs"))
    history.write_copy(ctx)
    return docs


@action(
    "doc read",
    remote=True,
    private=True,
    text=shown.doc,
    examples=("tmv doc read notes/plan.md", 'tmv doc read README.md --section "Setup > Linux"'),
)
def read(ctx: Context, path: DocPath, *, section: SectionPath = None) -> dict[str, Any]:
    """Print a doc or one section, and the version to edit it from.

    A section runs to the next heading of the same or a higher level. The version is the whole file's.
    """
    doc = Places(ctx).doc(path)
    whole = _existing(doc, _look(ctx, doc))
    text = whole.removeprefix(lines.BOM)
    if section is not None:
        place = sections.find(sections.outline(lines.split(whole)), section, doc.path)
        text = "".join(lines.as_saved(whole)[place.start : place.end])
    return {
        "path": doc.path,
        "version": disk.version_of(whole),
        "text": text,
        "section": _label(section),
        "conflicted": writing.own_markers(ctx, doc) is not None,
    }


@action(
    "doc new",
    remote=True,
    writes="outside",
    text=shown.written,
    examples=('tmv doc new notes/plan.md --title "The plan"',),
)
def new(ctx: Context, path: DocPath, *, title: Annotated[str, "Its first heading"]) -> dict[str, Any]:
    """Create a doc from a small template.

    Docs in notes/ are shared at once by every worktree. Any other is made in your own.
    """
    doc = Places(ctx).writable_doc(path)
    if not 0 < len(one_line(title)) <= limits.TITLE_CHARACTERS:
        raise WrongUsage(f"--title must have 1 to {limits.TITLE_CHARACTERS:,} characters.")

    def draft_from(now: str | None) -> Draft:
        if now is not None:
            raise Problem("doc_exists", f"{doc.path} exists already. Change it with `tmv doc edit`.")
        return Draft(_TEMPLATE.format(title=one_line(title)))

    if doc.is_note and not ctx.dry_run:
        exclude_new_notes(ctx.ville)
    return writing.write(ctx, doc, "new", "", draft_from)


@action(
    "doc edit",
    remote=True,
    writes="outside",
    text=shown.written,
    examples=(
        'tmv doc edit notes/plan.md --base 3f9a1c07be42 --section Rollout --append --text "- Tell support"',
        r"printf '## Beta\nIn May\n' | tmv doc edit notes/plan.md --section Beta --base 3f9a1c07be42",
    ),
)
def edit(
    ctx: Context,
    path: DocPath,
    *,
    base: Annotated[str, "The version that you read"],
    section: SectionPath = None,
    text: Annotated[str | None, "The new text. Without it, stdin is read"] = None,
    replace: Annotated[bool, "Replace the doc, or the section with its heading (the default)"] = False,
    append: Annotated[bool, "Add to the end of the doc or the section"] = False,
    merge: Markers = False,
) -> dict[str, Any]:
    """Change a doc or one section, without overwriting anybody.

    What others have changed since your version is kept. If that is the same lines, nothing is written, their
    change is shown and the exit code is 3: read the doc again and redo the edit.
    """
    if replace and append:
        raise WrongUsage("Give --replace or --append, not both.")
    if text and text.startswith("#") and "\\n" in text and "\n" not in text and not append:
        raise WrongUsage(
            "--text takes \\n as it is, so all of this would be one heading. Pipe it from printf instead."
        )
    doc = Places(ctx).writable_doc(path)
    new_lines = lines.split(_from_stdin(ctx) if text is None else text)
    if new_lines and (read_as := shown.VERSION_LINE.fullmatch(new_lines[0][:_LONGEST_VERSION_LINE])):
        if read_as["section"] and section is None and not append:
            raise WrongUsage("This text is one section, and would replace the whole doc. Give --section.")
        del new_lines[0]

    def draft_from(found: str | None) -> Draft:
        now = _existing(doc, found)
        old = history.text_of(ctx, doc, base, now)
        result = edits.edited(
            lines.split(old), lines.split(now), new_lines, section=section, append=append, doc=doc.path
        )
        return writing.merged_draft(doc, old, now, result, with_markers=merge)

    return writing.write(ctx, doc, "edit", _label(section), draft_from)


@action(
    "doc resolve",
    remote=True,
    writes="outside",
    text=shown.written,
    examples=("tmv doc resolve notes/plan.md",),
)
def resolve(ctx: Context, path: DocPath) -> dict[str, Any]:
    """Open a conflicted doc to edits again, once its markers are gone."""
    doc = Places(ctx).doc(path)

    def draft_from(found: str | None) -> Draft:
        now = _existing(doc, found)
        markers, own = merging.marker_lines(lines.split(now)), writing.own_markers(ctx, doc)
        if own is not None and len(markers) > own:
            where = ", ".join(map(str, markers[:20]))
            raise Problem("markers_left", f"{doc.file} still has conflict markers. See lines {where}.")
        return Draft(now)

    return writing.write(ctx, doc, "resolve", "", draft_from)


@action(
    "doc log",
    remote=True,
    private=True,
    text=shown.log,
    examples=("tmv doc log notes/plan.md", "tmv doc log -n 5"),
)
def log(
    ctx: Context,
    path: Annotated[str | None, "The doc. Without it, the changes of all docs"] = None,
    *,
    limit: Annotated[Limit, Short("-n")] = 20,
) -> list[dict[str, Any]]:
    """Show who changed a doc, oldest first, with the versions before and after."""
    places = Places(ctx)
    doc = None if path is None else places.doc(path)
    if not doc:
        noticing.look_through_notes(ctx)
    elif _look(ctx, doc) is None and not history.entries(ctx, doc, 1):
        raise _no_such(doc)
    return limited(ctx, limit, lambda count: history.entries(ctx, doc, count), "changes")[::-1]


@action(
    "doc diff",
    remote=True,
    private=True,
    text=shown.diff,
    examples=("tmv doc diff notes/plan.md", "tmv doc diff notes/plan.md --since 3f9a1c07be42"),
)
def diff(
    ctx: Context,
    path: DocPath,
    *,
    since: Annotated[str | None, 'A version, or "" for nothing. Default: before the latest change'] = None,
    until: Annotated[str | None, "A version. Default: the file as it is"] = None,
) -> dict[str, Any]:
    """Show what has changed in a doc since an earlier version, as a unified diff."""
    doc = Places(ctx).doc(path)
    now = _look(ctx, doc)
    new = _existing(doc, now) if until is None else history.text_of(ctx, doc, until, now)
    version = disk.version_of(new)
    if since is None:
        change = history.change_that_made(ctx, doc, version)
        since = str(change["before"]) if change else version
    old = history.text_of(ctx, doc, since, now) if since else ""
    since, old_lines = since and disk.version_of(old), lines.split(old)
    names = (f"{doc.path}\t{since}" if since else "/dev/null", f"{doc.path}\t{version}")
    changes = unified(old_lines, hunks(old_lines, lines.split(new)), *names)
    return {"path": doc.path, "since": since, "version": version, "diff": changes}


@action(
    "doc revert",
    remote=True,
    writes="outside",
    text=shown.written,
    examples=("tmv doc revert notes/plan.md 3f9a1c07be42",),
)
def revert(
    ctx: Context,
    path: DocPath,
    tag: Annotated[str, "The version to restore, from `tmv doc log`"],
    *,
    base: Annotated[str | None, "The version that you read. Changes made since then are kept"] = None,
    merge: Markers = False,
) -> dict[str, Any]:
    """Restore an earlier version, as a new edit. It also brings back a deleted doc."""
    doc = Places(ctx).writable_doc(path)

    def draft_from(now: str | None) -> Draft:
        wanted = history.text_of(ctx, doc, tag, now)
        old = now if base is None else history.text_of(ctx, doc, base, now)
        if now is None or old is None or old == now:
            return Draft(wanted)
        result = merging.merge(lines.split(old), lines.split(wanted), lines.split(now))
        return writing.merged_draft(doc, old, now, result, with_markers=merge)

    return writing.write(ctx, doc, "revert", "", draft_from)


def _look(ctx: Context, doc: Place) -> str | None:
    text = noticing.look(ctx, doc)
    history.write_copy(ctx)
    return text


def _existing(doc: Place, text: str | None) -> str:
    if text is None:
        raise _no_such(doc)
    return text


def _no_such(doc: Place) -> Problem:
    return Problem(
        "no_doc",
        f"There is no {doc.path} in {doc.project}. `tmv doc list .` shows the docs, and `tmv doc new` "
        "makes one.",
    )


def _label(section: str | None) -> str:
    return one_line(section or "", limits.TITLE_CHARACTERS)


def _from_stdin(ctx: Context) -> str:
    text = ""
    if ctx.dialogue.surface == "cli" and sys.stdin:
        if os.isatty(0):
            ctx.dialogue.tell("Type the new text, then Ctrl-D.")
        text = disk.decoded(sys.stdin.buffer.read(disk.DOC_BYTES + 1), "The text on stdin")
    # An empty pipe is more often a command that failed than a wish to delete.
    if not text.strip():
        raise WrongUsage('There is no new text. Give it on stdin or with --text; --text "" deletes.')
    return text
