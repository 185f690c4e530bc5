"""Tomville's costs beside its peer's. docs/benchmarks.md gives the method."""
