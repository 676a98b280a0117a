"""Serves a built site to this machine alone."""

import mimetypes
from collections.abc import Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


def open_server(files: Mapping[str, bytes]) -> ThreadingHTTPServer:
    """On a free port of the loopback address. It knows only these files, and nothing of the disk."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if (name := urlsplit(self.path).path[1:] or "index.html") not in files:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "application/octet-stream")
            self.send_header("Content-Length", str(len(files[name])))
            self.end_headers()
            self.wfile.write(files[name])

        def log_message(self, format: str, *args: object) -> None:
            pass

    return ThreadingHTTPServer(("127.0.0.1", 0), Handler)
