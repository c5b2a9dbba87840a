import shutil
from datetime import date

import pytest

from trimtab.project.demo import copy_demo
from trimtab.project.opening import open_desk


@pytest.fixture
def demo(tmp_path):
    """The example before anything in it is planned."""
    folder = copy_demo(tmp_path / "demo")
    shutil.rmtree(folder / ".trimtab/plans")
    return folder


@pytest.fixture
def desk(demo):
    return open_desk(demo, clock=lambda: date(2026, 3, 2))
