"""The office's full screens. Each loads when it is first opened."""
