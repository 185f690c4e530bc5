"""Events for one or more agents."""
