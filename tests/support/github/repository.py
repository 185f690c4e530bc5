"""One repository's data, and what people do to it on the website."""

import hashlib
import itertools
import time

LOGIN = "octo"
NAME = "octo/project"


def _addresses(name, number):
    return {
        "html_url": f"https://github.com/{name}/issues/{number}",
        "repository_url": f"https://api.github.com/repos/{name}",
    }


class Repository:
    def __init__(self):
        self.name = NAME
        # Issues and pull requests share their numbers.
        self.items = {}
        self.comments = {}
        self.events = {}
        self.labels = {}
        self.reviews = {}
        self.check_runs = {}
        self.statuses = {}
        self.deleted = set()
        # As they are in their new repository.
        self.transferred = {}
        # Added to the time, so that a test can let GitHub's minutes pass.
        self.ahead = 0
        self._numbers = itertools.count(1)
        self._ids = itertools.count(9000)

    def now(self):
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + self.ahead))

    def open_issue(self, title, body=None, labels=(), *, by=LOGIN, association="OWNER"):
        number = next(self._numbers)
        self.comments[number], self.events[number] = [], []
        self.items[number] = {
            "id": next(self._ids),
            "number": number,
            **_addresses(self.name, number),
            "state": "open",
            "comments": 0,
            "labels": [],
            **self._signed(by, association),
        }
        self.edit(number, title=title, body=body, labels=labels)
        return number

    def edit(self, number, **fields):
        if "labels" in fields:
            # A label that does not exist is made, and none is there twice.
            made = (
                self.labels.setdefault(name.lower(), {"name": name, "color": "ededed", "description": None})
                for name in fields["labels"]
            )
            fields["labels"] = list({label["name"]: label for label in made}.values())
            before, after = self.labels_of(number), [label["name"] for label in fields["labels"]]
            self._record(number, "unlabeled", [name for name in before if name not in after])
            self._record(number, "labeled", [name for name in after if name not in before])
        if fields.get("state", self.items[number]["state"]) != self.items[number]["state"]:
            self.events[number].append(self._event("closed" if fields["state"] == "closed" else "reopened"))
        if "body" in fields:
            fields["body"] = fields["body"] or None
        self.items[number] |= fields | {"updated_at": self.now()}

    def relabel(self, number, kind, value):
        """Replaces the labels `kind:…`, or with no value removes them."""
        kept = [name for name in self.labels_of(number) if not name.startswith(f"{kind}:")]
        self.edit(number, labels=kept + [f"{kind}:{value}"] * bool(value))

    def labels_of(self, number):
        return [label["name"] for label in self.items[number]["labels"]]

    def comment(self, number, body, *, by=LOGIN, association="OWNER"):
        self.comments[number].append({"id": next(self._ids), "body": body, **self._signed(by, association)})
        self.edit(number, comments=len(self.comments[number]))
        return self.comments[number][-1]

    def delete(self, number):
        del self.items[number]
        self.deleted.add(number)

    def transfer(self, number):
        """To a repository in which it happens to get the same number."""
        self.transferred[number] = self.items.pop(number) | _addresses("octo/other", number)

    def rename(self, name):
        self.name = name
        for number, item in self.items.items():
            item.update(_addresses(name, number))

    def open_pull(self, title, *, from_repo=NAME, draft=False, **author):
        number = self.open_issue(title, **author)
        self.reviews[number] = []
        self.edit(
            number,
            html_url=f"https://github.com/{NAME}/pull/{number}",
            pull_request={},
            base={"repo": {"full_name": NAME}},
            head={"repo": {"full_name": from_repo}},
            merged_at=None,
            draft=draft,
        )
        self.push(number)
        return number

    def push(self, number):
        commit = hashlib.sha1(str(next(self._ids)).encode()).hexdigest()
        self.edit(number, head=self.items[number]["head"] | {"sha": commit})

    def merge(self, number):
        self.edit(number, state="closed", merged_at=self.now())

    def review(self, number, state, *, by="rev", association="COLLABORATOR"):
        review = {"id": next(self._ids), "state": state, "submitted_at": self.now()}
        self.reviews[number].append(review | self._signed(by, association))
        self.edit(number)

    def run_check(self, number, name, conclusion):
        """None is a check that is still running. The pull request's own time does not change."""
        status = "completed" if conclusion else "in_progress"
        runs = self.check_runs.setdefault(self.items[number]["head"]["sha"], {})
        runs[name] = {"name": name, "status": status, "conclusion": conclusion}

    def set_status(self, number, context, state):
        self.statuses.setdefault(self.items[number]["head"]["sha"], {})[context] = {
            "context": context,
            "state": state,
        }

    def _record(self, number, kind, names):
        self.events[number] += [self._event(kind, label={"name": name, "color": "ededed"}) for name in names]

    def _event(self, kind, **more):
        return {"id": next(self._ids), "event": kind, "created_at": self.now(), **more}

    def _signed(self, by, association):
        return {"user": {"login": by}, "author_association": association, "created_at": self.now()}
