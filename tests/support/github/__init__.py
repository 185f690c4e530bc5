"""A fake GitHub for the real `gh`, on a Unix socket."""

from tests.support.github.fake import FakeGitHub

__all__ = ["FakeGitHub"]
