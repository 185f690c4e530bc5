"""What Tomville knows of each agent CLI: its launch, its hooks and its screen."""
