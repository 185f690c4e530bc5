"""Who each agent is, and who reports to whom."""
