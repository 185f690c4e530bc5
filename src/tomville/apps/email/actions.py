"""Read and send email."""
