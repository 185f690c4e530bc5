"""Tomville on this machine: updating it, removing it, and its tab completion."""
