"""The board on the whole screen."""
