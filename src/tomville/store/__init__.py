"""A ville's SQLite file and its journal."""
