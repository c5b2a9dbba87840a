"""A skill's description is a routing hint: short, and saying when to use it."""

from typing import Literal

import msgspec

from trimtab.rules import Rules
from trimtab.stack.health.phrases import find
from trimtab.stack.health.places import key_line, main_text
from trimtab.stack.model import Asset, Stack
from trimtab.stack.trees import Tree

Problem = Literal["missing", "too-long", "no-trigger"]

_WORST_FIRST: tuple[Problem, ...] = ("missing", "too-long", "no-trigger")


class WeakDescription(msgspec.Struct, frozen=True, kw_only=True):
    """One problem of one skill's description, and the line of its main file to fix."""

    asset: str
    problem: Problem
    line: int
    characters: int
    message: str


def problems_of(description: str, rules: Rules) -> tuple[Problem, ...]:
    """What is wrong with a description, the worst first."""
    text = unwrapped(description)
    if not text:
        return ("missing",)
    too_long: tuple[Problem, ...] = ("too-long",) if len(text) > longest(rules) else ()
    has_trigger = find(rules.health.descriptions.triggers, text)
    return too_long if has_trigger else (*too_long, "no-trigger")


def weaknesses(asset: Asset, tree: Tree, rules: Rules) -> tuple[WeakDescription, ...]:
    """The problems of one asset's description. Only a skill's is loaded into every conversation."""
    problems = problems_of(asset.description, rules) if asset.kind == "skill" else ()
    if not problems:
        return ()
    line = description_line(asset, tree)
    length = len(unwrapped(asset.description))
    messages = {
        "missing": "it has no description, so a host cannot know when to use it",
        "too-long": f"its description has {length:,} characters; keep it to {longest(rules):,}",
        "no-trigger": 'its description lacks a trigger such as "Use when ..."',
    }
    return tuple(
        WeakDescription(
            asset=asset.id, problem=problem, line=line, characters=length, message=messages[problem]
        )
        for problem in problems
    )


def weak_descriptions(stack: Stack, tree: Tree, rules: Rules) -> tuple[WeakDescription, ...]:
    """Every problem, the worst kind first; within a kind, the longest description first."""
    found = [description for asset in stack.assets for description in weaknesses(asset, tree, rules)]
    return tuple(
        sorted(
            found, key=lambda description: (_WORST_FIRST.index(description.problem), -description.characters)
        )
    )


def description_line(asset: Asset, tree: Tree) -> int:
    return key_line(main_text(asset, tree), asset, "description")


def longest(rules: Rules) -> int:
    return rules.health.descriptions.lines * rules.health.descriptions.line_length


def unwrapped(description: str) -> str:
    return " ".join(description.split())
