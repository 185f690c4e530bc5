"""The dialogs that take the keys: requests, messages and the mode. Loaded when the first is opened."""
