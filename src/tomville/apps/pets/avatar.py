"""Draw the pet that a DNA gives."""
