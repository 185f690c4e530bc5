"""One browser that the team shares."""
