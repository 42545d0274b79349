"""A website on loopback, which serves what a test puts in it."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def html(title, *body, head=""):
    """A part that starts with a slash or a dot, or ends in .html, is a link."""

    def markup(part):
        if part.startswith("<"):
            return part
        return (
            f'<a href="{part}">link</a>' if part.startswith(("/", ".")) or part.endswith(".html") else f"<p>{part}</p>"
        )

    text = " ".join(map(markup, body))
    return f"<html><head><title>{title}</title>{head}</head><body><h1>{title}</h1>{text}</body></html>"


def moved(to):
    return 302, {"Location": to}, ""


class Website:
    """`pages` maps a path to its body, to (status, headers, body), or to a function of the path that gives either."""

    def __init__(self, pages):
        self.pages = pages
        self.log = []
        """(path, status) of each request."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        page = site.pages.get(self.path) or site.pages.get(self.path.partition("?")[0], (404, {}, ""))
        page = page(self.path) if callable(page) else page
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        body = body.encode() if isinstance(body, str) else body
        tag = f'"{hashlib.sha256(body).hexdigest()}"'
        if status == 200 and self.headers["If-None-Match"] == tag:
            status, body = 304, b""
        site.log.append((self.path, status))
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(body), "ETag": tag, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
