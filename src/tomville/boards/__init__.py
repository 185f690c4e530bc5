"""Where a board can be mirrored: GitHub Issues, and a Markdown table."""
