"""What is wrong with assets, short of stopping the scan, and the notes that say so."""

import re
from collections.abc import Iterable, Iterator, Sequence

from trimtab.rules.schema.stack import ScanLimits, ScanRules
from trimtab.stack.discovery import FIXTURE
from trimtab.stack.model import Asset, Problem, Reference, Skipped
from trimtab.stack.reader import Reader
from trimtab.stack.walk import EXCLUDED, IGNORED, LEFT_OUT
from trimtab.words import count, listing

_SKILL_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_UNREMARKABLE = (IGNORED, LEFT_OUT, EXCLUDED, FIXTURE)
UNREAD = ("front-matter", "unreadable")
_NAMED_IN_A_NOTE = 5
_NOTES_OF_A_KIND = 20


def problems_of(
    assets: Iterable[Asset], references: Iterable[Reference], reader: Reader, rules: ScanRules
) -> list[Problem]:
    found = {problem for asset in assets for problem in _in_asset(asset, reader, rules)}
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


def _in_asset(asset: Asset, reader: Reader, rules: ScanRules) -> Iterator[Problem]:
    if asset.id in reader.skipped:
        message = f"it is {reader.skipped[asset.id].reason}, so its references are unknown"
        yield Problem(asset.id, 1, asset.id, "unreadable", message)
        return
    for file in asset.files if asset.kind == "registry" else (asset.id,):
        front = asset.front_matter if file == asset.id else reader.front_matter(file)
        if front.problem and not (asset.host in rules.lenient_hosts and file.endswith(rules.prose_endings)):
            yield Problem(file, front.problem_line, asset.id, "front-matter", front.problem)
    has_none = not asset.front_matter.body and not asset.front_matter.problem
    if has_none and rules.formats[asset.format].named_by == "name":
        yield Problem(asset.id, 1, asset.id, "name", "it has no front matter, so no name or description")
    if asset.kind == "skill":
        yield from _against_the_standard(asset, rules.limits)


def _against_the_standard(skill: Asset, limits: ScanLimits) -> Iterator[Problem]:
    name = skill.declared.rpartition(":")[2]
    if name and (len(name) > limits.skill_name or not _SKILL_NAME.fullmatch(name)):
        wanted = f"at most {limits.skill_name} lower-case letters, digits and single hyphens"
        yield Problem(skill.id, 1, skill.id, "name", f"a skill's name should be {wanted}")
    elif name and skill.stem and name != skill.stem:
        yield Problem(skill.id, 1, skill.id, "name", f"its name is {name}, but its folder is {skill.stem}")
    if (length := len(skill.description)) > limits.skill_description:
        message = f"its description has {length:,} characters; hosts take {limits.skill_description:,}"
        yield Problem(skill.id, 1, skill.id, "description", message)


def problem_notes(problems: Sequence[Problem]) -> list[str]:
    """A note for each; a long list ends in a count."""
    notes = [f"{problem}." for problem in problems[:_NOTES_OF_A_KIND]]
    more = len(problems) - len(notes)
    return (
        [*notes, f"{count(more, 'more warning')} of this kind; trimtab scan --all lists them."]
        if more
        else notes
    )


def warnings_on(problems: Sequence[Problem]) -> list[str]:
    """Notes on the faults that `notes_on` leaves out, because only a scan's own report needs them."""
    codes = sorted({problem.code for problem in problems}.difference(UNREAD))
    return [
        note
        for code in codes
        for note in problem_notes([problem for problem in problems if problem.code == code])
    ]


def notes_on(problems: Sequence[Problem], skipped: Sequence[Skipped], crowded: Sequence[str]) -> list[str]:
    """What could not be read in full."""
    notes = problem_notes([problem for problem in problems if problem.code in UNREAD])
    by_reason: dict[str, list[str]] = {}
    for skip in skipped:
        if skip.reason not in _UNREMARKABLE:
            by_reason.setdefault(skip.reason, []).append(skip.path)
    notes += [f"Skipped {listing(paths, most=_NAMED_IN_A_NOTE)}: {why}." for why, paths in by_reason.items()]
    return notes + [f"{file} has more references than scan.limits.references allows." for file in crowded]
