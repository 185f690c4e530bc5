"""Report on the work."""
