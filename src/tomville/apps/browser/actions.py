"""Drive the shared browser."""
