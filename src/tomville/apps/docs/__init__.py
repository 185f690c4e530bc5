"""Shared Markdown docs that nobody silently overwrites."""
