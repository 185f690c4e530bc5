"""The real Claude Code and Codex in a sandbox: dummy keys, a scripted model, and no network but loopback."""

import json
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Self

from tests.support.agent_clis import INSTALL_COMMAND, PINNED_VERSIONS, executable, is_installed
from tests.support.model import AGENT_HEADER, ScriptedModel
from tests.support.network import LoopbackNetwork
from tests.support.sandbox import Sandbox
from tests.support.sites import Site
from tests.support.system import find_program
from tests.support.waiting import wait_for

START_SECONDS = 90

_MAX_PRESSES = 10
_PROMPT_MARKS = ("manual mode on", "› Ask Codex to do anything")
_CODEX_CONFIG = """\
model = "scripted-model"
model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "Scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
env_http_headers = {{ "{agent_header}" = "TOMVILLE_AGENT" }}

# The sandbox's files are all in the temporary folder, which Codex would otherwise let commands write.
[sandbox_workspace_write]
exclude_slash_tmp = true
exclude_tmpdir_env_var = true
"""


class RealAgents:
    """Use as `with RealAgents(sandbox) as agents`, before the sandbox's tmux server starts.

    The `claude` and `codex` that this puts on the sandbox's PATH enter the namespace first, whoever starts
    them, and refuse to run once it is gone.
    """

    def __init__(self, sandbox: Sandbox) -> None:
        node = find_program("node")
        if node is None or not all(map(is_installed, PINNED_VERSIONS)):
            raise RuntimeError(f"The agent CLIs are missing. Install Node.js and run {INSTALL_COMMAND}.")
        self._sandbox = sandbox
        # Where the panes are: the sandbox's tmux, unless a test sets another host.
        self.terminal: Sandbox | Site = sandbox
        self.claude_config = sandbox.home / ".claude"
        self.codex_home = sandbox.home / ".codex"
        # Without the sandbox's marker, so that the holder is not among `sandbox.processes()`.
        self.network = LoopbackNetwork({"PATH": sandbox.env["PATH"]})
        self.model = ScriptedModel(self.network.listen())
        self._set_up_claude()
        self._set_up_codex(node)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.model.close()
        self.network.close()

    def trust(self, folder: Path) -> None:
        """Record in both CLIs that the user trusts a folder."""
        self.trust_in_claude(folder)
        codex_file = self.codex_home / "config.toml"
        table = f"[projects.{json.dumps(str(folder), ensure_ascii=False)}]"
        if table not in (config := codex_file.read_text()):
            codex_file.write_text(f'{config}\n{table}\ntrust_level = "trusted"\n')

    def trust_in_claude(self, folder: Path) -> None:
        """Until then Claude Code runs no hook there."""
        claude_file = self.claude_config / ".claude.json"
        state = json.loads(claude_file.read_bytes()) if claude_file.exists() else {}
        state.setdefault("projects", {}).setdefault(str(folder), {})["hasTrustDialogAccepted"] = True
        claude_file.write_text(json.dumps(state))

    def trust_codex_folder(self, pane: str) -> None:
        question = "Trust this folder?"
        self.terminal.wait_for_screen(pane, question, START_SECONDS)
        self.press_until(pane, "Enter", lambda screen: question not in screen)

    def trust_codex_hooks(self, pane: str) -> None:
        """Wait for Codex's "Hooks need review" screen, and choose "Trust all and continue"."""
        self.terminal.wait_for_screen(pane, "Trust all and continue", START_SECONDS)
        self.press_until(pane, "2", lambda screen: "› 2. Trust all and continue" in screen)
        self.press_until(pane, "Enter", lambda screen: "Hooks need review" not in screen)

    def press_until(self, pane: str, key: str, done: Callable[[str], bool]) -> None:
        """Answer a dialog. One that has just opened may drop the key, so press again as a person would."""
        for presses_left in reversed(range(_MAX_PRESSES)):
            self.terminal.press(pane, key)
            try:
                wait_for(lambda: self.terminal.screen(pane), 3, f"{key} to take effect", until=done)
            except AssertionError:
                if not presses_left:
                    raise
            else:
                return

    def wait_for_prompt(self, pane: str) -> str:
        """Wait until either CLI shows its input box and is not working, and return the screen."""
        return wait_for(
            lambda: self._sandbox.screen(pane),
            START_SECONDS,
            f"an agent's prompt in pane {pane}",
            until=lambda screen: any(m in screen for m in _PROMPT_MARKS) and "esc to interrupt" not in screen,
        )

    def submit(self, pane: str, prompt: str) -> None:
        """Paste a short prompt into either CLI and press Enter."""
        self._sandbox.tmux("load-buffer", "-b", f"prompt{pane}", "-", stdin=prompt)
        self._sandbox.tmux("paste-buffer", "-dp", "-b", f"prompt{pane}", "-t", pane)
        self._sandbox.wait_for_screen(pane, prompt[:30].partition("\n")[0])
        self._sandbox.press(pane, "Enter")

    def _set_up_claude(self) -> None:
        self.claude_config.mkdir(exist_ok=True)
        (self.claude_config / "settings.json").write_text(
            json.dumps({"permissions": {"defaultMode": "default"}})
        )
        self._sandbox.env |= {
            "CLAUDE_CONFIG_DIR": str(self.claude_config),
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_AUTH_TOKEN": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            # Skips the first-run wizard, which needs the internet.
            "IS_DEMO": "1",
        }
        name_the_agent = f'export ANTHROPIC_CUSTOM_HEADERS="{AGENT_HEADER}: $TOMVILLE_AGENT"'
        start = f'exec {shlex.quote(str(executable("claude")))} "$@"'
        self._sandbox.install("claude", self.network.confine(f"{name_the_agent}\n{start}"))

    def _set_up_codex(self, node: str) -> None:
        self.codex_home.mkdir(exist_ok=True)
        config = _CODEX_CONFIG.format(url=self.model.url, agent_header=AGENT_HEADER)
        (self.codex_home / "config.toml").write_text(config)
        self._sandbox.env |= {"CODEX_HOME": str(self.codex_home), "SCRIPTED_API_KEY": "dummy"}
        start = f'exec {shlex.join([node, str(executable("codex"))])} "$@"'
        self._sandbox.install("codex", self.network.confine(start))
