"""The entry that agents' hooks call."""
