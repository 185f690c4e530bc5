from contextlib import ExitStack, closing

import pytest

from tomville.actions.context import scratch
from tomville.demo.cast import Actor


class Ville:
    """A scratch ville: `ctx` is the viewer's, and the agents act over a connection of their own."""

    def __init__(self, folder, names, settings):
        tables = "".join(f'[agents.{name}]\nkind = "codex"\n' for name in names)
        self.ctx = scratch(folder, f'name = "shop"\nowner = "owner"\n{settings}\n{tables}')
        self.other = self.ctx.reopened()
        self._actors = {name: Actor(self.other, name, "codex") for name in [*names, "owner"]}

    def __getitem__(self, name):
        return self._actors[name]

    def close(self):
        self.ctx.close()
        self.other.close()


@pytest.fixture
def ville_of(tmp_path_factory):
    """Takes each agent's status, or None for one that is not running. The first is the lead."""
    with ExitStack() as stack:

        def make(settings="", **statuses):
            ville = stack.enter_context(closing(Ville(tmp_path_factory.mktemp("ville"), statuses, settings)))
            for name, status in statuses.items():
                if status:
                    ville[name].arrive(status)
            return ville

        yield make
