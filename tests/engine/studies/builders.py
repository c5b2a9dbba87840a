"""Small studies to start from."""

from trimtab.api.assess import assess
from trimtab.ranking.board import Board, Criterion, Gap
from trimtab.studies.runner import run_study
from trimtab.studies.study import Study

LAUNCH = """\
subject = "conclusion"
output = "users * price - cost"
holds_when = "output > 0"
metric = "difference"

[baseline]
users = 100
price = 10
cost = 700

[axes.users]
kind = "assumption"
low = 75
high = 140

[axes.cost]
kind = "assumption"
challenged = [900]
"""

WORKED_TABLE = """\
gap,importance,feasibility,novelty,impact
weight,0.4,0.2,0.2,0.2
gap_001,3,4,5,3
gap_002,5,5,1,1
gap_003,2,3,5,3
gap_004,2,3,4,1
gap_005,3,1,1,2
"""


def launch(rules, **changes):
    """users × price − cost is 300, and must stay above 0. A key set to None is left out."""
    study = {
        "output": "users * price - cost",
        "holds_when": "output > 0",
        "metric": "difference",
        "baseline": {"users": 100, "price": 10, "cost": 700},
        "axes": {"users": {"low": 75, "high": 140}, "cost": {"challenged": [900]}},
    } | changes
    return assess({key: value for key, value in study.items() if value is not None}, rules=rules)


def board(scores, weights, names="abcdefgh", costs=(), **options):
    criteria = tuple(
        Criterion(name, weight, name in costs) for name, weight in zip(names, weights, strict=False)
    )
    gaps = tuple(
        Gap(f"g{at}", scores=dict(zip(names, row, strict=False))) for at, row in enumerate(scores, 1)
    )
    return Board(criteria, gaps, **options)


WORKED = board([[3, 4, 5, 3], [5, 5, 1, 1], [2, 3, 5, 3], [2, 3, 4, 1], [3, 1, 1, 2]], [0.4, 0.2, 0.2, 0.2])


def ranking(of, rules, **keys):
    return run_study(Study("ranking", **keys), of, rules)


def scenarios(result):
    return {scenario_result.scenario_id: scenario_result for scenario_result in result.scenario_results}
