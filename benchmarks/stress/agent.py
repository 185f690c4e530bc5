"""A fake Claude Code that carries out orders, one a turn, through its hooks and its own `tmv`.

An order is `orders/TOKEN`. It is renamed to `taken/TOKEN.PID`, and what came of it is `outcomes/TOKEN`.
"""

import asyncio
import json
import os
from typing import Any

from tests.support import fake_agent

_PROMPT = "Go on with your work"


class Worker(fake_agent.FakeClaude):
    order: dict[str, Any] | None = None

    def obey_control(self) -> None:
        """Nothing steers it but its orders."""
        folder = self.files.keys.parent
        if self.started and not (self.turn or self.prompts or self.order):
            for file in sorted(folder.glob("orders/k*"))[:1]:
                self.order = json.loads(file.read_text())
                file.rename(folder / f"taken/{file.name}.{os.getpid()}")
                self.prompts.append(_PROMPT)

    async def take_turn(self, prompt: str) -> None:
        await super().take_turn(prompt)
        self.files.keys.with_name("stopping").unlink(missing_ok=True)

    async def work(self, prompt: str) -> None:
        if prompt == _PROMPT and (order := self.order):
            call = {"tool_name": "Bash", "tool_input": {"command": f"make {order['token']}"}}
            await self.hooks.fire("PreToolUse", **call)
            outcome = await (self._carry_out(order["arguments"]) if order["arguments"] else self._ask(call))
            draft = self.files.keys.with_name("outcome")
            draft.write_text(json.dumps(outcome))
            draft.rename(draft.with_name("outcomes") / order["token"])
            self.order = None
            await self.hooks.fire("PostToolUse", **call)
        self.files.keys.with_name("stopping").touch()

    async def _ask(self, call: dict[str, Any]) -> tuple[int, str]:
        """With no decision from the hook, it goes on as if the owner had said no at the terminal."""
        self.dialog = "permission"
        await self.hooks.fire("PermissionRequest", **call)
        self.dialog = None
        return 0, self.hooks.printed["PermissionRequest"]

    async def _carry_out(self, arguments: list[str]) -> tuple[int, str]:
        if arguments[:2] == ["doc", "edit"]:
            code, read = await _tmv("doc", "read", arguments[2])
            if code:
                return code, read
            arguments = [*arguments, "--base", json.loads(read)["version"]]
        return await _tmv(*arguments)


async def _tmv(*arguments: str) -> tuple[int, str]:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        "tmv", "--json", *arguments, stdin=asyncio.subprocess.DEVNULL, stdout=pipe, stderr=pipe
    )
    printed, complaint = await process.communicate()
    return await process.wait(), (printed or complaint).decode()


def main() -> None:
    fake_agent.main(Worker)
