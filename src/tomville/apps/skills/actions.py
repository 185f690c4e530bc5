"""List and install skills."""
