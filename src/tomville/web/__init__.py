"""The office in a browser, and the HTTP API."""
