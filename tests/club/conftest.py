import pytest

from tests.club.helpers import Club


@pytest.fixture
def club(tmp_path, monkeypatch):
    """The club that commands run by the test will use too."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return Club(tmp_path / "data")


@pytest.fixture
def other(tmp_path):
    """The club on another laptop."""
    return Club(tmp_path / "other")
