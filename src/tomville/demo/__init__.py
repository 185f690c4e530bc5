"""A scripted team for `tmv --demo`."""
