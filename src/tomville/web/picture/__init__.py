"""The room as a browser draws it. Places are in its pixels: a tile is 4 × 4 of them, and a cell 2 × 4."""
