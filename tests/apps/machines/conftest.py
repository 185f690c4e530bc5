from unittest import mock

import pytest

from tests.cli.running import write_ville
from tests.support.sshd import Far
from tests.support.ville import Ville


@pytest.fixture
def home(sandbox):
    return Ville(sandbox, "boss=claude", "ann=claude:tab")


@pytest.fixture
def far():
    with Far("chief=claude", "codex1=codex:tab") as machine:
        yield machine


@pytest.fixture
def no_keeper():
    """A ville for commands that run in the test's own process, and whose links nobody tends."""
    write_ville()
    with mock.patch("tomville.base.background.start_keeper"):
        yield
