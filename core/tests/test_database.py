import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import inspect

from leafwise_core.config import Config
from leafwise_core.database import database_url, migrate, open_database, read_only
from leafwise_core.errors import InvalidError

PARENT_AND_CHILD = """
    op.execute("CREATE TABLE parent (id INTEGER PRIMARY KEY, total INTEGER)")
    op.execute("CREATE TABLE child (parent_id INTEGER REFERENCES parent (id) ON DELETE CASCADE)")
    op.execute("INSERT INTO parent VALUES (1, 0)")
    op.execute("INSERT INTO child VALUES (1)")
"""
# It says when it has loaded, and migrates when its input closes.
REPLICA = """
import pathlib, sys, alembic.script
from leafwise_core.config import Config
from leafwise_core.database import migrate, open_database

print(flush=True)
sys.stdin.read()
migrate(open_database(Config(database_url=sys.argv[1])), pathlib.Path(sys.argv[2]), "revision")
"""


@pytest.fixture(params=["sqlite", "postgres"])
def engine(request):
    url = request.getfixturevalue("postgres_url") if request.param == "postgres" else None
    engine = open_database(Config(database_url=url))
    yield engine
    engine.dispose()


def migrate_to(engine, folder, number, body):
    (folder / "versions").mkdir(exist_ok=True)
    earlier = f"{number - 1:04d}" if number > 1 else None
    header = f"from alembic import op\nrevision = '{number:04d}'\ndown_revision = {earlier!r}\n"
    (folder / "versions" / f"{number:04d}_step.py").write_text(f"{header}def upgrade():{body}")
    migrate(engine, folder, "revision")


def scalar(engine, query):
    with read_only(engine).connect() as db:
        return db.exec_driver_sql(query).scalar()


def test_a_postgres_url_gets_its_driver_and_the_secret_password_unless_it_has_one():
    def url(given):
        return database_url(Config(database_url=given, database_password="p@ss")).render_as_string(hide_password=False)

    assert url("postgres://me@db/library") == "postgresql+psycopg://me:p%40ss@db/library"
    assert url("postgresql://me:own@db/library") == "postgresql+psycopg://me:own@db/library"


@pytest.mark.parametrize("url", ["nonsense", "mysql://me:hunter2@db/x", "postgresql://me:hunter2@db:x/y", "sqlite://"])
def test_a_url_that_cannot_work_is_refused_without_being_repeated(url):
    with pytest.raises(InvalidError, match="LEAFWISE_DATABASE_URL") as raised:
        database_url(Config(database_url=url))
    assert "hunter2" not in str(raised.value)


def test_sqlite_transactions_that_read_and_then_write_take_turns(tmp_path):
    engine = open_database(Config())
    migrate_to(engine, tmp_path, 1, PARENT_AND_CHILD)

    def add_one(_):
        with engine.begin() as db:
            total = db.exec_driver_sql("SELECT total FROM parent").scalar()
            db.exec_driver_sql(f"UPDATE parent SET total = {total + 1}")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add_one, range(40)))

    assert scalar(engine, "SELECT total FROM parent") == 40


def test_a_reader_does_not_wait_for_a_writer(engine, tmp_path):
    migrate_to(engine, tmp_path, 1, PARENT_AND_CHILD)

    with engine.begin() as db:
        db.exec_driver_sql("UPDATE parent SET total = 5")
        assert scalar(engine, "SELECT total FROM parent") == 0


def test_altering_a_table_keeps_the_rows_that_refer_to_it(engine, tmp_path):
    migrate_to(engine, tmp_path, 1, PARENT_AND_CHILD)
    migrate_to(engine, tmp_path, 2, "\n    with op.batch_alter_table('parent') as table: table.drop_column('total')")
    assert scalar(engine, "SELECT count(*) FROM child") == 1

    with engine.begin() as db:
        db.exec_driver_sql("DELETE FROM parent")
    assert scalar(engine, "SELECT count(*) FROM child") == 0


def test_a_migration_that_fails_changes_nothing(engine, tmp_path):
    with pytest.raises(ZeroDivisionError):
        migrate_to(engine, tmp_path, 1, PARENT_AND_CHILD + "    1 / 0")

    assert inspect(engine).get_table_names() == []


def test_replicas_that_start_together_run_a_migration_once(engine, tmp_path):
    migrate_to(engine, tmp_path, 1, PARENT_AND_CHILD)
    slow = "def upgrade():\n    op.execute('UPDATE parent SET total = total + 1')\n    time.sleep(0.5)\n"
    header = "import time\nfrom alembic import op\nrevision = '0002'\ndown_revision = '0001'\n"
    (tmp_path / "versions/0002_step.py").write_text(header + slow)
    command = [sys.executable, "-c", REPLICA, engine.url.render_as_string(hide_password=False), tmp_path]

    replicas = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(2)]
    for replica in replicas:
        replica.stdout.readline()
    for replica in replicas:
        replica.stdin.close()

    assert [replica.wait() for replica in replicas] == [0, 0]
    assert scalar(engine, "SELECT total FROM parent") == 1
