"""The calendar, and the one scheduler."""
