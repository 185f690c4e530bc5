"""A story for each team shape: its `TEAM`, and `rounds`, which never ends."""
