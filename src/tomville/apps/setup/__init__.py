"""Sets up what lies outside the ville: rule files, hooks for hand-started agents, launchers."""
