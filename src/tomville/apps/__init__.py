"""One package for each capability."""
