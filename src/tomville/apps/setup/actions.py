"""Redo or undo parts of the set-up."""
