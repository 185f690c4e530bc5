"""Past a limit, a quick refusal that names it. No client holds up another."""

import socket
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path

from tests.support.system import CHECKOUT
from tests.support.waiting import wait_for
from tomville.web import limits

EVENTS = "/api/v1/events?since=0"


def all_of(connection):
    """What the server sends until it hangs up."""
    pieces = []
    with suppress(ConnectionError):
        while piece := connection.recv(1 << 20):
            pieces.append(piece)
    return b"".join(pieces)


def status_of_stream(client):
    with client.open("GET", EVENTS) as response:
        return response.status


def stalled_viewer(api):
    """It asks for the journal, and reads no further than the status line."""
    viewer = socket.socket()
    viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    viewer.connect(("127.0.0.1", api.port))
    viewer.sendall(api.head(f"GET {EVENTS}"))
    assert viewer.recv(12) == b"HTTP/1.1 200"
    return viewer


def test_a_body_of_the_largest_size_is_taken(api):
    assert api.request("POST", "/api/v1/task/new", '{"title": "A"}'.ljust(limits.BODY_BYTES)).status == 200


def test_a_larger_body_is_refused_before_it_is_sent(api):
    with api.connect() as connection:
        connection.sendall(api.head("POST /api/v1/task/new", f"Content-Length: {limits.BODY_BYTES + 1}"))
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_body_of_unstated_length_is_refused_at_the_limit(api):
    size = limits.BODY_BYTES + 1
    with api.connect() as connection:
        connection.sendall(api.head("POST /api/v1/task/new", "Transfer-Encoding: chunked"))
        connection.sendall(b"%x\r\n%s\r\n" % (size, b" " * size))
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_body_that_stops_short_does_nothing(api, monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE_SECONDS", 1)
    with api.connect() as connection:
        connection.sendall(api.head("POST /api/v1/task/new", "Content-Length: 99") + b'{"title": "A"}')
        assert all_of(connection).startswith(b"HTTP/1.1 408")
    assert api.journalled("task.created") == []


def test_headers_that_never_end_are_hung_up_on_and_a_stream_is_not(api, monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE_SECONDS", 1)
    with api.stream(EVENTS) as stream, api.connect() as silent, api.connect() as slow:
        slow.sendall(b"GET / HTTP/1.1\r\nHost: ")
        assert all_of(silent) == all_of(slow) == b""
        api.record(1)
        stream.until("message")


def test_headers_of_nearly_the_largest_size_may_arrive_in_pieces(api):
    head = api.head("GET /api/v1/mode", "Connection: close", f"Cookie: a={'x' * (limits.HEAD_BYTES - 1000)}")
    with api.connect() as connection:
        connection.sendall(head[:-2])
        api.read("mode")
        connection.sendall(head[-2:])
        assert all_of(connection).startswith(b"HTTP/1.1 200")


def test_endless_headers_are_refused(api):
    with api.connect() as connection:
        with suppress(ConnectionError):
            connection.sendall(b"GET / HTTP/1.1\r\nX: " + b"x" * 1_000_000)
        assert all_of(connection)[:12] in (b"HTTP/1.1 400", b"")


def test_each_link_has_its_own_rate(api, monkeypatch):
    monkeypatch.setattr(limits, "CALLS_IN_A_BURST", 3)
    monkeypatch.setattr(limits, "CALLS_A_SECOND", 0)
    answers = [api.get("mode") for _ in range(4)]
    assert [answer.status for answer in answers] == [200, 200, 200, 429]
    assert answers[-1].headers["Retry-After"] == "1"
    assert api.other().get("mode").status == api.request("GET", "/").status == 200
    monkeypatch.setattr(limits, "CALLS_A_SECOND", 1000)
    wait_for(lambda: api.get("mode").status == 200)


def test_each_link_has_only_so_many_streams(serve, monkeypatch):
    monkeypatch.setattr(limits, "STREAMS", 2)
    api = serve()
    with api.stream(EVENTS), api.stream("/page/stream"):
        assert api.get("events").refusal == (429, "too_many")
        assert status_of_stream(api.other()) == 200
    wait_for(lambda: status_of_stream(api) == 200)


def test_connections_beyond_the_limit_are_dropped(api, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS", 2)
    with ExitStack() as stack:
        streams = [stack.enter_context(api.stream(EVENTS)) for _ in range(2)]
        assert all_of(stack.enter_context(api.connect())) == b""
        api.record(1)
        assert all(stream.until("message") for stream in streams)


def test_a_stalled_viewer_delays_nobody_and_is_dropped_in_the_end(serve, monkeypatch):
    monkeypatch.setattr(limits, "STREAMS", 1)
    monkeypatch.setattr(limits, "PATIENCE_SECONDS", 2)
    api = serve()
    with stalled_viewer(api), api.other().stream(EVENTS) as reading:
        assert status_of_stream(api) == 429
        # More than the kernel will buffer.
        for _ in range(60):
            api.record(1, text="x" * 200_000)
            assert len(list(islice(reading, 1))) == 1
        wait_for(lambda: status_of_stream(api) == 200, what="its place to be free")


def test_the_manual_states_each_limit():
    manual = Path(CHECKOUT, "docs/api.md").read_text()
    stated = [
        limits.CONNECTIONS,
        limits.STREAMS,
        limits.CALLS_UNDER_WAY,
        limits.ITEMS,
        limits.CALLS_IN_A_BURST,
    ]
    assert all(f"| {number:,}" in manual for number in stated)
    assert f"{limits.CALLS_A_SECOND} a second" in manual
    assert f"| {limits.PATIENCE_SECONDS} seconds" in manual
    assert f"| {limits.BODY_BYTES // 2**20} MiB" in manual
    assert f"| {limits.HEAD_BYTES // 2**10} KiB" in manual
