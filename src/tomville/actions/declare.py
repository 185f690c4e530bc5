"""An action is declared once, as a typed function. Its command, help, schema and route come from that.

Parameters before `*` are the command's positional arguments and those after it are its options. Each is
`Annotated[type, "what it is"]`, with `WORDS`, `LOCAL`, `Bare(...)` or `Short(...)` after that where it
applies. A parameter `from_` is the option `--from`.
"""

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple, get_args, get_origin

Who = Literal["anyone", "owner", "lead", "lead_or_newcomer"]
# What an action changes. A dry run undoes "store" by itself; an "outside" action must heed `ctx.dry_run`.
Writes = Literal["", "store", "outside"]

REQUIRED: Any = object()
# Marks a last positional text that may be typed without quotes.
WORDS = object()
# Marks a parameter that the API leaves out: it names a file or a program, or makes the call wait or stream.
LOCAL = object()


class Art(str):
    """Tomville's own drawing, which `Dialogue.tell` passes on with its colours."""


class Bare:
    """Marks an option whose value may be left out, as in `--watch` for `--watch 2`."""

    def __init__(self, value: object) -> None:
        self.value = value


class Short:
    """Gives an option a short flag beside its own, as in `-n`."""

    def __init__(self, flag: str) -> None:
        self.flag = flag


class Param(NamedTuple):
    name: str
    kind: type
    meaning: str
    default: Any
    positional: bool
    choices: tuple[str, ...]
    takes_words: bool
    bare: Bare | None
    short_flags: tuple[str, ...]
    is_local: bool

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def label(self) -> str:
        """As it is written in a usage line."""
        return self.name.upper() if self.positional else self.flag


class Action(NamedTuple):
    name: str
    # Returns plain data, or an iterator of it for a stream.
    function: Callable[..., Any]
    text: Callable[[Any], str]
    who: Who
    writes: Writes
    examples: tuple[str, ...]
    # Whether a result, though it is shown, means exit code 1.
    failed: Callable[[Any], bool] | None
    # What a terminal gets in place of `text`, piece by piece. It is not cleaned, so it may hold colours, and
    # must itself keep outside text as text.
    art: Callable[[Any], Iterator[str]] | None = None
    # Whether its result is the very thing that was asked for, although it may write. Then -q leaves it.
    informs: bool = False
    # Whether the API offers it. Then no parameter but a `LOCAL` one may choose a program or a file.
    remote: bool = False
    # Whether its result is more than a link that can only watch may see.
    private: bool = False
    # For one that may write: the arguments with which it only reads. The API offers that as a GET.
    looks_with: dict[str, object] | None = None

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").partition("\n")[0]

    @property
    def details(self) -> str:
        return " ".join((self.function.__doc__ or "").partition("\n")[2].split())

    @property
    def params(self) -> list[Param]:
        """Read from the function itself: `inspect` costs more to import than a whole command may."""
        code = self.function.__code__
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        positional = names[: code.co_argcount]
        defaults = dict(zip(reversed(positional), reversed(self.function.__defaults__ or ()), strict=False))
        defaults |= self.function.__kwdefaults__ or {}
        hints = self.function.__annotations__
        return [
            _param(name, hints[name], defaults.get(name, REQUIRED), name in positional) for name in names[1:]
        ]


def action(
    name: str,
    *,
    text: Callable[[Any], str],
    examples: tuple[str, ...],
    who: Who = "anyone",
    writes: Writes = "",
    failed: Callable[[Any], bool] | None = None,
    art: Callable[[Any], Iterator[str]] | None = None,
    informs: bool = False,
    remote: bool = False,
    private: bool = False,
    looks_with: dict[str, object] | None = None,
) -> Callable[[Callable[..., Any]], Action]:
    return lambda function: Action(
        name, function, text, who, writes, examples, failed, art, informs, remote, private, looks_with
    )


def _param(name: str, hint: Any, default: Any, positional: bool) -> Param:
    kind, meaning, *marks = get_args(hint)
    if type(None) in get_args(kind):
        kind = get_args(kind)[0]
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    bare = next((mark for mark in marks if isinstance(mark, Bare)), None)
    return Param(
        name.removesuffix("_"),
        str if choices else get_origin(kind) or kind,
        meaning,
        default,
        positional,
        choices,
        WORDS in marks,
        bare,
        tuple(mark.flag for mark in marks if isinstance(mark, Short)),
        LOCAL in marks,
    )
