"""Which gateways are alive. Each keeps a connection to Postgres open under its own name, so no clocks are compared."""

import logging
import threading
import time
import uuid
from collections.abc import Callable

from sqlalchemy import URL, Connection, NullPool, create_engine, text

from leafwise_core.database import CONNECT_TIMEOUT_SECONDS

log = logging.getLogger("leafwise.gateway")

BEAT_SECONDS = 2.0
# Postgres hangs up on a gateway that is silent for this long: one that is frozen, or whose machine is gone.
SILENCE_SECONDS = 15
# After the database has been away, the others need a moment to connect again.
SETTLE_SECONDS = 3 * BEAT_SECONDS


class Presence:
    """At every beat it calls `take_over` with those of `busy()` that are gone."""

    def __init__(self, url: URL, busy: Callable[[], set[str]], take_over: Callable[[list[str]], None]) -> None:
        self.name = f"leafwise-gateway-{uuid.uuid4().hex}"
        self._busy = busy
        self._take_over = take_over
        options = {
            "application_name": self.name,
            "connect_timeout": CONNECT_TIMEOUT_SECONDS,
            "tcp_user_timeout": SILENCE_SECONDS * 1000,
        }
        self._engine = create_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT", connect_args=options)
        self._connection: Connection | None = None
        self._settled_at = 0.0
        self._leaving = threading.Event()
        self._beating = threading.Thread(target=self._keep_beating, name="presence", daemon=True)

    def arrive(self) -> Connection:
        """Before taking any job."""
        if self._connection is None:
            self._connection = self._engine.connect()
            self._connection.execute(text(f"SET idle_session_timeout = '{SILENCE_SECONDS}s'"))
        return self._connection

    def watch(self) -> None:
        self._beating.start()

    def leave(self) -> None:
        self._leaving.set()
        if self._beating.is_alive():
            self._beating.join(BEAT_SECONDS)
        else:
            self._hang_up()

    def _keep_beating(self) -> None:
        while not self._leaving.is_set():
            try:
                self._beat()
            except Exception as error:
                log.warning("Could not look for other gateways: %s", getattr(error, "orig", error))
                self._hang_up()
            self._leaving.wait(BEAT_SECONDS)
        self._hang_up()

    def _beat(self) -> None:
        if self._connection is None:
            self._settled_at = time.monotonic() + SETTLE_SECONDS
        connection = self.arrive()
        # In this order: a gateway arrives before it is busy, so one that has just started is never taken for dead.
        busy = self._busy()
        alive = set(connection.scalars(text("SELECT DISTINCT application_name FROM pg_stat_activity")))
        if (gone := busy - alive) and time.monotonic() >= self._settled_at:
            log.info("Taking over the jobs of %s", ", ".join(sorted(gone)))
            self._take_over(sorted(gone))

    def _hang_up(self) -> None:
        if self._connection is not None:
            self._connection.invalidate()
            self._connection = None
