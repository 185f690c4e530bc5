"""Why a machine gave no answer, and what to do about it."""

import shlex

from tomville.base.errors import Problem
from tomville.base.text import one_line
from tomville.config.machine import Machine

# These pass by themselves, as when a laptop is shut.
PASSING = ("silent", "unreachable", "cut")

_SSH_FAILED = 255
_NOT_RUNNABLE = (126, 127)
_WRONG_USAGE = 2
_SAID_CHARACTERS = 200
# ssh's words when it cannot make its socket, as on a filesystem without hard links.
_SHARING_FAILURES = ("link mux listener", "unix_listener")
_NOT_REACHED = ("Could not resolve", "connect to host", "banner exchange", "kex_exchange_identification")


class NoAnswer(Problem):
    """The machine was not reached, or not understood. What was asked of it may or may not have been done."""

    def __init__(self, code: str, cause: str, fix: str = "") -> None:
        super().__init__(code, f"{cause}. {fix}." if fix else f"{cause}.")
        self.cause, self.fix = cause, fix


def no_ssh() -> NoAnswer:
    return NoAnswer("no_ssh", "ssh is not installed, or not on PATH", "Install OpenSSH's client")


def silence(machine: Machine) -> NoAnswer:
    return NoAnswer("silent", f"{machine.destination} does not answer", _try_it(machine))


def nonsense(machine: Machine, what: str) -> NoAnswer:
    return NoAnswer("nonsense", f"{machine.destination} sent {what}", "Run `tmv doctor` there")


def incompatible(machine: Machine, cause: str) -> NoAnswer:
    fix = "Install the same tomville-office on both machines (PyPI's `tomville` is another project)"
    return NoAnswer("incompatible", f"the `tmv` on {machine.destination} {cause}", fix)


def cannot_link(machine: Machine) -> NoAnswer:
    return incompatible(machine, "knows nothing of linked machines")


def explained(machine: Machine, exit_code: int | None, errors: str) -> NoAnswer:
    """For an ssh that ended without a result."""
    host, login = machine.destination, f"`ssh {shlex.quote(machine.destination)}`"
    said = one_line(errors.strip().rpartition("\n")[2], _SAID_CHARACTERS).removeprefix("ssh: ").rstrip(".")
    if exit_code in _NOT_RUNNABLE:
        fix = "Install Tomville there, or give its path with `tmv machine add --tmv PATH`"
        return NoAnswer("no_tmv", f"{host} has no `{machine.program or 'tmv'}` to run", fix)
    if exit_code == _WRONG_USAGE:
        return cannot_link(machine)
    if exit_code != _SSH_FAILED:
        fix = "Run `tmv doctor` there, and see that no login script starts another program"
        return NoAnswer("ended", f"`tmv` on {host} ended" + f": {said}" * bool(said), fix)
    if "HOST IDENTIFICATION HAS CHANGED" in errors or "REVOKED HOST KEY" in errors:
        fix = f"Somebody may be posing as it. {login} shows the new key; find out why before you accept it"
        return NoAnswer("host_key_changed", f"the host key of {host} has changed", fix)
    if "Host key verification failed" in errors:
        fix = f"Run {login} once, and accept the key if its fingerprint is right"
        return NoAnswer("host_key_unknown", f"the host key of {host} is not known here", fix)
    if "Permission denied (" in errors or "Too many authentication failures" in errors:
        fix = f"{login} must work with no question: `ssh-copy-id` installs a key, and `ssh-add` unlocks it"
        return NoAnswer("login_refused", f"{host} refused the login", fix)
    if any(words in errors for words in _SHARING_FAILURES):
        return NoAnswer("cannot_share", f"ssh cannot share its connection: {said}")
    if any(words in errors for words in _NOT_REACHED):
        return NoAnswer("unreachable", f"{host} cannot be reached: {said}", _try_it(machine))
    return NoAnswer("cut", f"the connection to {host} ended" + f": {said}" * bool(said), _try_it(machine))


def _try_it(machine: Machine) -> str:
    return f"Check the address and the network with `ssh {shlex.quote(machine.destination)}`"
