"""The board on GitHub, and watching it. The tasks themselves are `apps/tasks`."""
