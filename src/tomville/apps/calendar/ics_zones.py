"""Finds the named time zone of a time in an .ics file."""

from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from tomville.base import clock

_DAYS_COMPARED = 730


class Zones:
    def __init__(self, usual: str) -> None:
        # For times that name no zone.
        self.usual = usual
        self._matches: dict[int, str | None] = {}

    def name_of(self, zone: tzinfo | None) -> str | None:
        """None if the file defines a zone of its own, whose clocks no named zone shares."""
        if zone is None:
            return self.usual
        if isinstance(zone, ZoneInfo):
            return zone.key
        if id(zone) not in self._matches:
            self._matches[id(zone)] = self._match(zone)
        return self._matches[id(zone)]

    def _match(self, zone: tzinfo) -> str | None:
        today = datetime.fromtimestamp(clock.now()).replace(hour=12)
        noons = [today + timedelta(days=ahead) for ahead in range(_DAYS_COMPARED)]
        offsets = [(noon, zone.utcoffset(noon)) for noon in noons]
        names = filter(
            None, [self.usual, "UTC", *sorted(name for name in available_timezones() if "/" in name)]
        )
        for candidate in map(ZoneInfo, names):
            if all(candidate.utcoffset(noon) == offset for noon, offset in offsets):
                return candidate.key
        return None
