"""Preview the colour themes."""
