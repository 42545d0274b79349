import pytest

from leafwise.serving import make_data_folder
from leafwise_core.config import Config
from leafwise_core.errors import LeafwiseError


def test_secrets_follow_a_data_folder_that_is_named_from_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LEAFWISE_DATA_DIR", "~/library")
    assert Config().secret_file("encryption_key") == tmp_path / "home/library/secrets/encryption_key"


def test_a_new_data_folder_is_private(tmp_path):
    make_data_folder(tmp_path / "new")
    assert (tmp_path / "new").stat().st_mode & 0o777 == 0o700


def test_a_data_folder_that_cannot_be_made_names_the_setting(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(LeafwiseError, match="LEAFWISE_DATA_DIR"):
        make_data_folder(tmp_path / "file")
