"""GitHub's REST API for one repository, as its documentation describes it."""

import base64
import hashlib
import json
import re
import time
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode

from tests.support.github.repository import NAME, Repository

_API = "http://api.github.localhost"
_BY_ID = "/repositories/42"
_LONGEST = {"title": 256, "body": 65536, "name": 50, "description": 100}


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


class Refusal(Exception):
    def __init__(self, status, message, **more):
        self.answer = status, {"message": message, **more}


def _cursor(page):
    return base64.b64encode(f"cursor:v2:{page}".encode()).decode()


class Rest(Repository):
    def __init__(self):
        super().__init__()
        self.remaining, self.reset = 5000, time.time() + 3600
        self.can_push = True
        # (method, path, status) of everything that was answered.
        self.requests = []

    def answer(self, method, target, etag="", body=None):
        path, _, query = target.partition("?")
        if time.time() >= self.reset:
            self.remaining, self.reset = 5000, time.time() + 3600
        headers = {}
        try:
            if not self.remaining:
                raise Refusal(403, "API rate limit exceeded for user ID 1.")
            status, data = self._route(method, path, dict(parse_qsl(query)), body, headers)
        except Refusal as refusal:
            status, data = refusal.answer
        content = json.dumps(data).encode()
        if "Location" in headers:
            headers["Location"] += f"?{query}" * bool(query)
        if (method, status) == ("GET", 200):
            headers["ETag"] = f'W/"{hashlib.sha256(content).hexdigest()}"'
            if etag == headers["ETag"]:
                status, content = 304, b""
        if status != 304 and self.remaining:
            self.remaining -= 1
        headers |= {"X-RateLimit-Remaining": str(self.remaining), "X-RateLimit-Reset": str(int(self.reset))}
        self.requests.append((method, path.removeprefix(f"/repos/{NAME}"), status))
        return Answer(status, headers, content)

    def _route(self, method, path, query, body, headers):
        def moved(to):
            headers["Location"] = _API + to
            return 301 if method == "GET" else 307, {"message": "Moved Permanently"}

        def page(items):
            return self._page(list(items), rest, query, headers)

        if found := re.fullmatch(r"/repositories/43/issues/(\d+)", path):
            return 200, self.transferred[int(found[1])]
        if not (found := re.fullmatch(f"(?i)(?:/repos/{self.name}|{_BY_ID}|(/repos/{NAME}))(/.*|)", path)):
            raise Refusal(404, "Not Found")
        former_name, rest = found.groups()
        if former_name:
            return moved(_BY_ID + rest)
        match method, rest.split("/")[1:]:
            case _, ["issues", number, *_] if int(number) in self.transferred:
                return moved(f"/repositories/43{rest}")
            case "GET", []:
                about = {"full_name": self.name, "has_issues": True}
                return 200, about | {"permissions": {"push": self.can_push}}
            case "GET", ["issues"]:
                return 200, page(self._listed(query))
            case "POST", ["issues"]:
                return 201, self.items[self.open_issue(**self._validated(body, "title"))]
            case "GET", ["issues", number]:
                return 200, self._item(number)
            case "PATCH", ["issues", number]:
                self.edit(self._item(number)["number"], **self._validated(body))
                return 200, self._item(number)
            case "GET", ["issues", number, "comments"]:
                return 200, page(self.comments[self._item(number)["number"]])
            case "POST", ["issues", number, "comments"]:
                if self._item(number).get("locked"):
                    raise Refusal(403, "Unable to create comment because issue is locked.")
                return 201, self.comment(int(number), **self._validated(body, "body"))
            case "GET", ["issues", number, "events"]:
                # No order is documented, so this is the one that would be least expected.
                return 200, page(self.events[self._item(number)["number"]][::-1])
            case "POST", ["issues", number, "labels"]:
                return 200, self._add_labels(self._item(number)["number"], body)
            case "DELETE", ["issues", number, "labels", name]:
                return 200, self._remove_label(self._item(number)["number"], unquote(name))
            case "PATCH", ["labels", name]:
                return 200, self._edit_label(unquote(name), body)
            case "GET", ["labels"]:
                return 200, page(self.labels.values())
            case "POST", ["labels"]:
                return 201, self._new_label(body)
            case "GET", ["pulls"]:
                return 200, page(
                    item for item in self._listed(query | {"since": ""}) if "pull_request" in item
                )
            case "GET", ["pulls", number, "reviews"]:
                return 200, page(self.reviews[int(number)])
            case "GET", ["commits", commit, "check-runs"]:
                return 200, {"check_runs": page(self.check_runs.get(commit, {}).values())}
            case "GET", ["commits", commit, "status"]:
                return 200, {"statuses": page(self.statuses.get(commit, {}).values())}
        raise Refusal(404, "Not Found")

    def _item(self, number):
        if int(number) in self.deleted:
            raise Refusal(410, "This issue was deleted")
        if int(number) not in self.items:
            raise Refusal(404, "Not Found")
        return self.items[int(number)]

    def _listed(self, query):
        state, order = query.get("state", "open"), f"{query.get('sort', 'created')}_at"
        items = [
            item
            for item in self.items.values()
            if state in ("all", item["state"]) and item["updated_at"] >= query.get("since", "")
        ]
        return sorted(
            items, key=lambda item: (item[order], item["number"]), reverse=query.get("direction") != "asc"
        )

    def _page(self, items, path, query, headers):
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        # The list of issues refuses high pages without the cursor from its link. Here, any but the first.
        if path == "/issues" and page > 1 and query.get("after") != _cursor(page):
            raise Refusal(422, "Pagination with the page parameter is not supported for large datasets")
        pages = {"prev": page - 1, "next": page + 1 if page * size < len(items) else 0}
        # GitHub's links name a repository by its id.
        links = [
            f'<{_API}{_BY_ID}{path}?{urlencode(query | {"page": to, "after": _cursor(to)})}>; rel="{name}"'
            for name, to in pages.items()
            if to
        ]
        if links:
            headers["Link"] = ", ".join(links)
        return items[(page - 1) * size : page * size]

    def _validated(self, body, required=None):
        wrong = [name for name, longest in _LONGEST.items() if len(body.get(name) or "") > longest]
        wrong += [required] if required and not body.get(required, "").strip() else []
        wrong += ["state"] if body.get("state", "open") not in ("open", "closed") else []
        wrong += ["name" for label in body.get("labels", []) if len(label) > 50]
        if wrong:
            raise Refusal(
                422, "Validation Failed", errors=[{"field": name, "code": "invalid"} for name in wrong]
            )
        # Without push access, labels are dropped and nothing says so.
        return {name: value for name, value in body.items() if name != "labels" or self.can_push}

    def _add_labels(self, number, body):
        self._check_can_push()
        if not self._validated(body)["labels"]:
            raise Refusal(422, "Validation Failed")
        self.edit(number, labels=self.labels_of(number) + body["labels"])
        return self.items[number]["labels"]

    def _remove_label(self, number, name):
        self._check_can_push()
        kept = [each for each in self.labels_of(number) if each.lower() != name.lower()]
        if kept == self.labels_of(number):
            raise Refusal(404, "Label does not exist")
        self.edit(number, labels=kept)
        return self.items[number]["labels"]

    def _edit_label(self, name, body):
        """Its issues show the change, and their own times stay."""
        self._check_can_push()
        if name.lower() not in self.labels:
            raise Refusal(404, "Not Found")
        self.labels[name.lower()] |= self._validated(body)
        return self.labels[name.lower()]

    def _check_can_push(self):
        if not self.can_push:
            raise Refusal(404, "Not Found")

    def _new_label(self, label):
        self._check_can_push()
        self._validated(label, "name")
        if label["name"].lower() in self.labels:
            raise Refusal(422, "Validation Failed", errors=[{"field": "name", "code": "already_exists"}])
        return self.labels.setdefault(label["name"].lower(), label)
