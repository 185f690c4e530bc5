"""What every host must do with a pane."""

import shlex
import sys

import pytest

from tomville.hosts.choice import default_host
from tomville.hosts.host import Start
from tomville.hosts.looking import job_in, look_at, view_of
from tomville.hosts.panes import PaneRefused, current_pane

# Asks for marked pastes, and writes down every byte that it is sent.
RECORDER = """\
import os, sys, tty
tty.setraw(0)
print("\\x1b[?2004h\\x1b[2mdim\\x1b[0m listening", flush=True)
while keys := os.read(0, 4096):
    with open(sys.argv[1], "ab") as log:
        log.write(keys)
"""


@pytest.fixture
def open_tab(site, sandbox):
    def opened(label, command, beside=None):
        script = sandbox.root / f"{label}.sh"
        script.write_text(f'rm -f -- "$0"\n{command}\n')
        start, host = Start(label, str(sandbox.project), script, 30), default_host("auto")
        return (
            host.split(beside, start, below=False)
            if beside
            else host.open_tab("group", start, current_pane())
        )

    return opened


def shown(sandbox, pane, text):
    return sandbox.wait_for(lambda: view_of(pane), what=text, until=lambda view: text in view.screen)


def test_a_paste_arrives_marked_and_enter_apart_from_it(site, sandbox, open_tab):
    log, host = sandbox.root / "keys", default_host("auto")
    pane = open_tab("one", f"exec {shlex.join([sys.executable, '-Ic', RECORDER, str(log)])}")
    view = shown(sandbox, pane, "listening")
    assert "2mdim" in view.screen
    assert site.tabs()["one"] == [view.handle]
    assert job_in(view).is_in_foreground_of(view.pid)
    assert not view.has_exited

    host.paste(pane, ["Enter; $HOME é", "two"])
    host.press_enter(pane)
    wanted = "\x1b[200~Enter; $HOME é\x1b[201~\x1b[200~two\x1b[201~\r".encode()
    sandbox.wait_for(lambda: log.exists() and log.read_bytes(), what="the keys", until=wanted.__eq__)


def test_a_pane_is_split_focused_and_closed_by_its_address_alone(site, sandbox, open_tab):
    host = default_host("auto")
    first = open_tab("dev-1", "echo first; exec sleep 600")
    other = open_tab("dev-10", "echo other; exec sleep 600")
    beside = open_tab("beside", "echo beside; exec sleep 600", first)
    handles = [
        shown(sandbox, *each).handle for each in ((first, "first"), (beside, "beside"), (other, "other"))
    ]
    assert (site.tabs()["dev-1"], site.tabs()["dev-10"]) == (handles[:2], handles[2:])

    host.focus(beside)
    assert handles[1] in site.focused()

    for pane in (first, beside, first):
        host.close(pane)
    assert list(look_at([first, beside, other], [first, other])) == [other]
    assert site.panes() == handles[2:]


def test_a_pane_outlives_a_program_that_failed_but_not_one_that_ended_well(site, sandbox, open_tab):
    open_tab("keeps-the-server", "exec sleep 600")
    failed, fine = open_tab("failed", "echo last words; exit 3"), open_tab("fine", "sleep 0.3")
    sandbox.wait_for(lambda: view_of(failed).has_exited and not view_of(fine), what="both to end")
    assert "last words" in view_of(failed).screen
    if site.name == "herdr":
        with pytest.raises(PaneRefused):
            default_host("auto").paste(fine, ["echo"])


def test_a_process_in_a_pane_finds_the_address_under_which_it_was_opened(site, sandbox, open_tab):
    code = (
        "from tomville.hosts.panes import current_pane as c; print(c().id + '.' + c().epoch + '.'); input()"
    )
    pane = open_tab("asker", f"exec {shlex.join([sys.executable, '-c', code])}")
    assert not shown(sandbox, pane, f"{pane.id}.{pane.epoch}.").has_exited
