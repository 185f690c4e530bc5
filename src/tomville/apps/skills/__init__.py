"""The skills that agents can load."""
