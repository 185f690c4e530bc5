from tests.tui.conftest import stopped_clock, ville_of

__all__ = ["stopped_clock", "ville_of"]
