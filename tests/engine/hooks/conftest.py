import pytest

from tests.engine.checks.repositories import Repo, stack_files


@pytest.fixture
def repo(tmp_path):
    def make(dependents=2, leaves=3, level="", more=None):
        rules = {".trimtab/rules.toml": f'check.level = "{level}"\n'} if level else {}
        files = stack_files(dependents, leaves) | {"src/app.py": "x = 1\n"} | rules | (more or {})
        return Repo(tmp_path / "our stack", files)

    return make
