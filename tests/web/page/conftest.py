from contextlib import ExitStack

import pytest

from tests.support.browser_page import chromium, visit
from tests.support.ville import Ville
from tests.support.web import Web

__all__ = ["chromium", "visit"]


@pytest.fixture
def ville(sandbox):
    return Ville(sandbox)


@pytest.fixture
def serve(sandbox):
    """Starts `tmv web` with these options."""
    with ExitStack() as servers:
        yield lambda *options: servers.enter_context(Web(sandbox, *options))


@pytest.fixture
def server(ville, serve):
    return serve()
