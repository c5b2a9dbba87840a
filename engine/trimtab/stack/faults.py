"""What is wrong with assets, short of stopping the scan, and the notes that say so."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.discovery import FIXTURE
from trimtab.stack.model import Asset, FrontMatter, Problem, Reference, Skipped
from trimtab.stack.reading import BINARY
from trimtab.stack.walking import EXCLUDED, IGNORED, LEFT_OUT
from trimtab.wording import count, listing

_SKILL_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_EXPECTED = (BINARY, IGNORED, LEFT_OUT, EXCLUDED, FIXTURE)
_NAMED_IN_A_NOTE = 5
_NOTES_OF_A_KIND = 20


def asset_problems(
    asset: Asset,
    front_matter: Callable[[str], FrontMatter],
    unread: Mapping[str, Skipped],
    rules: ScanRules,
) -> Iterator[Problem]:
    if asset.id in unread:
        message = f"it is {unread[asset.id].reason}, so its references are unknown"
        yield Problem(asset.id, 1, asset.id, "unreadable", message)
        return
    for file in asset.files if asset.kind == "registry" else (asset.id,):
        front = asset.front_matter if file == asset.id else front_matter(file)
        if front.problem and not (asset.host in rules.lenient_hosts and file.endswith(rules.prose_endings)):
            yield Problem(file, front.problem_line, asset.id, "front-matter", front.problem)
    if asset.kind == "skill" or (asset.kind == "agent" and asset.format in ("claude-agent", "agent")):
        if not asset.front_matter.body:
            yield Problem(asset.id, 1, asset.id, "name", "it has no front matter, so no name or description")
    if asset.kind != "skill":
        return
    name = asset.declared.rpartition(":")[2]
    if name and (len(name) > rules.limits.skill_name or not _SKILL_NAME.fullmatch(name)):
        message = f"a skill's name should be at most {rules.limits.skill_name} lower-case letters, digits and single hyphens"
        yield Problem(asset.id, 1, asset.id, "name", message)
    elif name and asset.stem and name != asset.stem:
        yield Problem(asset.id, 1, asset.id, "name", f"its name is {name}, but its folder is {asset.stem}")
    if len(asset.description) > rules.limits.skill_description:
        message = f"its description has {len(asset.description):,} characters; hosts take {rules.limits.skill_description:,}"
        yield Problem(asset.id, 1, asset.id, "description", message)


def call_problems(references: Iterable[Reference]) -> Iterator[Problem]:
    for each in references:
        if each.warning and each.certainty == "certain":
            yield Problem(each.file, each.line, each.source, "call", f"{each.written}: {each.warning}")


def notes_on(problems: Sequence[Problem], skipped: Sequence[Skipped]) -> list[str]:
    """A note for each file that could not be read in full. Long lists end in a count."""
    broken = [str(each) for each in problems if each.code in ("front-matter", "unreadable")]
    notes = broken[:_NOTES_OF_A_KIND]
    if len(broken) > len(notes):
        notes.append(f"{count(len(broken) - len(notes), 'more asset')} could not be read in full.")
    by_reason: dict[str, list[str]] = {}
    for each in skipped:
        if each.reason not in _EXPECTED or (each.reason == BINARY and each.path.endswith(".md")):
            by_reason.setdefault(each.reason, []).append(each.path)
    return notes + [
        f"Skipped {listing(paths, most=_NAMED_IN_A_NOTE)}: {why}." for why, paths in by_reason.items()
    ]
