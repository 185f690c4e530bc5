"""A strict stand-in for a herdr server, written from herdr's published contract."""

from tests.support.herdr.fake import FakeHerdr
from tests.support.herdr.protocol import Refusal

__all__ = ["FakeHerdr", "Refusal"]
