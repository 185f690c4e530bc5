"""Read and edit shared docs."""
