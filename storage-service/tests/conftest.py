import pytest

from leafwise_core.config import Config
from leafwise_core.database import open_database
from leafwise_storage.service import Storage


@pytest.fixture(params=["sqlite", "postgres"])
def config(request):
    return Config(database_url=request.getfixturevalue("postgres_url") if request.param == "postgres" else None)


@pytest.fixture
async def storage(config):
    storage = Storage(config)
    async with storage.running():
        yield storage


@pytest.fixture
def engine(config, storage):
    engine = open_database(config)
    yield engine
    engine.dispose()


@pytest.fixture
def blob_files(config):
    return lambda: [path for path in (config.data_dir / "blobs").rglob("*") if path.is_file()]
