"""A skill's description is a routing hint: short, and saying when to use it."""

from collections.abc import Callable, Container, Iterable
from typing import Literal

import msgspec

from trimtab.rules import Rules
from trimtab.stack.health.language import is_english
from trimtab.stack.health.phrases import find
from trimtab.stack.health.places import key_line, main_text
from trimtab.stack.model import Asset, Stack
from trimtab.stack.trees import Tree

Problem = Literal["missing", "too-long", "no-trigger"]

_WORST_FIRST: tuple[Problem, ...] = ("missing", "too-long", "no-trigger")
_WHEN = "when_to_use"


class WeakDescription(msgspec.Struct, frozen=True, kw_only=True):
    """One problem of one skill's description, and the line of its main file to fix."""

    asset: str
    problem: Problem
    line: int
    characters: int
    message: str
    minor: bool = False
    """Too long by the method, but at no cost that is worth an edit."""


def problems_of(description: str, rules: Rules, body: Callable[[], str] = str) -> tuple[Problem, ...]:
    """What is wrong with a description, the worst first. Only English can be seen to lack a trigger."""
    text = unwrapped(description)
    if not text:
        return ("missing",)
    too_long: tuple[Problem, ...] = ("too-long",) if len(text) > rules.health.descriptions.longest else ()
    return (*too_long, "no-trigger") if _has_trigger(text, rules, body) is False else too_long


def _has_trigger(text: str, rules: Rules, body: Callable[[], str]) -> bool | None:
    """None where the phrases of the rules cannot tell."""
    if find(rules.health.descriptions.triggers, text):
        return True
    language = rules.health.language
    return False if language.judge_all or is_english(text, language, body) else None


def _body_of(asset: Asset, tree: Tree) -> Callable[[], str]:
    return lambda: main_text(asset, tree)[asset.front_matter.body :]


def weaknesses(
    asset: Asset, tree: Tree, rules: Rules, for_people: Container[str], crowded: Container[str] | None = None
) -> tuple[WeakDescription, ...]:
    """The problems of one skill's description. Nothing routes by that of a skill which only people call.

    `crowded` has the assets whose listing is over budget or cuts their text. Without it, nothing is minor.
    """
    problems = problems_of(asset.description, rules, _body_of(asset, tree)) if asset.kind == "skill" else ()
    if asset.id in for_people:
        problems = tuple(problem for problem in problems if problem == "missing")
    elif asset.front_matter.text(_WHEN):
        problems = tuple(problem for problem in problems if problem != "no-trigger")
    if not problems:
        return ()
    line, wanted = description_line(asset, tree), rules.health.descriptions
    length = len(unwrapped(asset.description))
    messages = {
        "missing": "it has no description, so a host cannot know when to use it",
        "too-long": f"its description has {length:,} characters; keep it to {wanted.longest:,}",
        "no-trigger": 'its description lacks a trigger such as "Use when ..."',
    }
    is_minor = crowded is not None and (
        length < wanted.longest + wanted.worth_trimming
        or not (asset.id in crowded or "no-trigger" in problems)
    )
    return tuple(
        WeakDescription(
            asset=asset.id,
            problem=problem,
            line=line,
            characters=length,
            message=messages[problem],
            minor=is_minor and problem == "too-long",
        )
        for problem in problems
    )


def weak_descriptions(
    stack: Stack, tree: Tree, rules: Rules, for_people: Container[str], crowded: Container[str]
) -> tuple[WeakDescription, ...]:
    """Every problem, the worst kind first; within a kind, the longest description first."""
    found = [weak for asset in stack.assets for weak in weaknesses(asset, tree, rules, for_people, crowded)]
    return tuple(sorted(found, key=lambda weak: (_WORST_FIRST.index(weak.problem), -weak.characters)))


def not_judged(
    assets: Iterable[Asset], tree: Tree, rules: Rules, for_people: Container[str]
) -> tuple[str, ...]:
    """The skills whose description may have a trigger in another language."""
    return tuple(
        asset.id
        for asset in assets
        if asset.kind == "skill"
        and asset.description
        and asset.id not in for_people
        and not asset.front_matter.text(_WHEN)
        and _has_trigger(unwrapped(asset.description), rules, _body_of(asset, tree)) is None
    )


def not_judged_note(skills: int) -> str:
    which = "1 description is" if skills == 1 else f"{skills:,} descriptions are"
    return f"{which} not in English, so no-trigger is not judged there (health.language in the rules)."


def description_line(asset: Asset, tree: Tree) -> int:
    return key_line(main_text(asset, tree), asset, "description")


def unwrapped(description: str) -> str:
    return " ".join(description.split())
