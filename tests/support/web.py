"""A real `tmv web` in a sandbox, and a small HTTP client for it.

with Web(sandbox) as web:          # or Web(sandbox, "--demo"); a real ville must exist first
    page = visit(web.link)
    web.do("task new", title="Tidy")
    web.restart()                  # the same port; `web.link` and `web.token` still work
"""

import json
import signal
import ssl
from collections.abc import Iterator, Mapping
from contextlib import closing
from email.message import Message
from http.client import HTTPConnection, HTTPResponse, HTTPSConnection
from typing import Any, NamedTuple, Self
from urllib.parse import urlencode

from tests.support.sandbox import Sandbox
from tests.support.waiting import PATIENCE_SECONDS

# None leaves a header out.
Headers = Mapping[str, str | None]


class Answer(NamedTuple):
    status: int
    headers: Message
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def refusal(self) -> tuple[int, str]:
        return self.status, self.json["error"]["code"]


class Event(NamedTuple):
    name: str
    data: Any
    id: str | None


class Stream(closing):
    """Server-sent events. Iterating gives each, until the server ends the stream."""

    def __init__(self, response: HTTPResponse) -> None:
        super().__init__(response)
        self.response = response
        self.last_id: str | None = None

    def __enter__(self) -> Self:
        return self

    def __iter__(self) -> Iterator[Event]:
        fields: dict[str, str] = {}
        while line := self.response.readline().decode():
            if line != "\n":
                name, _, value = line.removesuffix("\n").partition(": ")
                fields[name] = value
                continue
            self.last_id = fields.get("id", self.last_id)
            if "data" in fields:
                yield Event(fields.get("event", "message"), json.loads(fields["data"]), self.last_id)
            fields = {}

    def until(self, name: str, **facts: Any) -> list[Event]:
        """Every event up to the first of this name whose data has these facts."""
        heard = []
        for event in self:
            heard.append(event)
            if event.name == name and all(event.data.get(key) == value for key, value in facts.items()):
                return heard
        raise AssertionError(f"The stream ended before {name} {facts}: {[each.name for each in heard]}")


class Client:
    """Calls a server on loopback, as a script with this token."""

    def __init__(self, port: int, token: str, tls: ssl.SSLContext | None = None) -> None:
        self.port, self.token, self.tls = port, token, tls

    def open(self, method: str, path: str, body: Any = None, headers: Headers | None = None) -> HTTPResponse:
        given = {"Authorization": f"Bearer {self.token}", "Connection": "close", **(headers or {})}
        if self.tls:
            connection = HTTPSConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS, context=self.tls)
        else:
            connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        try:
            connection.request(
                method, path, body, {name: value for name, value in given.items() if value is not None}
            )
            return connection.getresponse()
        finally:
            connection.close()

    def request(self, method: str, path: str, body: Any = None, headers: Headers | None = None) -> Answer:
        with self.open(method, path, body, headers) as response:
            return Answer(response.status, response.headers, response.read())

    def get(self, action: str, /, headers: Headers | None = None, **values: Any) -> Answer:
        return self.request("GET", f"{path_of(action)}?{urlencode(values, doseq=True)}", None, headers)

    def post(self, action: str, /, headers: Headers | None = None, **values: Any) -> Answer:
        return self.request("POST", path_of(action), json.dumps(values), headers)

    def read(self, action: str, /, **values: Any) -> Any:
        """The result of a GET that must succeed."""
        return _result(self.get(action, **values))

    def do(self, action: str, /, **values: Any) -> Any:
        """The result of a POST that must succeed."""
        return _result(self.post(action, **values))

    def stream(self, path: str, headers: Headers | None = None) -> Stream:
        response = self.open("GET", path, None, headers)
        assert response.status == 200, response.read()
        return Stream(response)


class Web(Client):
    def __init__(self, sandbox: Sandbox, *options: str, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(0, "", tls)
        self._sandbox, self._options = sandbox, options
        self.link: str = self.start()["url"]
        self.token = self.started["token"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.poll() is None:
            complaints = self.stop()
            assert "Traceback" not in complaints, complaints

    def start(self) -> dict[str, Any]:
        """On the port that it last had. Gives what it printed, which has a new link."""
        self.process = self._sandbox.spawn("tmv", "web", "--port", str(self.port), "--json", *self._options)
        self.started = json.loads(self.process.stdout.readline() or "{}")
        assert "url" in self.started, self.process.stderr.read()
        self.port = self.started["port"]
        return self.started

    def stop(self, number: int = signal.SIGINT) -> str:
        """Gives what it wrote on stderr."""
        self.process.send_signal(number)
        return self.process.communicate(timeout=PATIENCE_SECONDS)[1]

    def restart(self) -> None:
        self.stop()
        self.start()


def path_of(action: str) -> str:
    return f"/api/v1/{action.replace(' ', '/')}"


def _result(answer: Answer) -> Any:
    assert answer.status == 200, answer.body
    return answer.json
