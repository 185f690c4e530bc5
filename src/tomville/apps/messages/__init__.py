"""Messages between agents and the owner, and their delivery."""
