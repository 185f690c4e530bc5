"""What agents ask of the owner, and how much of it Tomville holds for an answer."""
