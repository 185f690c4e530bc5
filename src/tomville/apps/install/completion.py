"""Tab completion. The scripts hold no command: they ask `tmv __complete`, so no update outdates them."""

from pathlib import Path
from typing import Annotated, Literal

from tomville.actions.context import Context
from tomville.actions.declare import action


@action(
    "completion",
    text=lambda result: str(result["script"]).rstrip("\n"),
    examples=("tmv completion bash", "tmv completion fish > ~/.config/fish/completions/tmv.fish"),
)
def completion(
    _: Context, shell: Annotated[Literal["bash", "zsh", "fish"], "bash, zsh or fish"]
) -> dict[str, str]:
    """Print the script that gives a shell tab completion.

    Its first lines say where to put it.
    """
    return {"shell": shell, "script": (Path(__file__).parent / f"shells/tmv.{shell}").read_text("utf-8")}
