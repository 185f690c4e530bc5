"""Views that are composed from the other apps."""
