"""What each link to a machine does for requests."""

from tomville.apps.machines.link import Errand
from tomville.apps.requests.relaying import Relay


def errand() -> Errand:
    return Relay().step
