"""A strict Bot API on loopback, for one bot."""

import contextlib
import json
import threading
import time
from collections import Counter, defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any, NamedTuple, Self

from tests.support.telegram_rules import Refusal, check_commands, check_message, require

TOKEN = "111:FAKEFAKE"
USERNAME = "project_bot"

CONFLICT = Refusal(
    409, "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running"
)
UNAUTHORIZED = Refusal(401, "Unauthorized")
BAD_GATEWAY = Refusal(502, "Bad Gateway")
# The connection is closed with no answer.
DROPPED = Refusal(0, "")
# A tap that was not confirmed comes again, and the bot cannot know that it was answered.
_TOO_OLD = Refusal(400, "Bad Request: query is too old and response timeout expired or query ID is invalid")
_UNFORESEEABLE = ("not modified", "not found")


def flood(seconds: int) -> Refusal:
    return Refusal(429, f"Too Many Requests: retry after {seconds}", seconds)


class Call(NamedTuple):
    time: float
    method: str
    parameters: dict[str, Any]
    status: int


class FakeBotApi:
    """Use as `with FakeBotApi() as api`."""

    def __init__(self) -> None:
        self.token = TOKEN
        self.calls: list[Call] = []
        # What the bot sent that Telegram would not take, as against the faults that a test asked for.
        self.mistakes: list[str] = []
        # The bot's messages by number, as they are now.
        self.messages: dict[int, dict[str, Any]] = {}
        self.answers_to_taps: dict[str, dict[str, Any] | None] = {}
        self.commands: list[dict[str, str]] = []
        self.updates: list[dict[str, Any]] = []
        self.stalled: list[str] = []
        self.update_ids = count(41)
        self.message_ids = count(1)
        # By tap: how many more times it was handed out than answered.
        self._unanswered: Counter[str] = Counter()
        self._faults: dict[str, list[Refusal]] = defaultdict(list)
        self._stalls: dict[str, threading.Event] = {}
        self._chats: set[int] = set()
        self._allowed: list[str] = []
        self._polls = 0
        self._quiet_until = 0.0
        self._changed = threading.Condition()
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for stall in self._stalls.values():
            stall.set()
        self.fail("getUpdates", DROPPED)
        self._server.shutdown()
        self._server.server_close()

    def fail(self, method: str, *faults: Refusal) -> None:
        """The method's next calls get these, in order. A poll that is waiting gets the first."""
        with self._changed:
            self._faults[method] += faults
            self._changed.notify_all()

    def heal(self) -> None:
        self._faults.clear()

    def stall(self, method: str) -> threading.Event:
        """Calls of the method hang until the event is set."""
        return self._stalls.setdefault(method, threading.Event())

    def push(self, kind: str, content: dict[str, Any]) -> dict[str, Any]:
        with self._changed:
            self._chats.add(content.get("message", content)["chat"]["id"])
            update = {"update_id": next(self.update_ids), kind: content}
            if not self._allowed or kind in self._allowed:
                self.updates.append(update)
            self._changed.notify_all()
            return update

    def in_one_poll(self) -> threading.Condition:
        """What is pushed in this `with` block arrives together."""
        return self._changed

    def resend(self, update: dict[str, Any]) -> None:
        """As if the poll that confirmed it had never arrived."""
        with self._changed:
            self.updates.insert(0, update)
            self._changed.notify_all()

    def calls_of(self, method: str) -> list[Call]:
        return [call for call in self.calls if call.method == method]

    def answer(self, token: str, method: str, parameters: dict[str, Any]) -> Any:
        if method in self._stalls:
            self.stalled.append(method)
            self._stalls[method].wait()
        with self._changed:
            status = 200
            try:
                if token != self.token:
                    raise UNAUTHORIZED
                self._raise_fault(method)
                return self._carry_out(method, parameters)
            except Refusal as refusal:
                status = refusal.status
                raise
            finally:
                self.calls.append(Call(time.monotonic(), method, parameters, status))

    def _raise_fault(self, method: str) -> None:
        if self._faults[method]:
            fault = self._faults[method].pop(0)
            self._quiet_until = time.monotonic() + fault.retry_after
            raise fault
        if (
            method in ("sendMessage", "editMessageText")
            and (left := self._quiet_until - time.monotonic()) > 0
        ):
            self.mistakes.append(f"{method} came before retry_after had passed")
            raise flood(int(left) + 1)

    def _carry_out(self, method: str, parameters: dict[str, Any]) -> Any:
        methods = {
            "getMe": lambda: {"id": 111, "is_bot": True, "first_name": "Project", "username": USERNAME},
            "getUpdates": lambda: self._get_updates(**parameters),
            "sendMessage": lambda: self._send(parameters),
            "editMessageText": lambda: self._edit(parameters),
            "answerCallbackQuery": lambda: self._answer_tap(parameters),
            "setMyCommands": lambda: self._set_commands(parameters["commands"]),
        }
        try:
            require(method in methods, f"no method {method}")
            return methods[method]()
        except Refusal as refusal:
            is_unforeseeable = refusal is _TOO_OLD or refusal.description.endswith(_UNFORESEEABLE)
            if refusal.status == 400 and not is_unforeseeable:
                self.mistakes.append(f"{method}: {refusal.description}: {parameters}")
            raise

    def _get_updates(
        self, offset: int = 0, limit: int = 100, timeout: int = 0, allowed_updates: list[str] | None = None
    ) -> list[dict[str, Any]]:
        self._allowed = self._allowed if allowed_updates is None else allowed_updates
        self.updates = (
            self.updates[offset:] if offset < 0 else [u for u in self.updates if u["update_id"] >= offset]
        )
        poll = self._polls = self._polls + 1
        self._changed.notify_all()
        self._changed.wait_for(
            lambda: self.updates or self._polls != poll or self._faults["getUpdates"], timeout
        )
        if self._polls != poll:
            raise CONFLICT
        self._raise_fault("getUpdates")
        updates = self.updates[:limit]
        self._unanswered.update(each["callback_query"]["id"] for each in updates if "callback_query" in each)
        return updates

    def _send(self, content: dict[str, Any]) -> dict[str, Any]:
        if content["chat_id"] not in self._chats:
            raise Refusal(403, "Forbidden: bot can't initiate conversation with a user")
        check_message(content)
        number = next(self.message_ids)
        self.messages[number] = content | {"message_id": number}
        return {"message_id": number, "chat": {"id": content["chat_id"]}, "text": content["text"]}

    def _edit(self, content: dict[str, Any]) -> dict[str, Any]:
        old = self.messages.get(content["message_id"], {})
        require(old.get("chat_id") == content["chat_id"], "message to edit not found")
        check_message(content)
        new = {key: content.get(key) for key in ("text", "entities", "reply_markup")}
        require(any(old.get(key) != value for key, value in new.items()), "message is not modified")
        self.messages[content["message_id"]] = old | new
        return {"message_id": content["message_id"], "text": content["text"]}

    def _answer_tap(self, answer: dict[str, Any]) -> bool:
        tap = answer["callback_query_id"]
        require(self._unanswered[tap], "query ID is invalid")
        self._unanswered[tap] -= 1
        if self.answers_to_taps[tap] is not None:
            raise _TOO_OLD
        require(len(answer.get("text", "").encode("utf-16-le")) <= 400, "MESSAGE_TOO_LONG")
        self.answers_to_taps[tap] = answer
        return True

    def _set_commands(self, commands: list[dict[str, str]]) -> bool:
        check_commands(commands)
        self.commands = commands
        return True


class _Server(ThreadingHTTPServer):
    def __init__(self, api: FakeBotApi) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.api = api


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        # A keeper that is stopped leaves its poll behind.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_POST(self) -> None:
        token, _, method = self.path.removeprefix("/bot").partition("/")
        # A keeper may be killed between its headers and its body.
        if not (sent := self.rfile.read(int(self.headers["Content-Length"]))):
            return
        parameters = json.loads(sent)
        try:
            status, answer = 200, {"ok": True, "result": self.server.api.answer(token, method, parameters)}
        except Refusal as refusal:
            if refusal is DROPPED:
                return
            status = refusal.status
            answer = {"ok": False, "error_code": status, "description": refusal.description}
            answer |= {"parameters": {"retry_after": refusal.retry_after}} if refusal.retry_after else {}
        # A proxy's error page is no JSON, and may quote the address.
        body = (f"<h1>Cannot POST {self.path}</h1>" if status == 502 else json.dumps(answer)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Calls are recorded, not printed."""
