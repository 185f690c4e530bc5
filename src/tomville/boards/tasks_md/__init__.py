"""A board as a table in a Markdown file that people also edit."""
