"""The ground floor: errors, time, paths, files, text and processes."""
