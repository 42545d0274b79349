"""Installs Leafwise as a user would, outside the checkout, and asks it a question.

python scripts/check_install.py UV WHAT    where WHAT is a wheel, or git+file:///path/to/checkout
"""

import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

SAMPLE = Path(__file__).parents[1] / "frontend/public/sample.pdf"
MAX_MEGABYTES = 300
START_SECONDS = 90
# Every Python process in the environment runs this, and notes any address but loopback that it looks up or calls.
WATCH = """
import sys
def watch(event, args):
    address = args[1] if event == "socket.connect" else args if event == "socket.getaddrinfo" else None
    if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "::1", "localhost", None):
        print(address, file=open(sys.prefix + "/outside.log", "a"))
sys.addaudithook(watch)
"""


def install(uv: str, what: str, folder: Path) -> None:
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", folder, what], check=True)
    megabytes = sum(file.lstat().st_size for file in folder.rglob("*")) / 1e6
    print(f"The install is {megabytes:.0f} MB.")
    assert megabytes < MAX_MEGABYTES
    packages = next(folder.glob("lib/*/site-packages"))
    (packages / "watch_connections.py").write_text(WATCH)
    (packages / "watch_connections.pth").write_text("import watch_connections\n")


def use(http: httpx.Client, server: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not _is_listening(port):
        assert server.poll() is None, "The server did not start."
        assert time.monotonic() < deadline, "The server did not start in time."
        time.sleep(0.1)
    assert "/_next/static/" in http.get("/").raise_for_status().text
    for path in ("/pdfjs/pdf.worker.min.mjs", "/assistant/widget.js", "/docs"):
        http.get(path).raise_for_status()
    http.post("/api/documents?wait=true", files={"file": ("sample.pdf", SAMPLE.read_bytes())}).raise_for_status()
    answer = http.post("/api/query", json={"question": "Which law governs?"}).raise_for_status().json()
    assert "England and Wales" in answer["citations"][0]["quote"]


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def main(uv: str, what: str) -> None:
    with tempfile.TemporaryDirectory() as home, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port, folder = probe.getsockname()[1], Path(home, "venv")
        probe.close()
        install(uv, what, folder)
        command = [str(folder / "bin/leafwise"), "serve", "--port", str(port)]
        with subprocess.Popen(command, cwd=home, env={"HOME": home, "LEAFWISE_LOG_LEVEL": "warning"}) as server:
            try:
                with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http:
                    use(http, server, port)
            finally:
                server.terminate()
        assert not (folder / "outside.log").exists(), (folder / "outside.log").read_text()
    print("It serves the web app, answers a question, and calls no other host.")


if __name__ == "__main__":
    main(*sys.argv[1:])
