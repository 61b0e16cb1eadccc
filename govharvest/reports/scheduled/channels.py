"""Sending a message by mail or to a webhook. No error shows the password or the webhook's address."""

import html
import json
import os
import smtplib
import ssl
import urllib.request
from contextlib import closing, suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from http.client import HTTPException
from urllib.error import HTTPError, URLError

from engine.decoding import decode_typed
from govharvest import __version__
from govharvest.errors import BadInput, Unhealthy
from govharvest.workspace.folder import Workspace
from govharvest.workspace.schedule_settings import MAIL, NONE, Digest, check_webhook

_PORTS = {"starttls": 587, "tls": 465, NONE: 25}


def send(workspace: Workspace, channel: str, subject: str, body: str) -> list[str]:
    """Returns a warning for each recipient who was refused while others were not."""
    if channel == MAIL:
        return _mail(workspace, _message(workspace.settings.digest, subject, body))
    _post(workspace, f"{subject}\n\n{body}")
    return []


def check(workspace: Workspace, channel: str) -> None:
    """Raises as `send` would for a fault in the settings, and contacts no one."""
    _context(workspace)
    _password(workspace) if channel == MAIL else _webhook(workspace.settings.digest)


def _message(digest: Digest, subject: str, body: str) -> EmailMessage:
    message, sender = EmailMessage(SMTP.clone(cte_type="7bit")), digest.sender or digest.to[0]
    message["From"], message["To"], message["Subject"] = sender, ", ".join(digest.to), subject
    message["Date"], message["Message-ID"] = formatdate(localtime=True), make_msgid(domain=sender.partition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(body)
    return message


def _mail(workspace: Workspace, message: EmailMessage) -> list[str]:
    digest = workspace.settings.digest
    host, port = digest.smtp_host, digest.smtp_port or _PORTS[digest.smtp_security]
    password, context = _password(workspace), _context(workspace)
    try:
        if digest.smtp_security == "tls":
            server: smtplib.SMTP = smtplib.SMTP_SSL(host, port, timeout=digest.seconds, context=context)
        else:
            server = smtplib.SMTP(host, port, timeout=digest.seconds)
        with closing(server):
            if digest.smtp_security == "starttls":
                server.starttls(context=context)
            if digest.smtp_user:
                server.login(digest.smtp_user, password)
            refused = server.send_message(message)
            with suppress(OSError):  # it has the message
                server.quit()
    except (OSError, UnicodeError) as error:
        raise Unhealthy(
            f"The mail server {host}:{port} {_mail_fault(error)}; check [digest] in the settings."
        ) from None
    return [f"The mail server refused the recipient {address}." for address in refused]


def _mail_fault(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return "refused the user or the password"
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return "refused every recipient"
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error.decode(errors="replace") if isinstance(error.smtp_error, bytes) else error.smtp_error
        return f"answered {error.smtp_code} ({said[:200]})"
    if isinstance(error, smtplib.SMTPNotSupportedError):
        return f"lacks what the settings ask for ({str(error).rstrip('.')})"
    return _fault(error)


def _password(workspace: Workspace) -> str:
    digest = workspace.settings.digest
    if digest.smtp_password_file:
        password = decode_typed(workspace.path_of(digest.smtp_password_file).read_bytes()).strip("\r\n")
    else:
        password = digest.smtp_password_env and _variable(digest.smtp_password_env, "smtp_password_env")
    if not f"{digest.smtp_user}{password}".isascii():
        raise BadInput("The mail server's user and password can have only ASCII characters; choose others.")
    return password


def _variable(name: str, setting: str) -> str:
    if value := os.environ.get(name):
        return value
    raise BadInput(f"The environment variable that {setting} names under [digest] is not set; set it for `due`.")


def _context(workspace: Workspace) -> ssl.SSLContext:
    named = workspace.settings.digest.ca_file
    try:
        return ssl.create_default_context(cafile=workspace.path_of(named) if named else None)
    except OSError:
        raise BadInput(f"{named}, the ca_file under [digest], is not a PEM file of certificates.") from None


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def http_error_302(self, *_arguments: object) -> None:
        return None

    http_error_301 = http_error_303 = http_error_307 = http_error_308 = http_error_302  # type: ignore[assignment]


def _webhook(digest: Digest) -> str:
    url = digest.webhook or _variable(digest.webhook_env, "webhook_env").strip()
    try:
        check_webhook(url or " ")
    except ValueError as error:
        raise BadInput(f"The variable that webhook_env names under [digest] cannot be used: {error}.") from None
    return url


def _post(workspace: Workspace, text: str) -> None:
    digest, url = workspace.settings.digest, _webhook(workspace.settings.digest)
    headers = {"Content-Type": "application/json", "User-Agent": f"govharvest/{__version__}"}
    opener = urllib.request.build_opener(_NoRedirects, urllib.request.HTTPSHandler(context=_context(workspace)))
    try:
        request = urllib.request.Request(url, json.dumps({"text": _inert(text)}).encode(), headers)
        opener.open(request, timeout=digest.seconds).close()
    except HTTPError as error:
        error.close()
        kind = ", a redirect, which is not followed" if 300 <= error.code < 400 else ""
        raise Unhealthy(f"The webhook answered {error.code}{kind}; check its address.") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        raise Unhealthy(f"The webhook {_fault(cause)}; check its address.") from None


def _inert(text: str) -> str:
    """In a chat, a harvested title must not call everyone or disguise a link."""
    return html.escape(text, quote=False).replace("@", "@\u200b").replace("](", "]\u200b(")


def _fault(error: object) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"has a certificate that cannot be verified ({error.verify_message.rstrip('.')})"
    if isinstance(error, TimeoutError) or isinstance(getattr(error, "__context__", None), TimeoutError):
        return "did not answer in time"
    return f"could not be reached ({getattr(error, 'strerror', None) or type(error).__name__})"
