import sqlite3
from contextlib import closing
from pathlib import Path

import tomlkit

TEAM = """\
name = "shop"

[agents.boss]
kind = "claude"

[agents.ann]
kind = "codex"

[agents.clerk]
kind = "claude"
role = "secretary"
"""
ANN, CLERK = ({"TOMVILLE_AGENT": name} for name in ("ann", "clerk"))


def write_accounts(content):
    file = Path.home() / ".config/tomville/email.toml"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode())
    file.chmod(0o600)
    return file


def write_account(keys):
    return write_accounts(tomlkit.dumps({"accounts": {"work": keys}}))


def in_store(sql, *values):
    """As an agent in a sandbox can."""
    with closing(sqlite3.connect(".tomville/state/ville.db", timeout=30, isolation_level=None)) as store:
        return store.execute(sql, values).fetchall()
