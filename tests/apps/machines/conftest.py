import pytest

from tests.support.sshd import Far
from tests.support.ville import Ville


@pytest.fixture
def home(sandbox):
    return Ville(sandbox, "boss=claude", "ann=claude:tab")


@pytest.fixture
def far():
    with Far("chief=claude", "codex1=codex:tab") as machine:
        yield machine
