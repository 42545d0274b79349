"""Real Postgres and Redis servers on free loopback ports, thrown away after the tests."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.processes import LOOPBACK, Process, accepts_connections, free_port, missing


def _postgres_programs():
    # Debian keeps the server's programs off the PATH.
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        missing("Postgres is not installed: initdb was not found.")
    return Path(initdb).resolve().parent


def _unprivileged(folder):
    """Postgres refuses to run as root. Gives the options that run it as the folder's new owner."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


@contextmanager
def running_postgres(user="postgres", password=None):
    """Yields the port. With a password, the server lets nobody in without it."""
    programs, port = _postgres_programs(), free_port()
    # Not under tmp_path, whose parents only their owner may enter.
    with tempfile.TemporaryDirectory(prefix="postgres-") as name:
        folder = Path(name)
        options = {"cwd": folder, **_unprivileged(folder)}
        (folder / "password").write_text(password or "unused")
        (folder / "password").chmod(0o644)
        access = ["--username", user, "--pwfile", "password", "--auth", "scram-sha-256" if password else "trust"]
        initdb = [programs / "initdb", "data", "--no-sync", "--encoding", "UTF8", "--locale", "C", *access]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **options)

        command = [programs / "postgres", "-D", "data", "-h", LOOPBACK, "-p", port, "-k", "", "-c", "fsync=off"]
        probe = [programs / "pg_isready", "--quiet", "--host", LOOPBACK, "--port", str(port), "--username", user]
        server = Process(command, folder / "log", **options)
        try:
            server.wait_until(lambda: subprocess.run(probe).returncode == 0)
            yield port
        finally:
            server.stop(signal.SIGINT)  # SIGTERM would wait for every client to leave.


def create_database(port, name, user="postgres", password=None):
    import psycopg

    with psycopg.connect(
        host=LOOPBACK, port=port, dbname="postgres", user=user, password=password, autocommit=True
    ) as connection:
        connection.execute(f'CREATE DATABASE "{name}"')


@contextmanager
def running_redis(folder, arguments=()):
    """Yields the port."""
    program = shutil.which("redis-server") or missing("Redis is not installed: redis-server was not found.")
    port = free_port()
    command = [program, *arguments, "--bind", LOOPBACK, "--port", port, "--save", ""]
    with Process(command, folder / "redis.log", cwd=folder) as server:
        server.wait_until(lambda: accepts_connections(port))
        yield port


@pytest.fixture(scope="session")
def postgres_port():
    with running_postgres() as port:
        yield port


@pytest.fixture
def postgres_url(postgres_port):
    """An empty database of this test's own."""
    name = f"test_{uuid.uuid4().hex}"
    create_database(postgres_port, name)
    return f"postgresql://postgres@{LOOPBACK}:{postgres_port}/{name}"


@pytest.fixture
def redis_url(tmp_path_factory):
    """An empty server of this test's own."""
    with running_redis(tmp_path_factory.mktemp("redis")) as port:
        yield f"redis://{LOOPBACK}:{port}/0"
