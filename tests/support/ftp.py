"""A real FTP server on loopback."""

import logging
import threading
from contextlib import contextmanager

from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer

from tests.support.sites import Site


@contextmanager
def serving_ftp(folder, *, anonymous=True):
    """Its `requests` are the paths of the files that were asked for."""
    requests, stop = [], threading.Event()
    logging.getLogger("pyftpdlib").addHandler(logging.NullHandler())

    class Handler(FTPHandler):
        authorizer, auth_failed_timeout = DummyAuthorizer(), 0

        def ftp_RETR(self, file):
            requests.append(self.fs.fs2ftp(file))
            return super().ftp_RETR(file)

    if anonymous:
        Handler.authorizer.add_anonymous(str(folder))
    server = FTPServer(("127.0.0.1", 0), Handler, IOLoop())

    def serve():
        while not stop.is_set():
            server.ioloop.loop(0.02, blocking=False)
        server.close_all()

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    try:
        yield Site(f"ftp://127.0.0.1:{server.address[1]}", {}, requests)
    finally:
        stop.set()
        thread.join()
