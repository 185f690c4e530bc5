"""The doctor's line about a keeper that belongs to another copy of Tomville."""

import os
import sys
from collections.abc import Iterator

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.install import keepers


def check(ctx: Context) -> Iterator[Finding]:
    other = keepers.environment_of(ctx.ville)
    if other and os.path.realpath(other) != os.path.realpath(sys.prefix):
        text = f"the keeper runs another copy of Tomville, the one in {other}"
        yield Finding("Keeper", "warning", text, "tmv keeper stop && tmv keeper start")
