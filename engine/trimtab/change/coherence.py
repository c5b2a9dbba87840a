"""The four coherence checks, over a tier's scope. Only new faults fail them."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Literal

import msgspec

from trimtab.change.edits import fingerprint
from trimtab.change.impact import indirect_dependents
from trimtab.rules import Rules
from trimtab.stack.faults import not_loaded
from trimtab.stack.model import Asset, Problem, Reference, Stack

Check = Literal["quality", "interface", "references", "registries"]

_ARGUMENT = re.compile(r"(?<![\w-])(--[A-Za-z][\w-]*|[A-Za-z][\w-]*=)")


class Fault(msgspec.Struct, frozen=True, order=True):
    """`about` tells it from the asset's other faults, in a way that survives moved lines."""

    check: Check
    asset: str
    file: str
    line: int
    message: str
    about: str
    script: str = ""
    """The file that lacks its execute bit, if that is the fault."""
    callee: str = ""
    """The asset that does not declare an argument, if that is the fault."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"

    def key(self, predecessors: Mapping[str, str]) -> str:
        """Its fingerprint. A successor's inherited fault has that of the original."""
        asset, about = (predecessors.get(asset_id, asset_id) for asset_id in (self.asset, self.about))
        for new, old in predecessors.items() if self.script and not self.asset else ():
            folder, file = posixpath.split(new)
            if file.casefold() == "skill.md" and self.script.startswith(f"{folder}/"):
                about = posixpath.dirname(old) + self.script.removeprefix(folder)
        return fingerprint(f"{self.check}\n{asset}\n{about}".encode(errors="replace"))


def scope_of(stack: Stack, asset: Asset, rules: Rules, tier: str | None = None) -> set[str]:
    """The assets that are checked after a change to this one."""
    checked = rules.tiers[tier or asset.tier]
    if checked.scope == "stack":
        return set(stack.by_id)
    if checked.scope == "none":
        return set()
    return {asset.id, *asset.dependents, *indirect_dependents(stack, asset)[: checked.sample]}


def faults_in(stack: Stack, scope: Collection[str], rules: Rules) -> list[Fault]:
    """Every fault of these assets, old or new."""
    problems = [p for p in stack.problems if p.asset in scope and p.code != "call" and not p.tolerated]
    found = list(map(_as_fault, problems))
    unloaded = {problem.file for problem in not_loaded(problems)}
    found += [
        Fault("quality", asset.id, asset.id, 1, f"it has no {key}", f"no {key}")
        for asset in stack.assets
        if asset.id in scope and asset.id not in unloaded
        for key in rules.plans.required_fields.get(asset.kind, ())
        if not asset.front_matter.data.get(key)
    ]
    for reference in stack.dangling:
        if reference.source in scope and reference.source in stack.by_id:
            listed = stack.by_id[reference.source].kind == "registry"
            check: Check = "registries" if listed else "references"
            message = f"{'lists' if listed else 'refers to'} {reference.written}, which does not exist"
            found.append(
                Fault(check, reference.source, reference.file, reference.line, message, reference.name)
            )
    for reference in stack.references:
        if reference.source in scope and reference.certainty == "certain":
            found += _undeclared(reference, stack.by_id[reference.target], rules)
            if reference.warning:
                message, file = f"{reference.written}: {reference.warning}", reference.file
                found.append(
                    Fault("interface", reference.source, file, reference.line, message, reference.target)
                )
    return sorted(set(found))


def new_faults(
    before: Stack,
    after: Stack,
    scope: Collection[str],
    rules: Rules,
    predecessors: Mapping[str, str] | None = None,
) -> list[Fault]:
    """The faults in the scope that `before` did not have. `predecessors` gives a successor's old id."""
    earlier = predecessors or {}
    wider = {*scope, *earlier, *earlier.values()}
    old = {fault.key(earlier) for fault in faults_in(before, wider, rules)}
    return [fault for fault in faults_in(after, scope, rules) if fault.key(earlier) not in old]


def new_load_faults(before: Stack, after: Stack, predecessors: Mapping[str, str]) -> list[Fault]:
    """What a host would newly skip or fail to run, anywhere in the stack and whatever its tier."""
    old = {_as_fault(problem).key(predecessors) for problem in not_loaded(before.problems)}
    new = [
        fault for fault in map(_as_fault, not_loaded(after.problems)) if fault.key(predecessors) not in old
    ]
    # Of two assets with one name, the one that was edited is at fault.
    untouched = [
        fault
        for fault in new
        if fault.about == "loading" and before.digests.get(fault.file) == after.digests.get(fault.file)
    ]
    edited = " ".join(fault.message for fault in new if fault not in untouched)
    return [fault for fault in new if fault not in untouched or fault.file not in edited]


def _as_fault(problem: Problem) -> Fault:
    about: str = problem.code
    if problem.script:
        # A skill's script moves with the skill.
        about = posixpath.basename(problem.script) if problem.asset else problem.script
    elif not problem.asset:
        about = problem.file
    return Fault("quality", problem.asset, problem.file, problem.line, problem.message, about, problem.script)


def _undeclared(reference: Reference, target: Asset, rules: Rules) -> Iterator[Fault]:
    """The arguments that a call passes although its target, which declares arguments, has no such one."""
    if "--" not in reference.quote and "=" not in reference.quote:
        return
    scalars = [
        scalar for scalar in target.front_matter.scalars if scalar.keys[0] in rules.plans.argument_keys
    ]
    if not scalars or reference.origin == "path":
        return
    declared = _bare(
        word for scalar in scalars for word in re.findall(r"[\w-]+", " ".join((*scalar.keys, scalar.value)))
    )
    for argument in _passed(reference):
        if not _bare([argument]) <= declared:
            message = f"passes {argument} to {target.name}, which does not declare it"
            yield Fault(
                "interface",
                reference.source,
                reference.file,
                reference.line,
                message,
                argument,
                callee=target.id,
            )


def _passed(reference: Reference) -> list[str]:
    """The flags and named arguments between a call and the end of its code span or sentence."""
    opening = r"(?:^|(?<=[\s/$:`]))" if reference.in_code else r"(?<=[/$:`])"
    calls = re.findall(rf"{opening}{re.escape(reference.name)}[ \t]((?:(?![.,;] )[^`|&])*)", reference.quote)
    return [argument for call in calls for argument in _ARGUMENT.findall(call)]


def _bare(arguments: Iterable[str]) -> set[str]:
    return {argument.strip("-=").casefold() for argument in arguments}
