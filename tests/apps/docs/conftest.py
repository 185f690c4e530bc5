import os
from pathlib import Path

import pytest

from tests.cli.running import data, write_ville

PLAN = "# Plan\n\n## Alpha\none\ntwo\nthree\n\n## Beta\nold\n\n### Detail\ndeep\n\n## Rollout\n- first\n"


class Doc:
    """A doc, through the commands and as a file."""

    def __init__(self, path):
        self.path, self.file = path, Path(path).absolute()

    def save(self, text):
        """As an editor does, a while ago."""
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_bytes(text.encode())
        os.utime(self.file, (self.file.stat().st_mtime - 5,) * 2)
        return self

    @property
    def text(self):
        return self.file.read_bytes().decode()

    def version(self):
        return data("doc", "read", self.path)["version"]

    def edit(self, text, *options, base=None, who="ann", run=data, **more):
        words = ("--base", base or self.version(), "--as", who, *options)
        return run("doc", "edit", self.path, *words, stdin=text, **more)

    def log(self):
        return [(entry["who"], entry["op"]) for entry in data("doc", "log", self.path, "-n", "0")]


@pytest.fixture
def doc():
    """Makes a doc at a path, in a ville."""
    write_ville()
    return Doc


@pytest.fixture
def plan(doc):
    return doc("notes/plan.md").save(PLAN)
