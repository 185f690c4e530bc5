"""Which issue each task is, and what the two last agreed on."""

import json
from typing import Any

from tomville.actions.context import Context
from tomville.apps.board import contests, tags
from tomville.apps.tasks import board, changes, merging, villes
from tomville.boards.github import holders, issues
from tomville.boards.github.issues import Item
from tomville.boards.words import Fields
from tomville.store.database import Row

# The name under which changes made on GitHub are journalled.
ACTOR = "GitHub"
# Values of `comments_due`. The comments that an issue had before the board first saw it are not news.
NEWS, HISTORY = 1, 2
# The key under which an issue with several `agent:` labels is given the one that counts.
EARLIEST = "earliest_agent"


class Links:
    """Whatever changes more than one row is to be called in a transaction."""

    def __init__(self, ctx: Context, mirror: str) -> None:
        self.ctx, self.store, self.mirror = ctx.acting_as(ACTOR), ctx.store, mirror
        signers = self.store.value("SELECT signers FROM mirrors WHERE name = ?", mirror)
        self.signatures = holders.Signatures(tags.own_tag(ctx), json.loads(signers or "{}"))

    def find(self, column: str, value: object) -> Row | None:
        return self.store.row(
            f"SELECT * FROM task_links WHERE mirror = ? AND {column} = ?", self.mirror, value
        )

    def of(self, number: int) -> Row:
        query = "SELECT * FROM task_links WHERE mirror = ? AND task = ?"
        return self.store.rows(query, self.mirror, number)[0]

    def save(self, number: int, **columns: Any) -> None:
        values = [json.dumps(value) if isinstance(value, dict) else value for value in columns.values()]
        settings = ", ".join(f"{name} = ?" for name in columns)
        self.store.run(
            "INSERT OR IGNORE INTO task_links (mirror, task, base) VALUES (?, ?, '{}')", self.mirror, number
        )
        self.store.run(
            f"UPDATE task_links SET {settings} WHERE mirror = ? AND task = ?", *values, self.mirror, number
        )

    def ours(self, number: int) -> Fields:
        return issues.fitted(merging.fields_of(board.numbered(self.store, number)))

    def to_send(self, number: int) -> Fields:
        return merging.differences(self.ours(number), json.loads(self.of(number)["base"]))

    def holder_of(self, label: str) -> str:
        return villes.by_machine(self.store, self.signatures.holder_of(label))

    def label_of(self, holder: str) -> str:
        return self.signatures.label_of(villes.by_tag(self.store, holder))

    def as_labelled(self, fields: Fields) -> Fields:
        return fields | {"agent": self.label_of(fields["agent"])} if fields.get("agent") else fields

    def learn(self, signers: dict[str, str]) -> bool:
        """Whether this is news, after which a label that has been read may mean another ville's agent."""
        self.signatures = self.signatures._replace(signers=signers)
        known = {"tag": self.signatures.tag, "signers": json.dumps(signers, sort_keys=True)}
        query = "SELECT 1 FROM mirrors WHERE name = ? AND tag = ? AND signers = ?"
        if self.store.row(query, self.mirror, *known.values()):
            return False
        with self.store.transaction():
            self.store.update("mirrors", "name", self.mirror, first_key=tags.first_key(self.ctx), **known)
            villes.set_others(self.store, set(signers.values()) - {self.signatures.tag})
            query = "SELECT task, label, base FROM task_links WHERE mirror = ? AND label IS NOT NULL"
            for number, label, stored in self.store.rows(query, self.mirror):
                base = json.loads(stored)
                if (holder := self.holder_of(label)) != base["agent"]:
                    self._absorb(number, base, base | {"agent": holder})
                    self.save(number, base=base | {"agent": holder})
        return True

    def restore_names(self) -> None:
        """After a change of repository, `#12` must mean this one's."""
        self.store.run("UPDATE tasks SET name = NULL WHERE name LIKE '#%'")
        query = """UPDATE tasks
            SET name = '#' || (SELECT key FROM task_links WHERE mirror = ? AND task = number)
            WHERE number IN (SELECT task FROM task_links WHERE mirror = ? AND key IS NOT NULL)"""
        self.store.run(query, self.mirror, self.mirror)

    def take_in(self, issue: Item, *, is_history: bool = False) -> None:
        """Makes or updates the issue's task."""
        link = self.find("key", str(issue["number"])) or self._from_former_name(issue)
        if not link and (mark := issues.mark_in(issue)):
            query = "SELECT * FROM task_links WHERE mirror = ? AND key IS NULL AND mark = ?"
            if unfinished := self.store.row(query, self.mirror, mark):
                link = self.adopt(unfinished["task"], issue)
        if not link:
            self._bring_in(issue, is_history)
        # GitHub's lists can lag behind its answer to a write.
        elif issue["updated_at"] >= link["updated"]:
            self.merge(link["task"], issue)

    def may_be_outdated(self, issue: Item) -> bool:
        """Times are in whole seconds, so they cannot tell a list that lags from an edit just after ours."""
        link = self.find("key", str(issue["number"]))
        if not link or link["updated"] != issue["updated_at"]:
            return False
        base = json.loads(link["base"])
        return bool(self._read(issue, base.get("agent"))[0] != base)

    def adopt(self, number: int, issue: Item) -> Row:
        """Records that this is the issue that was made for the task."""
        before = board.numbered(self.store, number)["id"]
        self.store.update("tasks", "number", number, publish=False, **self._identity(issue))
        self.save(number, key=str(issue["number"]), issue=issue["id"], attempted=0, problem=None)
        changes.announce(self.ctx, "task.renamed", board.numbered(self.store, number), {"previous": before})
        return self.of(number)

    def merge(self, number: int, issue: Item, *, answers_us: bool = False) -> None:
        """With `answers_us`, the issue is GitHub's answer to what was sent, and so holds no news of that."""
        task, link = board.numbered(self.store, number), self.of(number)
        (theirs, label), sent = self._read(issue, task["agent"]), json.loads(link["sent"])
        # A write whose answer was lost is known by its effect.
        arrived = {name: theirs[name] for name, value in sent.items() if answers_us or theirs[name] == value}
        base = json.loads(link["base"]) | arrived
        self._absorb(number, base, theirs)
        # Once somebody else has written a field, its value is no proof that ours arrived.
        awaited = {
            name: value for name, value in sent.items() if name not in arrived and theirs[name] == base[name]
        }
        may_have_comments = issue["comments"] and (
            issue["comments"] != link["comments"]
            or (issue["updated_at"] != link["updated"] and not answers_us)
        )
        self.save(
            number,
            base=theirs,
            label=label,
            sent=awaited,
            updated=issue["updated_at"],
            comments=issue["comments"],
            comments_due=NEWS if may_have_comments else link["comments_due"],
        )
        if task["url"] != issue["html_url"]:
            self.store.update("tasks", "number", number, url=issue["html_url"])

    def forget(self, number: int, why: str) -> None:
        self.store.run("DELETE FROM task_links WHERE mirror = ? AND task = ?", self.mirror, number)
        self.store.update("tasks", "number", number, url="")
        changes.add_note(self.ctx, board.numbered(self.store, number), f"{why} The card stays on this board.")

    def _read(self, issue: Item, holder: str | None = None) -> tuple[Fields, str | None]:
        """Its fields, and the `agent:` label that counts."""
        held = next((label for label in issues.agents_of(issue) if self.holder_of(label) == holder), None)
        fields = issues.fields_of(issue, issue.get(EARLIEST, held))
        label = fields["agent"]
        return fields | {"agent": label and self.holder_of(label)}, label

    def _absorb(self, number: int, base: Fields, theirs: Fields) -> None:
        task, is_shared = board.numbered(self.store, number), self.signatures.is_shared
        contests.absorb(self.ctx, task, base=base, ours=self.ours(number), theirs=theirs, is_shared=is_shared)

    def _from_former_name(self, issue: Item) -> Row | None:
        """If the board knew this issue under another name of its repository, all its links come along."""
        key = str(issue["number"])
        former = self.store.value(
            "SELECT mirror FROM task_links WHERE issue = ? AND key = ?", issue["id"], key
        )
        if not former:
            return None
        self.store.run("UPDATE OR IGNORE task_links SET mirror = ? WHERE mirror = ?", self.mirror, former)
        self.store.run("DELETE FROM mirrors WHERE name = ?", former)
        self.restore_names()
        return self.find("key", key)

    def _bring_in(self, issue: Item, is_history: bool) -> None:
        theirs, label = self._read(issue)
        about = {"created_by": issues.author_of(issue), "created": issue["created_at"], "born_named": True}
        about |= self._identity(issue) | {"outside": issues.is_outside(issue)}
        task = merging.bring_in(self.ctx, theirs, quietly=is_history, **about)
        is_wanted = issue["comments"] and not (is_history and theirs["column"] == "done")
        self.save(
            task["number"],
            key=str(issue["number"]),
            issue=issue["id"],
            base=theirs,
            label=label,
            updated=issue["updated_at"],
            comments=issue["comments"],
            comments_due=(HISTORY if is_history else NEWS) if is_wanted else 0,
        )

    def _identity(self, issue: Item) -> dict[str, str]:
        name = f"#{issue['number']}"
        self.store.run("UPDATE tasks SET name = NULL WHERE name = ?", name)
        return {"name": name, "url": issue["html_url"]}
