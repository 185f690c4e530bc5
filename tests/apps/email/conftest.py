import pytest

from tests.apps.email.helpers import TEAM, write_account
from tests.cli.running import data, write_ville
from tests.support.mail_servers import MailServers, dovecot_program


@pytest.fixture(scope="session")
def running_servers():
    if not dovecot_program():
        pytest.skip("needs dovecot: not on PATH")
    with MailServers() as servers:
        yield servers


@pytest.fixture
def servers(running_servers):
    """With an empty inbox, an account for it, and a ville whose addresses are confirmed."""
    running_servers.reset()
    write_account(running_servers.account())
    write_ville(TEAM)
    data("config", "set", "agents.clerk.email", "owner@example.com")
    data("config", "set", "agents.ann.email_allowed", '["pal@example.com"]')
    return running_servers
