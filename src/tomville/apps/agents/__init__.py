"""Who is on the team, and what each agent is doing."""
