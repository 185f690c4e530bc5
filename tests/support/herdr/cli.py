"""The `herdr` command. It runs as a script, with the standard library alone."""

import argparse
import json
import os
import socket
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def session_socket(env: Mapping[str, str], session: str | None) -> Path:
    base = Path(env.get("XDG_CONFIG_HOME") or Path(env["HOME"], ".config"), "herdr")
    return (base if session in (None, "default") else base / "sessions" / session) / "herdr.sock"


def exchange(socket_path: Path, request: dict[str, Any]) -> dict[str, Any]:
    with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as replies:
        connection.connect(str(socket_path))
        connection.sendall(json.dumps(request).encode() + b"\n")
        if not (line := replies.readline()):
            raise ConnectionError("the server closed the connection with no reply")
        return json.loads(line)


def parse_options(version: str, arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="herdr", allow_abbrev=False)
    parser.add_argument("--version", "-V", action="version", version=f"herdr {version}")
    parser.add_argument("--session")
    verbs = (
        parser.add_subparsers(required=True).add_parser("agent").add_subparsers(dest="verb", required=True)
    )
    verbs.add_parser("list")
    prompt = verbs.add_parser("prompt", allow_abbrev=False)
    prompt.add_argument("target")
    prompt.add_argument("text")
    prompt.add_argument("--wait", action="store_true")
    prompt.add_argument("--until", action="append", choices=["idle", "working", "blocked", "done", "unknown"])
    prompt.add_argument("--timeout", type=int)
    options = parser.parse_args(arguments)
    if options.verb == "prompt" and not options.wait and (options.until or options.timeout is not None):
        prompt.error("--until and --timeout require --wait")
    return options


def params_of(options: argparse.Namespace) -> dict[str, Any]:
    if options.verb == "list":
        return {}
    wait = {"until": options.until or [], "timeout_ms": options.timeout} if options.wait else None
    return {"target": options.target, "text": options.text, "wait": wait}


def main(version: str, *arguments: str) -> int:
    options = parse_options(version, list(arguments))
    inherited = None if options.session else os.environ.get("HERDR_SOCKET_PATH")
    path = inherited or session_socket(os.environ, options.session or os.environ.get("HERDR_SESSION"))
    request_id = f"cli:agent:{options.verb}"
    try:
        exchange(path, {"id": "cli:ping", "method": "ping", "params": {}})
        reply = exchange(
            path, {"id": request_id, "method": f"agent.{options.verb}", "params": params_of(options)}
        )
    except OSError:
        error = {"code": "server_not_running", "message": f"no herdr server is running at {path}"}
        reply = {"id": request_id, "error": error}
    print(json.dumps(reply), file=sys.stderr if "error" in reply else sys.stdout)
    return 1 if "error" in reply else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
