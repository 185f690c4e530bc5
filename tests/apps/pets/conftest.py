import pytest

from tomville.base.paths import config_dir


@pytest.fixture
def sprites(sandbox):
    return config_dir() / "sprites"
