"""List, draw, check and add pets."""
