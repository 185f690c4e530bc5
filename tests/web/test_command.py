"""`tmv web` as a process, and its options."""

import json
import signal
import socket
import sqlite3
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException
from itertools import islice

import pytest
import segno
import trustme

from tests.cli.running import data, refusal, tmv, write_ville
from tests.support.asking import Asking
from tests.support.counterparts import require
from tests.support.ville import Ville
from tests.support.web import Client, Web
from tests.web.serving import as_browser
from tomville.apps.web.links import Links
from tomville.base.paths import find_ville
from tomville.cli import parsing
from tomville.web import address


@pytest.fixture
def certificate(sandbox):
    """Its file, its key's, and a client's settings that trust it."""
    authority, trusting = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trusting)
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(sandbox.home / "cert.pem")
    issued.private_key_pem.write_to_path(sandbox.home / "key.pem")
    return str(sandbox.home / "cert.pem"), str(sandbox.home / "key.pem"), trusting


def announcement(sandbox, *options):
    """What it prints on stdout and on stderr."""
    process = sandbox.spawn("tmv", "web", "--port", "0", *options)
    link = process.stdout.readline()
    process.send_signal(signal.SIGINT)
    rest, said = process.communicate()
    assert (rest, process.returncode) == ("", 0), said
    return link.removesuffix("\n"), said


def test_a_real_hook_is_allowed_through_the_api_and_only_once(sandbox):
    ville = Ville(sandbox)
    with Web(sandbox) as web:
        web.do("mode", mode="full")
        asking = Asking(ville, "boss", "PermissionRequest.Bash")
        assert web.read("state")["needs_you"][0]["id"] == asking.id
        assert web.do("request allow", id=asking.id)["state"] == "allowed"
        assert asking.decision()["behavior"] == "allow"
        assert web.post("request deny", id=asking.id).refusal == (409, "request_settled")


def test_a_link_and_a_stream_outlive_a_crash_with_nothing_missed_or_doubled(sandbox):
    write_ville()
    with Web(sandbox) as web:
        browser, once = as_browser(web), {"Idempotency-Key": "one"}
        with web.stream("/api/v1/events?since=0") as stream:
            web.post("task new", once, title="Before")
            heard = stream.until("message", type="web.called")
            web.read("state")
            web.post("task new", once, title="Before")
            web.stop(signal.SIGKILL)
        data("task", "new", "Meanwhile")
        assert web.start()["token"] != web.token
        with web.stream("/api/v1/events", {"Last-Event-ID": stream.last_id}) as stream:
            assert web.post("task new", browser | once, title="Before").json["id"] == "T1"
            web.do("task new", title="After")
            heard += stream.until("message", title="After")
        assert [event.data for event in heard] == web.read("log", since=0)[: len(heard)]
    assert [event.data["title"] for event in heard if "title" in event.data] == [
        "Before",
        "Meanwhile",
        "After",
    ]


def test_it_ends_when_its_store_is_replaced_and_a_stream_is_reset_after_the_restore(sandbox):
    state = write_ville().with_name("state")
    with Web(sandbox) as web:
        web.do("task new", title="Kept")
        backup = tmv("export").out
        with web.stream("/api/v1/events?since=0") as stream:
            web.do("task new", title="Lost")
            stream.until("message", title="Lost")
            data("keeper", "stop")
            state.rename(sandbox.root / "aside")
            data("import", "-", stdin=backup)
            # It notices within half a minute by itself, and may have already.
            with suppress(ConnectionError, HTTPException):
                web.post("mode", mode="off")
            list(stream)
        assert json.loads(web.process.communicate()[0])["error"]["code"] == "store_replaced"
        assert web.process.returncode == 1
        web.start()
        with web.stream("/api/v1/events?since=99") as stream:
            assert stream.until("reset")[-1].data["seq"] <= web.read("state")["seq"]
        assert [card["title"] for card in web.read("state")["cards"]] == ["Kept"]


def test_links_are_revoked_even_if_the_store_is_broken():
    store = write_ville().with_name("state") / "ville.db"
    links = Links(find_ville())
    links.issue(read_only=False)
    store.parent.mkdir()
    store.write_text("Not a database at all")
    ran = tmv("web", "--revoke")
    assert (ran.code, ran.out, links.valid()) == (0, "Revoked 1 link.\n", [])
    assert "not journalled" in ran.err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_demo_and_its_streams_and_leaves_nothing(sandbox, number):
    with (
        Web(sandbox, "--demo", "--team", "pipeline") as web,
        web.stream("/page/stream?columns=52&rows=38") as page,
    ):
        heard = {event.name: event.data for event in page.until("state")}
        assert (heard["hello"]["demo"], heard["state"]["shape"]) == (True, "pipeline")
        page.until("scene")
        assert "Traceback" not in web.stop(number)
        assert web.process.returncode == 0
        list(page)
    assert [*(sandbox.root / "tmp").iterdir(), *sandbox.project.iterdir(), *sandbox.processes()] == []


def test_ctrl_c_does_not_wait_for_a_call_that_hangs(sandbox):
    file = write_ville()
    with Web(sandbox) as web, ThreadPoolExecutor() as pool:
        with closing(sqlite3.connect(file.with_name("state") / "ville.db", timeout=30)) as holder:
            holder.execute("BEGIN IMMEDIATE")
            pool.submit(web.post, "task new", {"Idempotency-Key": "one"}, title="A")
            sandbox.wait_for(lambda: list(sandbox.home.rglob("writes/*.json")), what="the call to begin")
            assert web.read("state")["cards"] == []
            assert "Traceback" not in web.stop()
        assert web.process.returncode == 0
        web.start()
        assert web.post("task new", {"Idempotency-Key": "one"}, title="A").refusal == (409, "outcome_unknown")


def test_it_serves_https(sandbox, certificate):
    write_ville()
    file, key, trusting = certificate
    with Web(sandbox, "--tls-cert", file, "--tls-key", key, tls=trusting) as web:
        assert web.link.startswith("https://127.0.0.1:")
        assert "Secure" in web.request("GET", f"/?token={web.token}").headers["Set-Cookie"]
        with web.stream("/api/v1/events") as stream:
            web.post("task new", {"Origin": f"https://127.0.0.1:{web.port}"}, title="A")
            assert [event.data["title"] for event in islice(stream, 1)] == ["A"]
        with pytest.raises(ConnectionError):
            Client(web.port, web.token).get("state")


def test_a_bad_certificate_is_named_before_anything_is_served(sandbox, certificate):
    require("openssl")
    write_ville()
    file, key, _ = certificate
    trustme.CA().private_key_pem.write_to_path(other := sandbox.home / "other.pem")
    sandbox.run("openssl", "pkey", "-in", key, "-aes128", "-passout", "pass:word", "-out", "locked.pem")
    for options, cause in (
        (("--tls-cert", "none.pem"), "no file `none.pem`"),
        (("--tls-cert", file), "No certificate with its private key"),
        (("--tls-cert", key, "--tls-key", file), "No certificate with its private key"),
        (("--tls-cert", file, "--tls-key", other), "does not hold the key"),
        (("--tls-cert", file, "--tls-key", "locked.pem"), "has a passphrase"),
    ):
        assert cause in refusal("web", *options)["message"]


def test_on_loopback_it_prints_the_link_and_neither_a_warning_nor_a_code(sandbox):
    write_ville()
    link, said = announcement(sandbox, "--read-only")
    assert link.startswith("http://127.0.0.1:")
    assert said.count("\n") == 1
    assert "can watch" in said
    assert "1 link in force (1 read-only)" in tmv("doctor").out


def test_for_another_device_it_draws_the_link_as_a_qr_code(sandbox):
    write_ville()
    link, said = announcement(sandbox, "--public-url", "https://office.example.com")
    assert link.startswith("https://office.example.com/?token=")
    lines = said.splitlines()[:-1]
    dark = [[int(block not in light) for block in line[2:-2]] for line in lines for light in ("█▀", "█▄")]
    modules = [list(row) for row in segno.make(link, error="l", micro=False).matrix]
    assert dark[2 : 2 + len(modules)] == modules
    assert "overheard" not in said


def test_plain_http_beyond_loopback_is_warned_of_even_with_quiet(sandbox):
    write_ville()
    link, said = announcement(sandbox, "--public-url", "http://office.example.com", "--quiet")
    assert link.startswith("http://office.example.com/?token=")
    assert said.startswith("Warning: plain HTTP can be overheard")


def test_listening_everywhere_links_to_the_machines_address_and_answers_to_its_names(
    monkeypatch, certificate
):
    class Unbound(socket.socket):
        """So that the test opens no port to the network."""

        bind = listen = lambda *_: None

        def getsockname(self):
            return "0.0.0.0", 8787

    monkeypatch.setattr(socket, "socket", Unbound)
    monkeypatch.setattr(socket, "gethostname", lambda: "Laptop.lan")
    monkeypatch.setattr(address, "_outward_address", lambda: "192.0.2.7")
    plain, secure = (
        address.Address("0.0.0.0", 8787, *files, None) for files in ((None, None), certificate[:2])
    )
    with plain.listen(), secure.listen():
        assert (plain.origin, plain.is_reachable, plain.can_be_overheard) == (
            "http://192.0.2.7:8787",
            True,
            True,
        )
        assert (secure.origin, secure.can_be_overheard) == ("https://192.0.2.7:8787", False)
        assert plain.origins("::ffff:192.0.2.8").keys() >= {"laptop.local:8787", "192.0.2.8:8787"}


def test_a_taken_port_gives_no_link():
    write_ville()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert refusal("web", "--port", taken.getsockname()[1])["code"] == "port_taken"
    assert data("web", "--revoke") == {"revoked": 0}


@pytest.mark.parametrize(
    "options",
    [
        ("--port", "65536"),
        ("--host", " "),
        ("--tls-key", "key.pem"),
        ("--public-url", "office.example.com"),
        ("--public-url", "https://example.com/office"),
        ("--team", "pairs"),
        ("--demo", "--team", "mob"),
        ("--demo", "--revoke"),
    ],
)
def test_wrong_usage(options):
    write_ville()
    assert refusal("web", *options, exit_code=2)["code"] == "usage"


def test_it_needs_a_ville_and_its_owner():
    assert refusal("web")["code"] == "no_ville"
    write_ville()
    assert refusal("web", env={"TOMVILLE_AGENT": "boss"})["code"] == "not_allowed"


def test_server_is_another_name_for_it():
    assert parsing.parse(["--json", "--server", "--port", "1"]) == parsing.parse(
        ["--json", "web", "--port", "1"]
    )
    assert parsing.parse(["send", "ann", "--", "--server"]).arguments["text"] == "--server"
