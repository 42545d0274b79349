import pytest

from leafwise_core.config import Config
from leafwise_storage.service import Storage
from support.stored import indexed


@pytest.fixture
def config():
    return Config()


def on_disk(config, word):
    return any(word in path.read_bytes() for path in config.data_dir.rglob("*") if path.is_file())


async def test_a_deleted_documents_name_and_summaries_leave_the_disk_at_once(storage, config):
    await indexed(storage, "text", "merger.pdf")
    await storage.put_summaries(1, "small", {"key": "Layoffs in May."})
    assert on_disk(config, b"Layoffs")

    await storage.delete_document(1)

    assert not on_disk(config, b"Layoffs")
    assert not on_disk(config, b"merger")


async def test_a_deleted_conversation_leaves_the_disk_at_once(storage, config):
    await storage.create_conversation("Layoffs")
    await storage.delete_conversation(1)
    assert not on_disk(config, b"Layoffs")


async def test_the_words_of_deleted_and_replaced_files_leave_the_index_file(config):
    storage = Storage(config)
    async with storage.running():
        for word in ("zebra", "quartz", "kept"):
            await indexed(storage, word)
        await storage.delete_document(1)
        await indexed(storage, "new", replaces=2)

    assert [on_disk(config, word) for word in (b"zebra", b"quartz", b"kept")] == [False, False, True]
