"""An OpenAI-compatible embeddings endpoint on loopback. A text's vector counts its words, so like texts lie close."""

import json
import re
import threading
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_DIMENSIONS = 256


def _vector(text):
    vector = [0.0] * _DIMENSIONS
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % _DIMENSIONS] += 1
    return vector


def _embeddings(texts):
    """Last first, since only `index` ties a vector to its text. A word is billed as a token."""
    data = [{"index": index, "embedding": _vector(text)} for index, text in enumerate(texts)]
    return {"data": data[::-1], "usage": {"prompt_tokens": sum(len(text.split()) for text in texts)}}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.batches.append(texts)
        self.server.keys.add(self.headers["Authorization"])
        status, body = self.server.reply or ((200, _embeddings(texts)) if self.path == "/v1/embeddings" else (404, {}))
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


@contextmanager
def embeddings_server():
    """Set `reply` to a status and a body to send instead. What it is sent gathers in `batches` and `keys`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.batches, server.keys, server.reply = [], set(), None
        server.base_url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
