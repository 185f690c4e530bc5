"""Each agent's pet in the browser's resolution."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tomville.art.fine import fine_pet
from tomville.art.frames import Sprite
from tomville.art.sprites import Wardrobe
from tomville.art.themes import Theme
from tomville.staging.look import Look, Record
from tomville.web.picture.sheets import Json, Picture, sheet


class _Costume(NamedTuple):
    # Blank: they only claim the room that the browser draws in.
    large: Sprite
    small: Sprite
    sheet: Json
    portrait: Picture


class FineLook(Look):
    def __init__(self, theme: Theme, wardrobe: Wardrobe) -> None:
        super().__init__(theme, "blocks", wardrobe, colourless=False)
        self._costumes: dict[tuple[str, str], _Costume] = {}
        self._worn: dict[str, _Costume] = {}

    def dress(self, agents: Sequence[Record]) -> None:
        kept = {} if self.wardrobe.refresh() else self._costumes
        super().dress(agents)
        wishes = {name: (self._pet(name), self.colour(name)) for name in self._agents}
        self._costumes = {wish: kept.get(wish) or self._sewn(*wish) for wish in set(wishes.values())}
        self._worn = {name: self._costumes[wish] for name, wish in wishes.items()}

    def cast(self, names: Iterable[str]) -> Json:
        return {name: {**self._worn[name].sheet, "colour": self.colour(name)} for name in names}

    def faces(self) -> Json:
        """For the lists beside the room."""
        return {
            name: {"colour": self.colour(name), "rows": worn.portrait} for name, worn in self._worn.items()
        }

    def form(self, name: str, sprite: Sprite) -> str:
        """Which of `sprites` this is. The browser draws a `face` from the agent's colour alone."""
        costume = self._worn[name]
        return "large" if sprite is costume.large else "small" if sprite is costume.small else "face"

    def _sprite(self, name: str, *, small: bool = False) -> Sprite:
        return self._worn[name].small if small else self._worn[name].large

    def _sewn(self, pet: str, colour: str) -> _Costume:
        forms = {
            form: fine_pet(self.wardrobe, pet, colour, self.theme, small=form == "small")
            for form in ("large", "small")
        }
        large, small = (Sprite(each.columns, each.rows, {"standing": ((),)}, {}) for each in forms.values())
        sprites = {
            f"{form} {pose}": loop for form, each in forms.items() for pose, loop in each.poses.items()
        }
        return _Costume(large, small, sheet(sprites), sprites["large standing"][0])
