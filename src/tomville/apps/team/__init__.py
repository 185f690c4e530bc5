"""Making a ville, and starting and stopping its agents."""
