"""The time of day, as the windows show it."""

from typing import Literal, NamedTuple

Phase = Literal["night", "dawn", "day", "dusk"]


class Daylight(NamedTuple):
    # The view is drawn as it is at night. These are the colours that take the place of its own.
    view: dict[str, str]
    # What falls through the windows on the floor, and how strongly; then how strongly the lamps shine.
    beam: str
    beam_share: float
    lamp_share: float


def _view(prefix: str) -> dict[str, str]:
    return {
        name: f"{prefix}_{name}" for name in ("sky", "sky_middle", "sky_low", "city", "city_far", "cloud")
    }


# An empty name leaves the bare sky.
_TWILIGHT = _view("dusk") | {"moon": "", "sun": "", "star": ""}
DAYLIGHT: dict[Phase, Daylight] = {
    "night": Daylight({"sun": "", "low_sun": ""}, "done", 0.07, 0.2),
    "dawn": Daylight(
        _TWILIGHT
        | {"sky": "day_sky", "sky_middle": "dusk_cloud", "cloud": "day_cloud", "city_light": "dusk_city"},
        "dusk_cloud",
        0.14,
        0.1,
    ),
    "day": Daylight(
        _view("day") | {"moon": "sun", "star": "", "low_sun": "", "city_light": "day_sky_low"}, "sun", 0.16, 0
    ),
    "dusk": Daylight(_TWILIGHT, "dusk_sky_low", 0.18, 0.14),
}


def phase_at(hour: int) -> Phase:
    return "night" if not 5 <= hour < 20 else "dawn" if hour < 8 else "day" if hour < 17 else "dusk"
