"""Run what is due."""
