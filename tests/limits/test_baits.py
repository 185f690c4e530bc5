import sys

import pytest

from tests.limits import capped
from tests.limits.baits import BAITS
from tests.support.system import CHECKOUT


@pytest.mark.parametrize("parser", BAITS)
def test_no_input_costs_a_parser_more_than_its_size_warrants(sandbox, parser):
    command = (sys.executable, "-m", "tests.limits.baits", parser)
    ended = capped.run(sandbox, *command, caps=(20, 512 * capped.MIB), env={"PYTHONPATH": str(CHECKOUT)})
    assert ended.returncode == 0, (ended.stdout.splitlines()[-1:], ended.stderr[-1000:])
