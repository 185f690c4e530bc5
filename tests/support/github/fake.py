"""Serves the API to the sandbox's `gh`, whose settings send every request to this socket and nowhere else."""

import json
import socketserver
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from tests.support.github.repository import LOGIN, NAME
from tests.support.github.rest import Answer, Rest
from tests.support.system import find_program


class FakeGitHub(Rest):
    """Use as `with FakeGitHub(sandbox) as github`. The project becomes a clone of its repository."""

    def __init__(self, sandbox):
        super().__init__()
        self.is_down = False
        # Called with the method, the path and a function that gives the usual answer. None hangs up.
        self.interfere = lambda method, path, usual: usual()
        self._settings = sandbox.home / ".config/gh"
        self._settings.mkdir(parents=True)
        socket = sandbox.root / "github.sock"
        (self._settings / "config.yml").write_text(f'version: "1"\nhttp_unix_socket: {socket}\n')
        (self._settings / "hosts.yml").write_text(
            f"github.localhost:\n  user: {LOGIN}\n  oauth_token: dummy\n"
        )
        # The user's own, wherever it is installed.
        (sandbox.bin / "gh").symlink_to(find_program("gh"))
        sandbox.git("init", "--quiet")
        sandbox.git("remote", "add", "origin", f"git@github.com:{NAME}.git")
        self._server = socketserver.UnixStreamServer(str(socket), _Handler)
        self._server.github = self

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def log_out(self):
        (self._settings / "hosts.yml").unlink()

    def fail_once(self, method, status=None, message="", *, takes_effect=False, headers=None):
        """The next such request gets this error, or with no status no answer at all."""

        def interfere(asked, _path, usual):
            if asked != method:
                return usual()
            self.interfere = lambda method, path, usual: usual()
            if takes_effect:
                usual()
            return status and Answer(status, headers or {}, json.dumps({"message": message}).encode())

        self.interfere = interfere

    def writes(self):
        return [request for request in self.requests if request[0] != "GET"]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        github, content = self.server.github, self._content()
        etag, body = self.headers.get("If-None-Match", ""), json.loads(content) if content else None

        def usual():
            if self.headers.get("Authorization") != "token dummy":
                return Answer(401, {}, b'{"message": "Bad credentials"}')
            # gh sends what it has if whoever ran it is killed first.
            if body is None and self.command in ("POST", "PATCH"):
                return Answer(400, {}, b'{"message": "Body should be a JSON object"}')
            return github.answer(self.command, self.path, etag, body)

        if github.is_down or not (answer := github.interfere(self.command, self.path, usual)):
            return
        # A test may have killed whoever asked.
        with suppress(BrokenPipeError):
            self.send_response(answer.status)
            for name, value in ({"Content-Type": "application/json; charset=utf-8"} | answer.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.body)

    do_DELETE = do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass

    def _content(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)
