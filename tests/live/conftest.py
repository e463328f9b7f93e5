import pytest

from tests.live.scripted import Script


@pytest.fixture
def script():
    """Makes scripted tables, and closes them afterwards."""
    made = []

    def make(*args, **options):
        made.append(Script(*args, **options))
        return made[-1]

    yield make
    for one in made:
        one.table.close()
