from contextlib import closing

from leafwise.cli import main
from leafwise_core.config import Config
from leafwise_settings.store import Store

KEY = "sk-test-0123456789wxyz"


def save_key(**config):
    with closing(Store(Config(**config))) as store:
        store.update(lambda _: {"api_key": KEY})


def key_read_with(**config):
    with closing(Store(Config(**config))) as store:
        return store.read().values["api_key"]


def test_a_running_server_reads_on_and_the_old_key_opens_nothing():
    save_key()
    old = Config().secret("encryption_key")
    with closing(Store(Config())) as running:
        running.read()
        assert main(["rotate-key"]) == 0
        assert running.read().values["api_key"] == KEY
    assert key_read_with(encryption_key=old) == ""
    assert key_read_with(encryption_key=Config().secret("encryption_key")) == KEY


def test_a_key_from_the_environment_is_rotated_only_with_the_old_one_at_hand(monkeypatch, capsys):
    save_key(encryption_key="first")
    monkeypatch.setenv("LEAFWISE_ENCRYPTION_KEY", "second")
    assert main(["rotate-key"]) == 1
    assert "LEAFWISE_OLD_ENCRYPTION_KEY" in capsys.readouterr().err

    monkeypatch.setenv("LEAFWISE_OLD_ENCRYPTION_KEY", "first")
    assert key_read_with() == KEY
    assert main(["rotate-key"]) == 0
    monkeypatch.delenv("LEAFWISE_OLD_ENCRYPTION_KEY")
    assert key_read_with() == KEY
