"""One module for each team shape. Each has a `SHAPE`, which is a kind of `shape.Shape`."""

from importlib import import_module

from tomville.world.shapes.shape import Shape


def shape_named(name: str) -> Shape:
    """A new one each time, since a shape may remember what it has seen."""
    shape: Shape = import_module(f"{__name__}.{name}").SHAPE()
    return shape
