import json
import socket
import ssl
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from ipaddress import ip_address

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from govharvest.workspace import scheduled_runs
from govharvest.workspace.folder import open_workspace
from govharvest.workspace.scheduled_runs import Outcome, Task
from tests.support.sites import Reply, moved, serving

pytestmark = [pytest.mark.in_process, pytest.mark.filterwarnings("ignore:Requiring AUTH|Session.login_data")]
SECRET = "s3cret"
LOGIN = 'smtp_user = "ana"\nsmtp_password_env = "MAIL_PASSWORD"\n'


@pytest.fixture
def tls(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, pem = x509.Name.from_rfc4514_string("CN=mail"), serialization.Encoding.PEM
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False)
    (tmp_path / "ca.pem").write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "key.pem").write_bytes(private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key.pem")
    return context


class Mailbox(list):
    async def handle_DATA(self, _server, session, envelope):
        message = message_from_bytes(envelope.content, policy=policy.default)
        self.append((message, envelope.rcpt_tos, bool(session.authenticated)))
        return "250 OK"


@contextmanager
def mail_server(security, context=None):
    def check(_server, _session, _envelope, _mechanism, given):
        return AuthResult(success=(given.login, given.password) == (b"ana", SECRET.encode()), handled=False)

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = {"tls": {"ssl_context": context, "auth_require_tls": False}, "starttls": {"tls_context": context}}
    mailbox = Mailbox()
    server = Controller(
        mailbox, "127.0.0.1", port, server_hostname="mail", authenticator=check, **options.get(security, {})
    )
    server.start()
    try:
        where = f'smtp_host = "127.0.0.1"\nsmtp_port = {port}\nsmtp_security = "{security}"\n'
        yield f'[digest]\nto = ["a@library.example", "b@library.example"]\n{where}', mailbox
    finally:
        server.stop()


def try_digest(govharvest, settings, status=0):
    govharvest.configure(settings)
    ended = govharvest("due", "-w", govharvest.workspace, "--test-digest", status=status)
    assert SECRET not in ended.stdout + ended.stderr
    return ended.stdout + ended.stderr


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_mail_goes_only_to_a_verified_server(govharvest, tls, security, monkeypatch):
    trusted = 'ca_file = "../ca.pem"\n'
    with mail_server(security, tls) as (settings, mailbox):
        assert "is not set" in try_digest(govharvest, settings + LOGIN + trusted, 13)
        monkeypatch.setenv("MAIL_PASSWORD", f"wrong {SECRET}")
        assert "refused the user or the password" in try_digest(govharvest, settings + LOGIN + trusted, 13)
        monkeypatch.setenv("MAIL_PASSWORD", SECRET)
        assert "cannot be verified" in try_digest(govharvest, settings + LOGIN, 13)
        assert not mailbox
        assert "Sent a test by mail" in try_digest(govharvest, settings + LOGIN + trusted)
        (govharvest.workspace / "password").write_bytes(f"{SECRET}\r\n".encode())
        try_digest(govharvest, f'{settings}{trusted}smtp_user = "ana"\nsmtp_password_file = "password"')
    assert [each[1:] for each in mailbox] == [(["a@library.example", "b@library.example"], True)] * 2


def test_mail_never_falls_back_to_plain_text(govharvest):
    with mail_server("starttls") as (settings, mailbox):
        assert "STARTTLS" in try_digest(govharvest, settings, 13)
    assert not mailbox


def test_a_webhook_is_not_followed_nor_waited_for_nor_shown(govharvest, monkeypatch):
    settings = '[digest]\nwebhook_env = "HOOK"\nseconds = 1'
    with serving({f"/{SECRET}": moved("/elsewhere")}) as site:
        monkeypatch.setenv("HOOK", f"{site.url}/{SECRET}")
        assert "a redirect, which is not followed" in try_digest(govharvest, settings, 13)
    assert site.requests == [f"/{SECRET}"]
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("HOOK", f"http://127.0.0.1:{silent.getsockname()[1]}/{SECRET}")
        assert "did not answer in time" in try_digest(govharvest, settings, 13)
    monkeypatch.setenv("HOOK", SECRET)
    assert "begins with https://" in try_digest(govharvest, settings, 13)


def test_each_channel_has_the_news_once_and_one_that_failed_has_it_next_time(govharvest):
    posted, due = [], ("due", "-w", govharvest.workspace, "--json")
    with mail_server("none") as (settings, mailbox), serving({"/hook": Reply(status=500)}) as site:
        govharvest.configure(f'{settings}webhook = "{site.url}/hook"')
        assert govharvest.lines(*due) == []
        with open_workspace(govharvest.workspace) as opened, opened.database.writing() as connection:
            details = {"news": ["Señales: 1 new.", "  <!channel> @here\r\nBcc: x"], "attention": ["Files fell."]}
            run_id = scheduled_runs.begin(connection, Task.CRAWL, "Señales", datetime.now(UTC), details)
            scheduled_runs.end(connection, run_id, datetime.now(UTC), Outcome.COMPLETE)
        govharvest(*due, status=13)
        site.pages["/hook"] = lambda handler: posted.append(json.loads(handler.posted)) or "ok"
        govharvest(*due)
        assert govharvest.lines(*due) == []
    mailed = "".join(message.get_content() for message, *_ in mailbox)
    assert mailed.count("Files fell.") == mailed.count("- Señales: 1 new.\r\n    <!channel> @here Bcc: x") == 1
    assert "The digest by webhook failed: The webhook answered 500" in mailed
    (payload,) = posted
    assert payload["text"].startswith("govharvest: 1 thing needs a person\n\nNeeds a person:\n- Files fell.\n\nNew:\n")
    assert "&lt;!channel&gt; @\u200bhere" in payload["text"]
