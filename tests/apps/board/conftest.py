from unittest import mock

import pytest

from tests.cli.running import TEAM, write_ville
from tests.support.counterparts import require
from tests.support.github import FakeGitHub


@pytest.fixture
def github(sandbox):
    require("gh", "git")
    write_ville(f'{TEAM}\n[board]\nsource = "github"\n')
    with FakeGitHub(sandbox) as fake:
        yield fake


@pytest.fixture
def no_keeper():
    """So that GitHub is asked only when the test runs `board check`."""
    with (
        mock.patch("tomville.base.background.start_keeper"),
        mock.patch("tomville.apps.tasks.mirroring._PATIENCE_SECONDS", 0),
    ):
        yield
