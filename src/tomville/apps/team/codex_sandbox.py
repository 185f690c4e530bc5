"""Codex's sandbox cannot start under PRoot. Only the owner turns it off, and never unasked."""

from tomville.base.proot import is_proot

OFF = "danger-full-access"
FAULT = "Codex's sandbox cannot start under PRoot, so every command that it runs will fail"


def is_in_the_way(kind: str, sandbox: str) -> bool:
    return kind == "codex" and sandbox != OFF and is_proot()


def command_to_turn_off(name: str) -> str:
    return f"tmv config set agents.{name}.sandbox {OFF}"
