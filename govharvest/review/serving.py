"""Listening, and running the application until it is stopped."""

import signal
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from govharvest.errors import BadInput, WrongCall


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror or error).partition(" (while")[0]
        raise WrongCall(f"Port {port} of {host} cannot be used ({cause}); choose another --port or --host.") from None
    # Connections inherit it. Without it, a body waits some 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def check_certificate(certificate: Path | None, key: Path | None) -> None:
    if key and not certificate:
        raise WrongCall("--key needs --certificate.")
    if not certificate:
        return
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except OSError as error:
        files = f"{certificate} and {key}" if key else certificate
        wanted = "it takes a certificate and its own key, in PEM form and with no passphrase"
        cause = wanted if isinstance(error, ssl.SSLError) else error.strerror
        raise BadInput(f"TLS cannot be served with {files}: {cause}.") from None


def server_of(app: FastAPI, certificate: Path | None = None, key: Path | None = None) -> uvicorn.Server:
    options = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=3,
        forwarded_allow_ips=["127.0.0.1", "::1"],  # only a proxy on this machine is believed about its client
        ssl_certfile=certificate,
        ssl_keyfile=key,
    )
    return uvicorn.Server(options)


@contextmanager
def stopped_by_signals(server: uvicorn.Server) -> Iterator[None]:
    """Uvicorn raises a signal again once it has stopped, which would end the process with the workspace open."""

    def stop(*_: object) -> None:
        server.should_exit = True

    before = {each: signal.signal(each, stop) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
