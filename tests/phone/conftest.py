import pytest

from tests.support.telegram import fake_telegram, pair
from tests.support.ville import Ville


@pytest.fixture
def api(sandbox):
    with fake_telegram(sandbox) as api:
        yield api


@pytest.fixture
def ville(sandbox, api):
    sandbox.env["TOMVILLE_GRACE_SECONDS"] = "0"
    return Ville(sandbox)


@pytest.fixture
def phone(sandbox, api, ville):
    """Paired, with approvals on and the mode `all`."""
    sandbox.tmv("mode", "all")
    yield pair(sandbox, api, "--approvals", "on")
    assert "Traceback" not in (ville.private / "keeper.log").read_text()
