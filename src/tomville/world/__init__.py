"""The office as a simulation: events and elapsed time in, positions and bubbles out."""
