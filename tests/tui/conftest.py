import pytest

from tests.tui.driver import Driver
from trimtab.api.inputs.demo import copy_demo


@pytest.fixture
def demo(tmp_path):
    return copy_demo(tmp_path / "demo")


@pytest.fixture
def snap(snap_compare):
    """Whether the app looks as it did, after steps as `Driver.play` takes them."""

    def compare(app, *steps, size=(80, 24)):
        async def play(pilot):
            driver = Driver(pilot)
            await driver.settle()
            await driver.play(*steps)

        return snap_compare(app, terminal_size=size, run_before=play)

    return compare
