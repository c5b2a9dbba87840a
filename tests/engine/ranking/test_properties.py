"""Every method, scaling, cost and reading, against exact fractions and against scipy."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy import stats

from tests.engine.ranking import oracle
from tests.engine.ranking.builders import boards
from trimtab.ranking.correlation import kendall_taus, spearman_rhos
from trimtab.ranking.live_ranks import live_ranks
from trimtab.ranking.perturbation import perturb_board
from trimtab.ranking.ranks import ranks_of

MANY = settings(max_examples=150)


@MANY
@given(board=boards())
def test_scenarios_match_exact_fractions(board, rules):
    result = perturb_board(board, rules, normalize=True)
    ids = [gap.id for gap in board.gaps]
    baseline = oracle.ranks_under(board, oracle.weights_of(board))
    assert result.baseline_ranks == dict(zip(ids, baseline, strict=True))

    rankings, squares = [baseline], {}
    for scenario, weights in zip(result.perturbation_scenarios, oracle.scenarios(board), strict=True):
        ranks = oracle.ranks_under(board, weights)
        square = squares[scenario] = oracle.signed_square_of_tau(baseline, ranks)
        rankings.append(ranks)
        rows = list(zip(ids, baseline, ranks, strict=True))
        assert list(scenario.perturbed_weights.values()) == pytest.approx(
            list(map(float, weights)), abs=1e-14
        )
        assert scenario.ranking == [gap for gap, *_ in sorted(rows, key=lambda row: row[2])]
        assert scenario.tau.signed_square == square
        assert scenario.kendall_tau * abs(scenario.kendall_tau) == pytest.approx(float(square))
        assert scenario.rank_changes == sum(before != after for _, before, after in rows)
        assert {(m.id, m.from_, m.to) for m in scenario.large_moves} == {
            r for r in rows if abs(r[1] - r[2]) >= 2
        }
        assert (scenario.scenario_id in result.leader_changes) == any(
            (a == 1) != (b == 1) for _, a, b in rows
        )

    assert result.stability_verdict == oracle.verdict(min(squares.values()))
    shaken = {scenario.criterion for scenario, square in squares.items() if square < Fraction(16, 25)}
    assert set(result.sensitive_dimensions) == shaken
    for at, gap in enumerate(ids):
        own = [ranks[at] for ranks in rankings]
        safe = all(sum(rank <= ranks[at] for rank in ranks) <= board.top for ranks in rankings)
        place = "safe" if safe else "out" if min(own) > board.top else "contested"
        assert result.rank_ranges[gap] == [min(own), max(own)]
        assert gap in getattr(result.shortlist, place)
    assert sum(len(getattr(result.shortlist, place)) for place in ("safe", "contested", "out")) == len(ids)


@MANY
@given(board=boards())
def test_flip_points_match_exact_fractions(board, rules):
    result = perturb_board(board, rules, normalize=True)
    weights = oracle.weights_of(board)
    baseline = oracle.ranks_under(board, weights)
    for top, flips in ((1, result.leader_flips), (board.top, result.shortlist_flips)):
        inside = [at for at, rank in enumerate(baseline) if rank <= top]
        assert (flips is None) == (len(inside) > top)
        for column, span in enumerate((flips or {}).values()):
            low, high = oracle.interval(board, column, inside)
            assert (span.low, span.high) == pytest.approx((float(low), float(high)), abs=1e-12)
            assert (bool(span.below), bool(span.above)) == (low > 0, high < 1)
            for at, enters, leaves in (
                (low - oracle.TIE, span.below, span.leaves_below),
                (high + oracle.TIE, span.above, span.leaves_above),
            ):
                beyond = oracle.sums(oracle.values_of(board), oracle.with_weight(weights, column, at))
                best = max((total for gap, total in enumerate(beyond) if gap not in inside), default=0)
                for gap in enters:
                    assert beyond[int(gap[1:])] > beyond[int(leaves[1:])]
                    assert top > 1 or best - beyond[int(gap[1:])] < oracle.NOTHING


@given(board=boards(), shuffler=st.randoms(use_true_random=False))
def test_reordering_rows_or_columns_changes_nothing(board, shuffler, rules):
    def findings(board):
        result = perturb_board(board, rules, normalize=True)
        taus = {s.scenario_id: (s.kendall_tau, s.spearman_rho) for s in result.perturbation_scenarios}
        return taus, result.stability_verdict, result.rank_ranges, set(result.shortlist.safe)

    gaps, criteria = (tuple(shuffler.sample(items, len(items))) for items in (board.gaps, board.criteria))
    assert findings(replace(board, gaps=gaps, criteria=criteria)) == findings(board)


@settings(max_examples=80)
@given(board=boards())
def test_the_grid_and_the_engine_agree(board, rules):
    result, table = perturb_board(board, rules, normalize=True), live_ranks(board, rules)
    ids = [gap.id for gap in board.gaps]
    assert [ids[at] for at in table.order] == result.baseline_ranking
    assert list(table.ranks) == [result.baseline_ranks[gap] for gap in ids]
    assert list(table.totals) == pytest.approx([result.totals[gap] for gap in ids])
    assert {ids[at] for at in table.tied} == {gap for gap in ids if result.is_tied(gap)}

    values = oracle.values_of(board)
    beaten = {
        ids[at]
        for at, row in enumerate(values)
        if any(other != row and all(a >= b for a, b in zip(other, row, strict=True)) for other in values)
    }
    assert {ids[at] for at in table.dominated} == set(result.dominated) == beaten


@pytest.mark.parametrize("gaps", [3, 63, 64, 65, 128, 200, 449, 5_000, 40_000])
@pytest.mark.parametrize("levels", [3, 50, 10**9])
def test_tau_and_rho_match_scipy(gaps, levels):
    totals = np.random.default_rng(gaps).integers(0, levels, (3, gaps)).astype(float)
    totals[:, :2] = 0, 1
    totals[2] = -totals[0]
    ranks = ranks_of(totals, 0)
    assert (ranks == ranks_of(totals, 5e-10)).all()
    assert (ranks == stats.rankdata(-totals, method="min", axis=1)).all()
    found = zip(
        kendall_taus(ranks[0], ranks[1:]), spearman_rhos(ranks[0], ranks[1:]), totals[1:], strict=True
    )
    for tau, rho, row in found:
        assert tau.value == pytest.approx(stats.kendalltau(totals[0], row).statistic, abs=1e-12)
        assert rho == pytest.approx(stats.spearmanr(totals[0], row).statistic, abs=1e-12)


@pytest.mark.parametrize("gaps", [4, 100_000])
@pytest.mark.parametrize("unit", [1, -1e300, 1e-300])
def test_the_tolerance_of_ties_holds_on_both_sides(gaps, unit):
    totals = np.linspace(0.1, 0.9, gaps)
    totals[:3] = 1, 1 - 0.999e-9, 1 - 0.999e-9 - 1.001e-9
    first, second, third = ranks_of(totals * unit, 1e-9)[:3]
    assert first == second != third
