"""The command that serves the office over HTTP, and the links that open it."""
