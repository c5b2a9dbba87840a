"""What is wrong with assets, short of stopping the scan, and the notes that say so."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from trimtab.rules.schema.stack import ScanLimits, ScanRules
from trimtab.stack.discovery import FIXTURE, OTHER_PROMPT, AssetLayout
from trimtab.stack.load_faults import (
    LATE,
    LoadPlace,
    duplicates,
    load_places,
    miscased,
    misplaced,
    why_skipped,
)
from trimtab.stack.model import Asset, Problem, Reference, Skipped
from trimtab.stack.problem_notes import UNREAD, problem_notes
from trimtab.stack.reader import Reader
from trimtab.stack.walk import EXCLUDED, IGNORED, LEFT_OUT, PRIVATE
from trimtab.words import listing

_SKILL_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_UNREMARKABLE = (IGNORED, LEFT_OUT, EXCLUDED, FIXTURE, PRIVATE)
_NOT_LOADED = ("front-matter", "loading", "script")
_NAMED_IN_A_NOTE = 5


def problems_of(
    assets: Iterable[Asset],
    references: Iterable[Reference],
    pointers: Iterable[Reference],
    layout: AssetLayout,
    reader: Reader,
    rules: ScanRules,
) -> list[Problem]:
    """The faults of the assets, and of the files that were meant as assets or that they run."""
    placed = [(asset, load_places(asset, layout, rules)) for asset in assets]
    in_settings = {pointer.target for pointer in pointers if pointer.form == "setting"}
    found = {
        problem
        for asset, places in placed
        for problem in _in_asset(asset, places, layout, reader, rules, in_settings=asset.id in in_settings)
    }
    found.update(duplicates(placed, rules), miscased(layout, rules))
    for reference in references:
        if reference.warning and reference.certainty == "certain":
            found.add(
                Problem(
                    reference.file,
                    reference.line,
                    reference.source,
                    "call",
                    f"{reference.written}: {reference.warning}",
                )
            )
    return sorted(found)


def _in_asset(
    asset: Asset,
    places: list[LoadPlace],
    layout: AssetLayout,
    reader: Reader,
    rules: ScanRules,
    *,
    in_settings: bool,
) -> Iterator[Problem]:
    if asset.id in reader.skipped:
        message = f"it is {reader.skipped[asset.id].reason}, so its references are unknown"
        yield Problem(asset.id, 1, asset.id, "unreadable", message)
        return
    broken = list(_in_front_matter(asset, places, reader, rules))
    yield from broken
    yield from misplaced(asset, layout, rules)
    if not all(problem.tolerated for problem in broken):
        return
    front = asset.front_matter
    if skipped := why_skipped(asset, places, rules, in_settings=in_settings):
        yield skipped
    elif "late" in front.quirks and _has_keys(asset):
        yield Problem(asset.id, 1, asset.id, "loading", f"{LATE}, so its host reads none of its keys")
    elif not front.body and asset.kind in ("skill", "agent"):
        message = "it has no front matter, so no name or description"
        yield Problem(asset.id, 1, asset.id, "name", message, tolerated=True)
    elif asset.kind == "skill":
        of_plugin = [] if asset.plugin is None else layout.hosts.get(asset.plugin, [])
        hosts = [place.row.host for place in places] or of_plugin or [asset.host]
        lax = bool(hosts) and all(host in rules.hosts and not rules.hosts[host].standard for host in hosts)
        for problem in _against_the_standard(asset, rules.limits):
            yield _tolerated(problem) if lax else problem


def _has_keys(asset: Asset) -> bool:
    """Whether a host reads its front matter. To a host, a template or a CLAUDE.md is plain text."""
    if asset.kind == "template" or asset.format == OTHER_PROMPT:
        return False
    return bool(asset.stem) or not asset.id.endswith(".md") or asset.kind == "skill"


def _in_front_matter(
    asset: Asset, places: list[LoadPlace], reader: Reader, rules: ScanRules
) -> Iterator[Problem]:
    for file in asset.files if asset.kind == "registry" else (asset.id,):
        front = asset.front_matter if file == asset.id else reader.front_matter(file)
        if front.problem and not (asset.host in rules.lenient_hosts and file.endswith(rules.prose_endings)):
            repaired = "unquoted" in front.quirks and not any(place.row.strict_yaml for place in places)
            problem = Problem(file, front.problem_line, asset.id, "front-matter", front.problem)
            yield _tolerated(problem) if repaired or not _has_keys(asset) else problem


def _against_the_standard(skill: Asset, limits: ScanLimits) -> Iterator[Problem]:
    name = skill.declared.rpartition(":")[2]
    if name and (len(name) > limits.skill_name or not _SKILL_NAME.fullmatch(name)):
        wanted = f"at most {limits.skill_name} lower-case letters, digits and single hyphens"
        yield Problem(skill.id, 1, skill.id, "name", f"a skill's name should be {wanted}")
    elif name and skill.stem and name != skill.stem:
        yield Problem(skill.id, 1, skill.id, "name", f"its name is {name}, but its folder is {skill.stem}")
    if (length := len(skill.description)) > limits.skill_description:
        message = f"its description has {length:,} characters; the standard has {limits.skill_description:,}"
        yield Problem(skill.id, 1, skill.id, "description", message)


def _tolerated(problem: Problem) -> Problem:
    return replace(problem, message=f"{problem.message}; its host accepts that", tolerated=True)


def not_loaded(problems: Iterable[Problem]) -> list[Problem]:
    """The faults for which a host skips a file, drops its keys or cannot run it."""
    return [problem for problem in problems if problem.code in _NOT_LOADED and not problem.tolerated]


def notes_on(problems: Sequence[Problem], skipped: Sequence[Skipped], crowded: Sequence[str]) -> list[str]:
    """What could not be read in full."""
    notes = problem_notes([problem for problem in problems if problem.code in UNREAD])
    by_reason: dict[str, list[str]] = {}
    for skip in skipped:
        if skip.reason not in _UNREMARKABLE:
            by_reason.setdefault(skip.reason, []).append(skip.path)
    notes += [f"Skipped {listing(paths, most=_NAMED_IN_A_NOTE)}: {why}." for why, paths in by_reason.items()]
    return notes + [f"{file} has more references than scan.limits.references allows." for file in crowded]
