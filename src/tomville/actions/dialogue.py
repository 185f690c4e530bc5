"""How an action speaks to whoever called it, apart from its result."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tomville.actions.program import Program


class Dialogue:
    """Nobody is listening. A front end that has a person to ask overrides it."""

    # Where the call came from: "cli", "office", "telegram", "web" (the page) or "api" (a script). Decisions
    # and messages are marked with it.
    surface = "cli"
    # Whether it came over HTTP, from where nothing may choose what this machine runs.
    is_remote = False
    can_ask = False
    # Whether a script reads the result as data.
    as_json = False
    # Set by an action to have this process become another program once the result is shown.
    # Only the command line obeys it, and only an action that has seen `can_become` may set it.
    successor: "Program | None" = None
    can_become = False

    def tell(self, text: str) -> None:
        """Progress and warnings."""

    def warn(self, text: str) -> None:
        """What must be heard even by one who asked for quiet."""
        self.tell(text)

    def ask(self, question: str, default: str) -> str:
        return default

    def confirm(self, question: str, *, default: bool) -> bool:
        return default
