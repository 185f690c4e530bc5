"""A real SMTP server and a real Dovecot on loopback. What the one accepts, the other has in its inbox."""

import asyncio
import email.policy
import grp
import imaplib
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import trustme
from aiosmtpd.smtp import SMTP, AuthResult

from tests.support.system import find_program
from tests.support.waiting import wait_for

ADDRESS = "me@example.com"
PASSWORDS = {ADDRESS: 'pa$s "w0rd" #\\x', "umlaut": "pässwört"}
PASSWORD = PASSWORDS[ADDRESS]
UNKNOWN_ADDRESS = "nobody@example.com"

_DOVECOT = """\
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl = yes
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_failure_delay = 0
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
mail_location = maildir:{folder}/mail
mail_fsync = never
passdb {{
  driver = passwd-file
  args = {folder}/passwords
  override_fields = nodelay=y
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={folder}/home
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {starttls}
  }}
  inet_listener imaps {{
    port = {tls}
  }}
}}
"""


def dovecot_program():
    return find_program("dovecot") or shutil.which("dovecot", path="/usr/sbin")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class MailServers:
    """Use as `with MailServers() as servers`. `imap` and `smtp` give the port for each kind of security."""

    def __enter__(self):
        # Not under pytest's folder, which Dovecot's own user may not enter.
        self._folder = Path(tempfile.mkdtemp(prefix="tmv-mail-", dir="/tmp"))
        authority = trustme.CA()
        certificate = authority.issue_cert("localhost")
        self.ca_file = self._folder / "ca.pem"
        authority.cert_pem.write_to_path(self.ca_file)
        certificate.private_key_and_cert_chain_pem.write_to_path(self._folder / "server.pem")
        self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        certificate.configure_cert(self._tls)
        self._start_dovecot()
        self._start_smtp()
        self.reset()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        for listener in self._listeners:
            listener.close()
        self._loop.close()
        self._dovecot.terminate()
        self._dovecot.wait()
        shutil.rmtree(self._folder, ignore_errors=True)

    def reset(self):
        self.envelopes, self.logins = [], []
        self.drops_at_data = False
        with self._inbox() as inbox:
            if inbox.search(None, "ALL")[1][0]:
                inbox.store("1:*", "+FLAGS", "\\Deleted")
                inbox.expunge()

    @property
    def mails(self):
        return [
            email.message_from_bytes(each.content, policy=email.policy.default) for each in self.envelopes
        ]

    def deliver(self, content):
        """Returns its id."""
        with self._inbox() as inbox:
            reply = inbox.append("INBOX", None, None, content)[1][0]
        return reply.partition(b"]")[0].split()[-1].decode()

    def account(self, security="tls", **changes):
        """The keys of an account on these servers. None takes one out."""
        keys = {
            "address": ADDRESS,
            "imap": f"localhost:{self.imap[security]}",
            "smtp": f"localhost:{self.smtp[security]}",
            "imap_security": security,
            "smtp_security": security,
            "ca_file": str(self.ca_file),
            "password": PASSWORD,
        }
        return {key: value for key, value in (keys | changes).items() if value is not None}

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if address == UNKNOWN_ADDRESS:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, _session, envelope):
        if self.drops_at_data:
            server.transport.abort()
        else:
            self.deliver(envelope.content)
            self.envelopes.append(envelope)
        return "250 OK"

    @contextmanager
    def _inbox(self):
        with imaplib.IMAP4("127.0.0.1", self.imap["none"]) as inbox:
            inbox.login(ADDRESS, PASSWORD)
            inbox.select()
            yield inbox

    def _start_dovecot(self):
        # It refuses to handle mail as root.
        user = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
        ports = {"tls": free_port(), "starttls": free_port()}
        self.imap = ports | {"none": ports["starttls"]}
        names = {"user": user.pw_name, "group": grp.getgrgid(user.pw_gid).gr_name}
        settings = _DOVECOT.format(folder=self._folder, uid=user.pw_uid, gid=user.pw_gid, **names, **ports)
        (self._folder / "dovecot.conf").write_text(settings)
        lines = [f"{login}:{{PLAIN}}{password}\n" for login, password in PASSWORDS.items()]
        (self._folder / "passwords").write_text("".join(lines), "utf-8")
        os.chown(self._folder, user.pw_uid, user.pw_gid)
        self._dovecot = subprocess.Popen(
            [dovecot_program(), "-F", "-c", self._folder / "dovecot.conf"],
            env={"PATH": os.defpath},
            **({"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []} if os.getuid() == 0 else {}),
        )
        wait_for(self._dovecot_listens, what="Dovecot")

    def _dovecot_listens(self):
        assert self._dovecot.poll() is None, "Dovecot has ended"
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.imap["none"])):
            return True
        return False

    def _start_smtp(self):
        self._loop = asyncio.new_event_loop()
        self._listeners = [self._listener(security) for security in ("tls", "starttls", "none")]
        ports = [listener.sockets[0].getsockname()[1] for listener in self._listeners]
        self.smtp = dict(zip(("tls", "starttls", "none"), ports, strict=True))
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def _listener(self, security):
        def session():
            upgrades = security == "starttls"
            return SMTP(
                self,
                hostname="localhost",
                tls_context=self._tls if upgrades else None,
                require_starttls=upgrades,
                authenticator=self._authenticate,
                auth_required=upgrades,
                auth_require_tls=upgrades,
                loop=self._loop,
            )

        tls = self._tls if security == "tls" else None
        return self._loop.run_until_complete(self._loop.create_server(session, "127.0.0.1", 0, ssl=tls))

    def _authenticate(self, _server, _session, _envelope, _mechanism, given):
        self.logins.append(given.login.decode())
        return AuthResult(
            success=PASSWORDS.get(given.login.decode()) == given.password.decode(), handled=False
        )


@contextmanager
def hanging_up(greeting):
    """The port of a server that greets, hears one line, and drops the connection."""

    def serve():
        with suppress(OSError):
            while True:
                with listener.accept()[0] as connection:
                    connection.sendall(greeting)
                    connection.recv(1024)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]
        listener.shutdown(socket.SHUT_RDWR)
