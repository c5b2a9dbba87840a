"""Everything that is worth a person's attention in a stack, in one shape, so that it can become a gap."""

import posixpath
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from trimtab.rules import Rules
from trimtab.stack.health.alignment import Alignment
from trimtab.stack.health.context_findings import never_called, over_budget, over_listing
from trimtab.stack.health.descriptions import WeakDescription, unwrapped
from trimtab.stack.health.finding import Finding as Finding
from trimtab.stack.health.listings import Listing
from trimtab.stack.health.summary import Health, Overlap
from trimtab.stack.model import Problem, Reference, Stack
from trimtab.stack.problem_notes import UNREAD
from trimtab.words import capitalized, count, listing

_SHARED_WORDS = 4
_PLACES_SHOWN = 4


def findings(
    stack: Stack, health: Health, alignments: Mapping[str, Alignment], rules: Rules
) -> tuple[Finding, ...]:
    """Every finding once, the worst first: what is over budget or broken, then what is merely weak."""
    descriptions = [weak for weak in health.descriptions if not weak.minor]
    weak = [_description(stack, description) for description in descriptions]
    missing = sum(description.problem == "missing" for description in descriptions)
    found = (
        *(over_listing(host, rules) for host in health.listings if host.over and not _inherits(host, health)),
        *over_budget(health, rules, minor=False),
        *(_of_dangling(stack, group) for group in _groups(stack)),
        *_faults(stack, _split_faults(stack, health, rules)[0]),
        *weak[:missing],
        *_alignment_due(health),
        *(
            alignment_finding(name, alignment, rules)
            for name, alignment in alignments.items()
            if alignment.is_open
        ),
        *never_called(stack, health),
        *(_overlap(stack, overlap) for overlap in health.overlaps if not overlap.minor),
        *weak[missing:],
        *(_unreferenced(stack, asset) for asset in health.likely_unused if asset not in health.never_called),
    )
    return tuple(_once(found, stack))


def minor_findings(stack: Stack, health: Health, rules: Rules) -> tuple[Finding, ...]:
    """What the method points out, but is probably not worth an edit."""
    judged = {*health.likely_unused, *health.never_called, *(use.asset for use in health.usage if use.calls)}
    found = (
        *over_budget(health, rules, minor=True),
        *(over_listing(host, rules) for host in health.listings if host.over and _inherits(host, health)),
        *_faults(stack, _split_faults(stack, health, rules)[1]),
        *(_overlap(stack, overlap) for overlap in health.overlaps if overlap.minor),
        *(_description(stack, weak) for weak in health.descriptions if weak.minor),
        *(_unreferenced(stack, asset, is_minor=True) for asset in health.unreferenced if asset not in judged),
    )
    return tuple(_once(found, stack))


def _inherits(nested: Listing, health: Health) -> bool:
    """A nested project also lists the root's skills, so where those are too many, the root comes first."""
    roots = (other for other in health.listings if other.is_project and not other.name)
    return bool(nested.is_project and nested.name) and any(r.over and r.host == nested.host for r in roots)


def _once(found: Iterable[Finding], stack: Stack) -> Iterator[Finding]:
    """The same finding in an asset's copy is the same piece of work."""
    seen: set[object] = set()
    for finding in found:
        marks: set[object] = {finding.key}
        if finding.assets and finding.kind not in ("alignment", "unused"):
            first = (min((a, *stack.by_id[a].copies)) if a in stack.by_id else a for a in finding.assets)
            marks.add((finding.title, posixpath.basename(finding.file), *first))
        if seen.isdisjoint(marks):
            yield finding
        seen |= marks


def dangling_finding(stack: Stack, reference: Reference) -> Finding:
    """The finding that a dangling reference belongs to."""
    return _of_dangling(stack, next((group for group in _groups(stack) if reference in group), [reference]))


def _is_path(reference: Reference) -> bool:
    return "/" in reference.name or "." in reference.name


def _paths_of(uses: Iterable[tuple[str, str]]) -> dict[str, frozenset[str]]:
    """All the paths of each source, from pairs of a source and a path."""
    found: dict[str, set[str]] = {}
    for source, path in uses:
        found.setdefault(source, set()).add(path)
    return {source: frozenset(paths) for source, paths in found.items()}


def _groups(stack: Stack) -> list[list[Reference]]:
    """Each piece of work: a name; the names of one plugin; an asset's paths, and all who miss the same."""
    paths = _paths_of((reference.source, reference.written) for reference in filter(_is_path, stack.dangling))
    groups: dict[object, list[Reference]] = {}
    for reference in stack.dangling:
        name = f"{reference.namespace}:" if reference.namespace else reference.written
        groups.setdefault(paths[reference.source] if _is_path(reference) else name, []).append(reference)
    return sorted(groups.values(), key=len, reverse=True)


def _of_dangling(stack: Stack, references: Sequence[Reference]) -> Finding:
    first, sources = references[0], tuple(dict.fromkeys(reference.source for reference in references))
    assets = tuple(source for source in sources if source in stack.by_id)
    many = f"{len(sources):,} {'assets' if assets == sources else 'files'} refer"
    who = f"{_name(stack, first.source)} refers" if len(sources) == 1 else many
    guess = f"Did you mean {first.nearest}? " if first.nearest else ""
    others = [
        ("" if other.written == first.written else f"{_end_of(other.written)} ")
        + f"at {_end_of(other.file)}:{other.line}"
        for other in references[1:]
    ]
    missing = _end_of(first.written)
    cut = "…/" if missing != first.written.rstrip("/") else ""
    title, task = f"{who} to {cut}{missing}, which does not exist", f"Relink {missing}"
    if (several := len({_end_of(reference.written) for reference in references})) > 1:
        what = "paths" if _is_path(first) else f"names of {first.namespace}"
        title = f"{who} to {several:,} {what} that do not exist"
        is_one = _is_path(first) and len(sources) == 1
        task = f"Relink {_name(stack, first.source) if is_one else f'the {what}'}"
    return Finding(
        key=f"dangling:{first.source}:{first.name}" if _is_path(first) else f"dangling:{first.written}",
        kind="dangling",
        title=title,
        task=task,
        evidence=first.quote + (f"\nAlso {listing(others, most=_PLACES_SHOWN)}." if others else ""),
        remedy=f"{guess}Correct the reference, or take it out.",
        assets=assets,
        file=first.file,
        line=first.line,
        occurrences=len(references),
    )


def alignment_finding(name: str, alignment: Alignment, rules: Rules) -> Finding:
    trigger = rules.alignment.triggers.get(alignment.trigger)
    return Finding(
        key=f"alignment:{name}",
        kind="alignment",
        title=f"Respond to: {alignment.title(rules)}",
        task=f"Respond to: {alignment.title(rules)}",
        evidence=f"{alignment.date}, {alignment.source}: {alignment.response}.",
        remedy=f"Review {trigger.review}." if trigger else "Plan the changes, or record why there are none.",
        assets=alignment.assets,
        alignment=name,
    )


def _name(stack: Stack, asset: str) -> str:
    return _end_of(stack.by_id[asset].name if asset in stack.by_id else asset)


def _end_of(name: str) -> str:
    """A title has room only for the end of a path: its file, and the folder of a SKILL.md or README.md."""
    *folders, file = name.rstrip("/").split("/")
    return f"{folders[-1]}/{file}" if folders and file.partition(".")[0].isupper() else file


def _split_faults(stack: Stack, health: Health, rules: Rules) -> tuple[list[Problem], list[Problem]]:
    """Those worth an edit and the minor ones."""
    hosts = rules.scan.hosts
    strict = (found for found in health.listings if found.host in hosts and hosts[found.host].standard)
    held_to_standard = {entry.asset for found in strict for entry in found.largest}
    split: tuple[list[Problem], list[Problem]] = [], []
    for problem in stack.problems:
        asset, is_minor = stack.by_id.get(problem.asset), False
        if asset and problem.code == "call":
            # A call in a further page is often an example.
            is_minor = asset.kind == "skill" and problem.file != asset.id
        elif asset and problem.code == "name":
            is_minor = not asset.host and asset.id not in held_to_standard
        split[is_minor].append(problem)
    return split


def _called(problem: Problem) -> str:
    """What is called, or its prefix; for a call that lacks a prefix, the words that say which."""
    called = problem.message.partition(":")[0] if problem.code == "call" else ""
    if called and problem.message.endswith(f":{called}"):
        return problem.message.removeprefix(called).removesuffix(called)
    return called


def _faults(stack: Stack, problems: Iterable[Problem]) -> Iterator[Finding]:
    """One for an asset's scripts, for the calls of one name or prefix, and for the same faulty paths."""
    faults = [problem for problem in problems if problem.code != "description" and not problem.tolerated]
    paths = _paths_of((fault.asset, _called(fault)) for fault in faults if "/" in _called(fault))
    groups: dict[object, list[Problem]] = {}
    for fault in faults:
        cause: object = paths[fault.asset] if "/" in _called(fault) else _called(fault) or fault
        groups.setdefault((fault.asset, fault.code) if fault.script and fault.asset else cause, []).append(
            fault
        )
    for group in groups.values():
        first, *more = group
        finding = _fault(stack, first)
        if more:
            places = listing([f"{_end_of(other.file)}:{other.line}" for other in more], most=_PLACES_SHOWN)
            finding = replace(
                finding,
                title=f"{finding.title}, and {count(len(more), 'more is', 'more are')} like it",
                evidence=f"{finding.evidence}\nAlso at {places}.",
                remedy=_chmod(group) if first.script else "Correct those lines.",
                assets=tuple(dict.fromkeys(problem.asset for problem in group if problem.asset)),
                occurrences=len(group),
            )
        yield finding


def _chmod(problems: Iterable[Problem]) -> str:
    scripts = dict.fromkeys(f"./{p.script}" if p.script.startswith("-") else p.script for p in problems)
    return f"Run chmod +x {shlex.join(scripts)}."


def _fault(stack: Stack, problem: Problem) -> Finding:
    # A registry has several files, and the fault lies in one of them.
    name = (
        _end_of(problem.file) if problem.code in UNREAD or not problem.asset else _name(stack, problem.asset)
    )
    title, evidence = f"{name}: {problem.message}", "A host may refuse this, or pass over it in silence."
    if problem.code == "call":
        called, _, why = problem.message.partition(": ")
        title = f"{name} has a faulty reference to {_end_of(called)}"
        evidence = f"{capitalized(why)}. {evidence}"
    remedy = "Correct that line."
    if problem.script:
        evidence, remedy = "The command fails with: permission denied.", _chmod([problem])
    elif problem.code == "loading":
        evidence, remedy = "The host says nothing of it in a conversation.", "Correct the file."
    return Finding(
        key=f"fault:{problem.file}:{problem.message}",
        kind="fault",
        title=title,
        task=f"Repair {name}",
        evidence=evidence,
        remedy=remedy,
        assets=(problem.asset,) if problem.asset else (),
        file=problem.file,
        line=problem.line,
    )


def _description(stack: Stack, weak: WeakDescription) -> Finding:
    asset = stack.by_id[weak.asset]
    title, task, keys = {
        "missing": (f"{asset.name} has no description", f"Describe {asset.name}", ()),
        "too-long": (
            f"{asset.name} has a description of {weak.characters:,} characters",
            f"Shorten {asset.name}'s description",
            ("lines", "line_length"),
        ),
        "no-trigger": (
            f"{asset.name} does not say when to use it",
            f"Say when to use {asset.name}",
            ("triggers",),
        ),
    }[weak.problem]
    return Finding(
        key=f"description:{weak.asset}:{weak.problem}",
        kind="description",
        title=title,
        task=task,
        evidence=unwrapped(asset.description) or "Its front matter has no description.",
        remedy=f"{capitalized(weak.message)}.",
        assets=(weak.asset,),
        file=weak.asset,
        line=weak.line,
        rules=tuple(f"health.descriptions.{key}" for key in keys),
    )


def _overlap(stack: Stack, overlap: Overlap) -> Finding:
    skills = [stack.by_id[asset] for asset in overlap.assets]
    return Finding(
        key=f"overlap:{':'.join(overlap.assets)}",
        kind="overlap",
        title=f"{listing([skill.name for skill in skills])} overlap ({overlap.similarity:.2f})",
        task=f"Merge {listing([skill.name for skill in skills])}",
        evidence="\n".join(f"{skill.name}: {unwrapped(skill.description)}" for skill in skills),
        remedy=f"Both say {listing(overlap.shared, most=_SHARED_WORDS)}. Merge them, or tell them apart.",
        assets=overlap.assets,
        file=overlap.assets[0],
        line=overlap.lines[0],
        rules=("health.overlaps.similarity", "health.overlaps.shared_words"),
    )


def _unreferenced(stack: Stack, asset: str, *, is_minor: bool = False) -> Finding:
    files = sorted({mention.file for mention in stack.mentions_of(asset)})
    files += sorted({pointer.file for pointer in stack.pointers_to(asset)})
    mentioned = f"It is mentioned only in {listing(files, most=2)}." if files else "No document mentions it."
    picked = "A model or a person can still pick it" if is_minor else "A model has little reason to pick it"
    return Finding(
        key=f"unreferenced:{asset}",
        kind="unreferenced",
        title=f"Nothing refers to {_name(stack, asset)}",
        task=f"Retire {_name(stack, asset)}",
        evidence=f"No other asset names it. {mentioned}",
        remedy=f"{picked}. If nobody uses it, remove it.",
        assets=(asset,),
        file=asset,
    )


def _alignment_due(health: Health) -> Iterator[Finding]:
    if health.alignment_due:
        yield Finding(
            key=f"alignment:after:{health.last_alignment or 'none'}",
            kind="alignment",
            title="An alignment with the ecosystem is due",
            task="Align with the ecosystem",
            evidence=health.reminder,
            remedy="Look at what vendors, hosts, the standard and the community have changed, and record it.",
            rules=("alignment.due_after_days",),
        )
