"""The agent CLIs that can be on a team."""

from itertools import dropwhile

# These two report through hooks. The rest only have a pane, and read their mail with `tmv inbox`.
HOOKED_KINDS = ("claude", "codex")
KINDS = (
    *HOOKED_KINDS,
    "gemini", "pi", "cursor", "devin", "agy", "cline", "omp", "mastracode", "opencode", "copilot", "kimi",
    "kiro", "droid", "amp", "grok", "hermes", "kilo", "qodercli", "qwen", "letta", "maki", "muse",
)  # fmt: skip
# The programs that are not named as their kind is.
PROGRAMS = {"cursor": "cursor-agent", "kiro": "kiro-cli"}

_KIND_OF_PROGRAM = {PROGRAMS.get(kind, kind): kind for kind in KINDS}
_INTERPRETERS = ("node", "bun", "deno", "python", "sh", "bash", "dash", "zsh")
_ONE_SHOT = {"-p", "--print", "exec", "review", "-h", "--help", "-v", "-V", "--version"}


def kind_of_command(command: tuple[str, ...]) -> str:
    """The kind of agent that this command line runs, itself or through an interpreter; else ""."""
    name = "".join(_past_interpreter(command)[:1]).rpartition("/")[2]
    return _KIND_OF_PROGRAM.get(name.removesuffix(".exe").removesuffix(".js").removesuffix(".mjs"), "")


def will_show_prompt(command: tuple[str, ...]) -> bool:
    """Whether a Claude Code or Codex with this command line is sure to. With a subcommand it may not."""
    arguments = _past_interpreter(command)[1:]
    has_subcommand = any(not word.startswith("-") and word != "resume" for word in arguments[:1])
    return not has_subcommand and _ONE_SHOT.isdisjoint(arguments)


def _past_interpreter(command: tuple[str, ...]) -> tuple[str, ...]:
    if not command or command[0].rpartition("/")[2].rstrip("0123456789.") not in _INTERPRETERS:
        return command
    script = tuple(dropwhile(lambda word: word.startswith("-"), command[1:]))
    # An installed CLI comes by its path. `node pi.js` is somebody's own script.
    return script if script and "/" in script[0] else ()


def kind_in_name(name: str) -> str:
    """`codex` for `codex1` or `codex-review`; empty if the name does not say."""
    stem = name.replace("_", "-").partition("-")[0].rstrip("0123456789")
    return stem if stem in KINDS else ""
