import shutil
from datetime import date

import pytest

from trimtab.api.inputs.demo import copy_demo
from trimtab.app_model.open_path import open_path


@pytest.fixture
def demo(tmp_path):
    """The example before anything in it is planned."""
    folder = copy_demo(tmp_path / "demo")
    shutil.rmtree(folder / ".trimtab/plans")
    return folder


@pytest.fixture
def open_folder(demo):
    return open_path(demo, clock=lambda: date(2026, 3, 2))
