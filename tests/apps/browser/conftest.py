import platform
import shlex
import sys

import pytest

from tests.apps.browser.site import Site
from tests.support import agent_clis
from tests.support.counterparts import require
from tests.support.system import find_program
from tests.support.ville import Ville

# No name resolves, so nothing leaves loopback.
_CLOSED = ("--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")


@pytest.fixture
def ville(sandbox):
    return Ville(sandbox)


@pytest.fixture
def web(sandbox, ville):
    """The real Chromium and agent-browser on the sandbox's PATH, and a site for them."""
    require("chromium")
    if not agent_clis.is_installed("agent-browser"):
        pytest.skip(f"needs agent-browser: run {agent_clis.INSTALL_COMMAND}")
    # A global install links the native program in the same way.
    processor = "x64" if platform.machine() == "x86_64" else "arm64"
    native = (
        agent_clis.executable("agent-browser")
        .resolve()
        .with_name(f"agent-browser-{sys.platform}-{processor}")
    )
    native.chmod(0o755)
    (sandbox.bin / "agent-browser").symlink_to(native)
    sandbox.install("chromium", f'exec {shlex.join([find_program("chromium"), *_CLOSED])} "$@"')
    with Site() as site:
        yield site
