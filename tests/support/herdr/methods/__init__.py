"""The socket's methods. Each takes the session, and its params as keywords.

One returns its result or, if it waits or streams, an iterator of results and events, with None for each tick.
"""

from tests.support.herdr.methods import agents, panes, server, tabs, workspaces, worktrees

METHODS = {
    name: method
    for module in (agents, panes, server, tabs, workspaces, worktrees)
    for name, method in module.METHODS.items()
}
