"""Settings, the journal, the keeper and the schema, as commands."""
