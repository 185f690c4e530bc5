from contextlib import closing

import pytest

from tomville.actions.context import scratch
from tomville.actions.perform import perform
from tomville.config.declared import SHAPES
from tomville.demo.script import story, ville_toml
from tomville.store import journal


@pytest.mark.parametrize("answer", [None, "deny"])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shapes_story_clears_its_board_within_a_minute_and_goes_on(tmp_path, shape, answer):
    with closing(scratch(tmp_path, ville_toml(shape))) as ctx, closing(story(ctx.reopened())) as pauses:
        elapsed, replied_at = 0, []
        while elapsed < 135:
            elapsed += next(pauses)
            for request in perform(ctx, "request list") if answer else []:
                perform(ctx, f"request {answer}", id=request["id"])
            if not replied_at and any(event.get("via") == "reply" for event in journal.tail(ctx.store, 5)):
                replied_at.append(elapsed)
                columns = perform(ctx, "status")["columns"]
        assert replied_at[0] < 60
        assert columns["done"] == sum(columns.values()) < perform(ctx, "status")["columns"]["done"]
