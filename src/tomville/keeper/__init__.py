"""The ville's one background process."""
