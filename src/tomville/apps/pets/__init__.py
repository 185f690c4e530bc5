"""Pets, avatars and themes, as commands."""
