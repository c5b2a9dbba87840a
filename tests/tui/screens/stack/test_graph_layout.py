import pytest
from hypothesis import given
from hypothesis import strategies as st

from trimtab.stack.model import Asset
from trimtab.stack.neighbourhood import Neighbour, Neighbourhood
from trimtab_tui.screens.stack.graph_layout import LEFT, NeighbourPosition, draw


def neighbour(name, link="certain", mutual=False):
    asset = None if link == "dangling" else Asset(id=name, kind="agent", name=name, tier="T1")
    return Neighbour(name, asset, link, (), mutual)


def around(dependents, dependencies, name="hub"):
    asset = Asset(id=name, kind="skill", name=name, tier="T2")
    return Neighbourhood(
        asset=asset,
        name=name,
        dependents=tuple(dependents),
        dependencies=tuple(dependencies),
        indirect={},
        cycles=(),
        mentions=(),
        problems=(),
    )


def test_the_classes_are_told_apart_without_colour():
    left = [neighbour("sure", mutual=True), neighbour("perhaps", "possible")]
    right = [neighbour("used"), neighbour("maybe", "possible"), neighbour("gone", "dangling")]
    lines = [line.plain for line in draw(around(left, right), 90, 10, {}).lines]
    assert " ".join(lines[0].split()) == "used by 1 + 1 possible uses 1 + 1 possible + 1 dangling"
    assert "╭──▶ T1 used agent" in lines[1]
    assert "↻ agent sure T1 ───┬─▶│    hub     ├──┼┄┄? T1 maybe agent" in lines[2]
    assert "agent perhaps T1 ?┄┄╯" in lines[3]
    assert "╰─ T2 skill ─╯" in lines[3]
    assert "╰──✗ gone" in lines[3]


@given(
    st.integers(1, 40),
    st.integers(0, 40),
    st.integers(50, 160),
    st.integers(4, 30),
    st.integers(0, 39),
    st.sampled_from(["n", "検証する", "a-very-long-name-" * 5]),
)
def test_any_neighbourhood_fits_and_accounts_for_every_dependent(left, right, width, height, row, name):
    cursor = NeighbourPosition(LEFT, row % left)
    drawing = draw(
        around([neighbour(name)] * left, [neighbour(name)] * right, name), width, height, {}, cursor
    )
    assert len(drawing.lines) <= height
    assert all(line.cell_len <= width for line in drawing.lines)
    assert cursor in drawing.positions.values()
    assert sum("▸" in line.plain for line in drawing.lines) == 1
    rows = sorted(position.row for position in drawing.positions.values() if position.side == LEFT)
    text = "\n".join(line.plain for line in drawing.lines)
    assert rows == list(range(rows[0], rows[-1] + 1))
    assert rows[0] == 0 or f"↑ {rows[0]} more" in text
    assert rows[-1] == left - 1 or f"↓ {left - 1 - rows[-1]} more" in text


@pytest.mark.parametrize("size", [(1, 1), (18, 2)])
def test_a_tiny_space_still_draws_the_box(size):
    assert "╭" in draw(around([], []), *size, {}).lines[1].plain
