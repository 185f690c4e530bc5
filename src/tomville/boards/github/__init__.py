"""A board as a repository's issues, reached through `gh api`."""
