import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from leafwise_core.config import Config
from leafwise_core.errors import LeafwiseError
from leafwise_storage import tables
from leafwise_storage.service import Storage
from leafwise_storage.transactions import VERSION_TABLE
from support.processes import free_port
from support.stored import code_of, indexed

STARTS = """
import asyncio, sys
from leafwise_core.config import Config
from leafwise_storage.service import Storage

asyncio.run(Storage(Config(database_url=sys.argv[1] or None)).check())
print("alembic" in sys.modules)
"""


def start(config):
    return subprocess.Popen([sys.executable, "-c", STARTS, config.database_url or ""], stdout=subprocess.PIPE)


def test_the_migrations_make_exactly_the_tables(engine):
    def declared(name, kind, _parents):
        return not (name or "").startswith("word_search")

    with engine.connect() as db:
        options = {"version_table": VERSION_TABLE, "include_name": declared, "compare_server_default": True}
        assert compare_metadata(MigrationContext.configure(db, opts=options), tables.metadata) == []


def test_processes_may_start_together_and_a_later_one_needs_no_alembic(config):
    for process in [start(config), start(config)]:
        process.communicate()
        assert process.returncode == 0

    assert start(config).communicate()[0].strip() == b"False"


async def test_a_library_is_there_after_a_restart(storage, config):
    document = await indexed(storage, "kept")

    restarted = Storage(config)
    async with restarted.running():
        assert await restarted.searchable(None) == [document]
        assert (await restarted.get_page(1, 1)).text == "kept"


async def test_data_from_a_newer_version_stops_the_start(engine, config):
    with engine.begin() as db:
        db.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")

    with pytest.raises(LeafwiseError, match="newer version of Leafwise"):
        async with Storage(config).running():
            pass


async def test_the_service_starts_while_its_database_is_down_and_says_so():
    storage = Storage(Config(database_url=f"postgresql://nobody@127.0.0.1:{free_port()}/none"))

    async with storage.running():
        assert await code_of(storage.check()) == "database_unavailable"
