import pytest

from tests.engine.checks.repositories import Repo, stack_files


@pytest.fixture
def repo(tmp_path):
    """A committed stack. The space in its path keeps the remedies' quoting honest."""

    def make(dependents=2, leaves=0, more=None, within=""):
        return Repo(tmp_path / "our stack", stack_files(dependents, leaves) | (more or {}), within)

    return make
