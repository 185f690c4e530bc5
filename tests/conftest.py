"""Every test runs as a throwaway user, and in CI none may be skipped."""

import contextlib
import os
from collections.abc import Generator, Iterator
from typing import TypeVar
from unittest import mock

import pytest

from tests.support.counterparts import require
from tests.support.fake_control import FakeAgents
from tests.support.real_agents import RealAgents
from tests.support.sandbox import Sandbox
from tests.support.sites import HerdrSite, Site, TmuxSite, fake_herdr_site, real_herdr_site

Report = TypeVar("Report", pytest.TestReport, pytest.CollectReport)

SKIPS_FORBIDDEN = os.environ.get("TOMVILLE_NO_SKIPS") == "1"


@pytest.fixture(autouse=True)
def sandbox() -> Iterator[Sandbox]:
    """The test's own process moves in too: it has the sandbox's environment, and works in its project."""
    with Sandbox() as box, mock.patch.dict(os.environ, box.env, clear=True), contextlib.chdir(box.project):
        yield box


@pytest.fixture
def fake_agents(sandbox: Sandbox) -> FakeAgents:
    require("tmux")
    return FakeAgents(sandbox)


@pytest.fixture
def real_agents(sandbox: Sandbox) -> Iterator[RealAgents]:
    require("tmux", "node", "claude", "codex", "network namespace")
    with RealAgents(sandbox) as agents:
        yield agents


@pytest.fixture(params=["tmux", "herdr"])
def site(request: pytest.FixtureRequest, sandbox: Sandbox) -> Iterator[Site]:
    """Runs the test once in each host. These tests are the hosts' contract."""
    require("tmux")
    if request.param == "tmux":
        yield TmuxSite(sandbox)
    elif program := request.config.getoption("real_herdr"):
        with real_herdr_site(sandbox, program) as herdr:
            yield herdr
    else:
        with fake_herdr_site(sandbox) as herdr:
            yield herdr


@pytest.fixture
def herdr_site(sandbox: Sandbox) -> Iterator[HerdrSite]:
    """Always the fake, which a test may break."""
    require("tmux")
    with fake_herdr_site(sandbox) as herdr:
        yield herdr


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--real-herdr",
        type=os.path.abspath,
        metavar="PROGRAM",
        help="run only the hosts' contract, against it",
    )


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Function]) -> None:
    if config.getoption("real_herdr"):
        items[:] = [
            item
            for item in items
            if hasattr(item, "callspec") and item.callspec.params.get("site") == "herdr"
        ]


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport() -> Generator[None, pytest.TestReport, pytest.TestReport]:
    return _fail_forbidden_skip((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report() -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    return _fail_forbidden_skip((yield))


def _fail_forbidden_skip(report: Report) -> Report:
    if SKIPS_FORBIDDEN and report.skipped and isinstance(report.longrepr, tuple):
        report.outcome = "failed"
        report.longrepr = f"{report.longrepr[2]} (TOMVILLE_NO_SKIPS=1 forbids skips)"
    return report
