"""Starting a ville's real agent CLIs, with the answers that their user would give."""

from tests.support.real_agents import RealAgents
from tests.support.sandbox import Sandbox
from tests.support.ville import Ville


def trusted_ville(sandbox: Sandbox, real_agents: RealAgents, *agents: str) -> Ville:
    sandbox.init_git()
    real_agents.trust(sandbox.project)
    return Ville(sandbox, *agents)


def start_alone(sandbox: Sandbox, real_agents: RealAgents, cli: str) -> Ville:
    """A ville whose one agent, `solo`, has had its first message."""
    ville = trusted_ville(sandbox, real_agents, f"solo={cli}")
    ville.up("--no-office")
    if cli == "codex":
        real_agents.trust_codex_hooks(ville.pane("solo"))
    ville.wait_until_settled("solo")
    return ville


def times_told(real_agents: RealAgents, agent: str, text: str) -> int:
    """How many prompts of the agent's latest conversation hold this text."""
    return sum(text in prompt for prompt in real_agents.model.requests_from(agent)[-1].user_texts)
