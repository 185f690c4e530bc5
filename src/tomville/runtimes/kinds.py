"""The agent CLIs that can be on a team. Each kind is also the name of its program."""

# These two report through hooks. The rest only have a pane, and read their mail with `tmv inbox`.
HOOKED_KINDS = ("claude", "codex")
KINDS = (
    *HOOKED_KINDS,
    "gemini", "pi", "cursor", "devin", "agy", "cline", "omp", "mastracode", "opencode", "copilot", "kimi",
    "kiro", "droid", "amp", "grok", "hermes", "kilo", "qodercli", "qwen", "letta", "maki", "muse",
)  # fmt: skip


def kind_in_name(name: str) -> str:
    """`codex` for `codex1` or `codex-review`; empty if the name does not say."""
    stem = name.replace("_", "-").partition("-")[0].rstrip("0123456789")
    return stem if stem in KINDS else ""
