import pytest

from tests.support.ville import Ville


@pytest.fixture
def ville(sandbox):
    return Ville(sandbox)
