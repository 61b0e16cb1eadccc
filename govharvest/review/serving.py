"""Listening, and running the application until it is stopped."""

import socket

import uvicorn
from fastapi import FastAPI

from govharvest.errors import WrongCall


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise WrongCall(
            f"Port {port} of {host} cannot be used ({error.strerror}); choose another with --port."
        ) from None


def server_of(app: FastAPI) -> uvicorn.Server:
    options = uvicorn.Config(
        app, log_level="warning", lifespan="off", ws="none", server_header=False, timeout_graceful_shutdown=3
    )
    return uvicorn.Server(options)
