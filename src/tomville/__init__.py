"""Tomville: a team of coding agents, a shared workspace and a retro office."""

__version__ = "0.3.0"
