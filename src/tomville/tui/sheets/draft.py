"""A mail that waits for the owner. As with a permission, all of it is read before it can be sent."""

from typing import TYPE_CHECKING

from tomville.staging.look import Record
from tomville.tui.sheets.approval import ApprovalSheet

if TYPE_CHECKING:
    from tomville.tui.sheets.reception import Reception

_CHOICES = [{"action": "allow", "label": "Send"}, {"action": "deny", "label": "Discard"}]


class DraftSheet(ApprovalSheet):
    def __init__(self, reception: "Reception", need: Record) -> None:
        draft = reception.read("email draft show", id=need["id"])
        super().__init__(reception, _as_request(draft, need["since"]))
        self._version = draft["version"]

    def decide(self, choice: str, **values: object) -> None:
        if choice == "allow":
            self.carry_out("email draft send", self._tried, id=self.request["id"], seen=self._version)
        else:
            self.carry_out("email draft discard", lambda _: self.close(), id=self.request["id"], **values)

    def _tried(self, draft: Record) -> None:
        if draft["problem"]:
            self.failed(f"Not sent: {draft['problem']}")
        else:
            self.close()

    def _read_state(self) -> None:
        state = self.reception.read("email draft show", id=self.request["id"])["state"]
        if state in ("sent", "discarded"):
            self.request = {**self.request, "state": state, "outcome": f"It is {state}.", "choices": []}
            self.tone, self.trouble = "dim", ""


def _as_request(draft: Record, since: str) -> Record:
    parts = {
        "To": "\n".join(draft["to"]),
        "Cc": "\n".join(draft["cc"]),
        "Subject": draft["subject"],
        "Text": draft["body"],
    }
    return dict.fromkeys(("tool", "subagent", "folder", "expires"), "") | {
        "id": draft["id"],
        "agent": draft["author"],
        "title": f"{draft['author']} · mail {draft['id']}",
        "state": "pending",
        "machine": None,
        "queued": None,
        "time": since,
        "outcome": draft["problem"] and f"Not sent: {draft['problem']}",
        "choices": _CHOICES,
        "input": draft,
        "parts": [{"label": label, "text": text, "format": "text"} for label, text in parts.items() if text],
    }
