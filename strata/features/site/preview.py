"""A server for looking at a site on this machine. It answers only on loopback, and only with the site's own files."""

from __future__ import annotations

import os
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import Any

from strata.core.model.errors import StrataError
from strata.features.site.folder import own_files

HOST = "127.0.0.1"
USUAL_PORT = 8000
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Preview(ThreadingHTTPServer):
    # On Windows the option would let two servers hold one port.
    allow_reuse_address = os.name != "nt"

    def __init__(self, folder: Path, port: int) -> None:
        self.folder = folder
        self.files = own_files(folder)
        super().__init__((HOST, port), _Handler)

    def server_bind(self) -> None:
        """Without the look-up of this machine's name, which can wait on a network."""
        TCPServer.server_bind(self)

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_address[1]}/"


def preview(folder: Path, port: int | None) -> Preview:
    """With no port given, the usual one, or any that is free."""
    if port is None:
        with suppress(OSError):
            return Preview(folder, USUAL_PORT)
    try:
        return Preview(folder, port or 0)
    except OSError as error:
        hint = "Give another --port, or leave it out."
        raise StrataError("port", f"Cannot listen on {HOST}:{port or 0}: {error.strerror}.", hint) from None


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def do_GET(self) -> None:
        # A page elsewhere could point a name of its own at loopback, and then read the store through the browser.
        if self.headers.get("Host", "").partition(":")[0].lower() not in (HOST, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        name = self.path.partition("?")[0].removeprefix("/") or "index.html"
        if name not in self.server.files:
            # A build in another terminal may have added the page.
            with suppress(StrataError, OSError):
                self.server.files = own_files(self.server.folder)
        path = self.server.folder / name
        if name not in self.server.files or not path.is_file() or path.is_symlink():
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        data = path.read_bytes()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{_TYPES[path.suffix]}; charset=utf-8")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "no-cache")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        if self.command == "GET":
            with suppress(ConnectionError):
                self.wfile.write(data)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Libraries never print."""
