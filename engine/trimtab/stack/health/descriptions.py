"""A skill's description is a routing hint: short, and saying when to use it."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from trimtab.rules import Rules
from trimtab.stack.health.host_settings import is_true
from trimtab.stack.health.language import is_english
from trimtab.stack.health.listings import Listing
from trimtab.stack.health.phrases import find
from trimtab.stack.health.places import key_line, main_text
from trimtab.stack.model import Asset, Stack
from trimtab.stack.trees import Tree

Problem = Literal["missing", "too-long", "no-trigger"]

_WORST_FIRST: tuple[Problem, ...] = ("missing", "too-long", "no-trigger")
_WHEN = "when_to_use"
# Words in quotes are mostly what a person would say.
_QUOTED = re.compile(r"""(?<!\w)["“'‘]\w[^"“”'‘’]*["”'’](?!\w)""")
_COMMAND = re.compile(r"(?<![\w./>}-])[/$](?:[\w-]+:)?([\w-]++)(?!/)")


class WeakDescription(msgspec.Struct, frozen=True, kw_only=True):
    """One problem of one skill's description, and the line of its main file to fix."""

    asset: str
    problem: Problem
    line: int
    characters: int
    message: str
    minor: bool = False
    """A problem by the method, but probably not worth an edit."""


def problems_of(description: str, rules: Rules, body: Callable[[], str] = str) -> tuple[Problem, ...]:
    """What is wrong with a description, the worst first. Only English can be seen to lack a trigger."""
    text = unwrapped(description)
    if not text:
        return ("missing",)
    too_long: tuple[Problem, ...] = ("too-long",) if len(text) > rules.health.descriptions.longest else ()
    lacks_trigger = not find(rules.health.descriptions.triggers, text) and _can_judge(text, rules, body)
    return (*too_long, "no-trigger") if lacks_trigger else too_long


def _can_judge(text: str, rules: Rules, body: Callable[[], str]) -> bool:
    return rules.health.language.judge_all or is_english(text, rules.health.language, body)


def _body_of(asset: Asset, tree: Tree) -> Callable[[], str]:
    return lambda: main_text(asset, tree)[asset.front_matter.body :]


def weaknesses(
    asset: Asset, tree: Tree, rules: Rules, for_people: Container[str]
) -> tuple[WeakDescription, ...]:
    """The problems of one skill's description. Nothing routes by that of a skill which only people call."""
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
    return tuple(
        WeakDescription(
            asset=asset.id, problem=problem, line=line, characters=length, message=messages[problem]
        )
        for problem in problems
    )


def weak_descriptions(
    stack: Stack, tree: Tree, rules: Rules, for_people: Container[str], listings: Sequence[Listing]
) -> tuple[WeakDescription, ...]:
    """Every problem, the worst kind first; within a kind, the longest description first."""
    to_trim = {
        entry.asset for listing in listings if not listing.assumed for entry in listing.needed_trims(rules)
    }
    to_trim |= {entry.asset for listing in listings for entry in listing.largest if entry.cut}
    found: list[WeakDescription] = []
    for asset in stack.assets:
        problems = {weak.problem: weak for weak in weaknesses(asset, tree, rules, for_people)}
        minor: dict[Problem, bool] = {"too-long": asset.id not in to_trim}
        if "no-trigger" in problems:
            minor["no-trigger"] = not _needs_trigger(asset, stack, rules)
            if (
                opening := find(rules.health.descriptions.contents, asset.description)
            ) and not opening.start():
                minor.clear()
        if problems and is_archived(asset, rules):
            minor = dict.fromkeys(problems, True)
        found += (replace(weak, minor=minor.get(problem, False)) for problem, weak in problems.items())
    return tuple(sorted(found, key=lambda weak: (_WORST_FIRST.index(weak.problem), -weak.characters)))


def _needs_trigger(skill: Asset, stack: Stack, rules: Rules) -> bool:
    """Whether only its description can lead a model to it, and that surely does not say when."""
    text, wanted = unwrapped(skill.description), rules.health.descriptions
    copies = stack.with_copies(skill.id)
    return not (
        any(copy.dependents or is_typed(copy, stack) for copy in copies)
        or "paths" in skill.front_matter.data
        or _QUOTED.search(text)
        or find((*wanted.hints, *wanted.retired), text)
        or _names_a_task(text, rules)
    )


def _names_a_task(text: str, rules: Rules) -> bool:
    """A model matches "Transcribe audio files to text ..." to a request as well as it would a trigger."""
    wanted, words = rules.health.descriptions, text.lower().split()
    verb = words[0].strip(",:")
    forms = {verb, verb.removesuffix("s"), verb.removesuffix("es"), re.sub("ies$", "y", verb)}
    return len(words) >= wanted.task_words and not forms.isdisjoint(wanted.task_verbs)


def is_archived(skill: Asset, rules: Rules) -> bool:
    """Whether its owner has put it into a folder of skills that are no longer kept up."""
    above = {name.strip("._-").lower() for name in skill.folder.split("/")[:-1]}
    return not (skill.dependents or skill.links or above.isdisjoint(rules.health.descriptions.archives))


def is_typed(skill: Asset, stack: Stack) -> bool:
    """Whether it shows that people call it by name."""
    data = skill.front_matter.data
    texts = (skill.description, *(mention.quote for mention in stack.mentions_of(skill.id)))
    called = (command[1] for text in texts for command in _COMMAND.finditer(text))
    return skill.name in called or "argument-hint" in data or is_true(data.get("user-invocable"))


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
        and not _can_judge(text := unwrapped(asset.description), rules, _body_of(asset, tree))
        and not find(rules.health.descriptions.triggers, text)
    )


def not_judged_note(skills: int) -> str:
    which = "1 description is" if skills == 1 else f"{skills:,} descriptions are"
    return f"{which} not in English, or too terse to tell, so no-trigger is not judged (see health.language)."


def description_line(asset: Asset, tree: Tree) -> int:
    return key_line(main_text(asset, tree), asset, "description")


def unwrapped(description: str) -> str:
    return " ".join(description.split())
