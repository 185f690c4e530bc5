"""The agent CLIs that can be on a team."""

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


def kind_of_command(command: tuple[str, ...]) -> str:
    """The kind of agent that this command line runs, itself or through an interpreter; else ""."""
    names = [word.rpartition("/")[2] for word in command if not word.startswith("-")]
    if names and names[0].rstrip("0123456789.") in _INTERPRETERS:
        del names[0]
    return _KIND_OF_PROGRAM.get(names[0].partition(".")[0], "") if names else ""


def kind_in_name(name: str) -> str:
    """`codex` for `codex1` or `codex-review`; empty if the name does not say."""
    stem = name.replace("_", "-").partition("-")[0].rstrip("0123456789")
    return stem if stem in KINDS else ""
