"""Stored plans.

Format 1 has no key for the names that a plan searches for, or for how many occurrences each session
rewrote. They stand in a comment on the last line, so that they alone keep no older Trimtab from a plan.
"""

from itertools import chain, repeat

import msgspec
from msgspec.structs import replace

from trimtab.change.plan.model import NEWEST_FORMAT, Plan, check_plan, format_of
from trimtab.storage.kinds import Comment, Kind

_Fields = tuple[list[tuple[str, ...]], list[int]]
"""Each change's names, and each session's count."""

_LABEL = "names, rewritten: "


def _split(plan: Plan) -> tuple[Plan, str]:
    names, counts = [c.names for c in plan.changes], [s.rewritten for s in plan.sessions]
    if not (any(names) or any(counts)):
        return plan, ""
    bare = _with(plan, [()] * len(names), [0] * len(counts))
    return bare, _LABEL + msgspec.json.encode((names, counts)).decode()


def _join(plan: Plan, comment: str) -> Plan:
    try:
        return _with(plan, *msgspec.json.decode(comment.removeprefix(_LABEL), type=_Fields))
    except (msgspec.DecodeError, ValueError):  # It is someone's own comment, or no longer fits the plan.
        return plan


def _with(plan: Plan, names: list[tuple[str, ...]], counts: list[int]) -> Plan:
    return replace(
        plan,
        changes=tuple(replace(c, names=own) for c, own in zip(plan.changes, names, strict=True)),
        sessions=tuple(
            replace(s, rewritten=own) for s, own in zip(plan.sessions, chain(counts, repeat(0)), strict=False)
        ),
    )


PLANS = Kind(
    "plans", Plan, check=check_plan, newest=NEWEST_FORMAT, format_of=format_of, comment=Comment(_split, _join)
)
