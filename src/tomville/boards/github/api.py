"""One repository's REST API. `gh` carries each request, so Tomville never holds a token."""

import json
import os
import re
import subprocess
import time
from collections import deque
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from tomville.base import clock
from tomville.base.errors import Problem
from tomville.base.text import one_line

TIMEOUT_SECONDS = 30
PAGE = 100

# GitHub asks for a second between writes when there are many.
_BURST = 20
_SECONDS_WHEN_UNSTATED = 60
_LONGEST_WAIT_SECONDS = 3600
_NOT_LOGGED_IN = 4
_GONE = (404, 410)
_REPLIES_KEPT = 200
_NO_TERMINAL = {
    "GH_PROMPT_DISABLED": "1",
    "GH_NO_UPDATE_NOTIFIER": "1",
    "CLICOLOR_FORCE": "0",
    "GH_FORCE_TTY": "",
}
_ETAG = re.compile(r'(W/)?"[!#-~]{1,200}"')
_NEXT_QUERY = re.compile(r'\?([\w%&=:.+-]+)>; rel="next"', re.ASCII)


class Unreachable(Problem):
    """No answer came, or none to go by. A write may have taken effect all the same."""


class Limited(Problem):
    """A rate limit is in force."""


class Refused(Problem):
    """GitHub understood, and said no."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__("github_refused", message)
        self.status = status


class Reply(NamedTuple):
    status: int
    # By their names in lower case.
    headers: dict[str, str]
    data: Any

    @property
    def etag(self) -> str:
        return self.headers.get("etag", "")


class GitHub:
    def __init__(self, repo: str) -> None:
        self.repo = repo
        self.not_before = 0.0
        self._strikes = 0
        self._writes: deque[float] = deque(maxlen=_BURST)
        self._replies: dict[str, Reply] = {}

    def get(self, path: str, etag: str = "") -> Reply:
        """`path` follows the repository's. With an ETag that still holds, the status is 304."""
        return self._request("GET", path, etag if _ETAG.fullmatch(etag) else "", None)

    def get_again(self, path: str) -> Reply:
        """For what is asked over and over: if it has not changed, it costs nothing of the rate limit."""
        last = self._replies.pop(path, None)
        reply = self.get(path, last.etag if last else "")
        self._replies[path] = last if last and reply.status == 304 else reply
        if len(self._replies) > _REPLIES_KEPT:
            del self._replies[next(iter(self._replies))]
        return self._replies[path]

    def issue(self, number: int) -> dict[str, Any] | None:
        """None for a pull request, and for an issue that was deleted or transferred."""
        try:
            found = dict(self.get(f"/issues/{number}").data)
        except Refused as refusal:
            if refusal.status in _GONE:
                return None
            raise
        # `gh` follows a transfer, and over there the issue may even have the same number.
        home = found["repository_url"].partition("/repos/")[2].lower()
        is_here = home == self.repo.lower() or home == self._name_now().lower()
        return found if is_here and found["number"] == number and "pull_request" not in found else None

    def every(self, path: str, first: Reply | None = None, key: str = "") -> Iterator[Any]:
        """The items of every page. Only a link's query is followed, so no request leaves the repository."""
        reply = first or self.get(path)
        yield from reply.data[key] if key else reply.data
        while following := _NEXT_QUERY.search(reply.headers.get("link", "")):
            reply = self.get(f"{path.partition('?')[0]}?{following[1]}")
            yield from reply.data[key] if key else reply.data

    def every_again(self, path: str) -> Iterator[Any]:
        """As `every`, with each page as in `get_again`."""
        for page in count(1):
            items = self.get_again(f"{path}&page={page}").data
            yield from items
            if len(items) < PAGE:
                return

    def send(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        return self._request(method, path, "", body).data

    def _name_now(self) -> str:
        """A remote goes on working after its repository has been renamed or has changed hands."""
        return str(self.get_again("").data["full_name"])

    def _request(self, method: str, path: str, etag: str, body: dict[str, Any] | None) -> Reply:
        # A longer wait was reckoned by a clock that has been set back since.
        if 0 < self.not_before - clock.now() <= _LONGEST_WAIT_SECONDS:
            raise self._limited()
        reply = self.exchange(method, f"repos/{self.repo}{path}", etag, body)
        if reply.status == 307 and method != "GET":
            # `gh` follows a redirect only for a read.
            reply = self.exchange(method, f"repos/{self._name_now()}{path}", etag, body)
        said = _message_in(reply) if reply.status >= 400 else ""
        is_spent = reply.headers.get("x-ratelimit-remaining") == "0"
        is_limited = reply.status == 429 or (
            reply.status == 403
            and (is_spent or "retry-after" in reply.headers or "rate limit" in said.lower())
        )
        self._strikes = self._strikes + 1 if is_limited else 0
        if is_limited or is_spent:
            self.not_before = clock.now() + min(self._seconds_to_wait(reply, is_spent), _LONGEST_WAIT_SECONDS)
        if is_limited:
            raise self._limited()
        if reply.status == 401:
            raise _not_logged_in()
        if 400 <= reply.status < 500:
            raise Refused(reply.status, f"{said} (HTTP {reply.status})")
        if reply.status != 304 and (reply.status >= 300 or not isinstance(reply.data, dict | list)):
            raise Unreachable("github_offline", f"GitHub gave no usable answer (HTTP {reply.status}).")
        return reply

    def exchange(self, method: str, path: str, etag: str, body: dict[str, Any] | None) -> Reply:
        argv = ["gh", "api", "--include", "--method", method]
        argv += ["--header", "Accept: application/vnd.github+json"]
        argv += ["--header", f"If-None-Match: {etag}"] if etag else []
        argv += [] if body is None else ["--input", "-"]
        if method != "GET":
            if len(self._writes) == _BURST:
                time.sleep(max(0, self._writes[0] + _BURST - time.monotonic()))
            self._writes.append(time.monotonic())
        try:
            # Its exit code is 1 for a 304 as for a 404, so only the status line counts.
            done = subprocess.run(
                [*argv, path],
                input=json.dumps(body).encode(),
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
                env=os.environ | _NO_TERMINAL,
                check=False,
            )
        except FileNotFoundError:
            raise Problem(
                "not_installed", "The board needs gh, GitHub's CLI: https://cli.github.com"
            ) from None
        except subprocess.TimeoutExpired:
            raise Unreachable(
                "github_offline", f"GitHub did not answer in {TIMEOUT_SECONDS} seconds."
            ) from None
        if done.stdout.startswith(b"HTTP/"):
            return _parsed(done.stdout.decode(errors="replace"))
        if done.returncode == _NOT_LOGGED_IN:
            raise _not_logged_in()
        said = one_line(done.stderr.decode(errors="replace"), 200)
        raise Unreachable("github_offline", f"GitHub cannot be reached: {said}")

    def _seconds_to_wait(self, reply: Reply, is_spent: bool) -> float:
        retry, reset = reply.headers.get("retry-after", ""), reply.headers.get("x-ratelimit-reset", "")
        if retry.isdecimal():
            return int(retry)
        if is_spent and reset.isdecimal():
            return max(1, int(reset) + 1 - clock.now())
        return _SECONDS_WHEN_UNSTATED * 2.0 ** max(0, self._strikes - 1)

    def _limited(self) -> Limited:
        until = clock.local(clock.stamp(self.not_before))
        return Limited("github_limited", f"GitHub's rate limit is reached, so the board waits until {until}.")


def _parsed(output: str) -> Reply:
    status_line, _, rest = output.partition("\n")
    head, _, body = rest.partition("\r\n\r\n")
    pairs = (line.partition(":") for line in head.splitlines())
    try:
        data = json.loads(body)
    except ValueError:
        data = None
    return Reply(int(status_line.split()[1]), {name.lower(): value.strip() for name, _, value in pairs}, data)


def _message_in(reply: Reply) -> str:
    data = reply.data if isinstance(reply.data, dict) else {}
    details = [
        each.get("message") or each.get("code") for each in data.get("errors", []) if isinstance(each, dict)
    ]
    return one_line(": ".join(map(str, [data.get("message", "Refused"), *details])), 200)


def _not_logged_in() -> Problem:
    return Problem("github_login", "gh is not logged in to GitHub. Run `gh auth login`.")
