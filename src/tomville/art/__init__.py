"""Pets, props and themes: their data files, and how to read them."""
