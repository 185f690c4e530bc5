"""One module for each team shape. Each has a `SHAPE`."""

from importlib import import_module

from tomville.world.world import Shape


def shape_named(name: str) -> Shape:
    shape: Shape = import_module(f"{__name__}.{name}").SHAPE
    return shape
