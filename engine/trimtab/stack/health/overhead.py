"""How many skills one host loads together, and what they cost in every conversation."""

import posixpath
from collections import Counter
from collections.abc import Container, Iterable, Sequence

import msgspec

from trimtab.rules import Rules
from trimtab.stack.health.shared_folders import bundles, holders
from trimtab.stack.model import Asset, Stack

_ROOT = "the root"


class Group(msgspec.Struct, frozen=True, kw_only=True):
    """The skills of one plugin, or of one host's folder."""

    name: str
    folder: str
    """For plugins that share one, the entry of their marketplace instead: `FILE#NAME`."""
    skills: int
    status: str
    tokens: tuple[int, int]
    characters: int
    """Of the names, descriptions and paths, as measured."""
    listed: int = 0
    """The skills that the model can call. These give the status."""


def counted_skills(stack: Stack, left_out: Container[str] = ()) -> dict[str, list[Asset]]:
    """The skills by the group that a host loads. During a migration, the successor stands for both."""
    shared = holders(stack)
    found: dict[str, list[Asset]] = {}
    for asset in stack.assets:
        if asset.kind != "skill" or asset.id in left_out:
            continue
        if not any(stack.by_id[new].kind == "skill" for new in asset.successors):
            for key in [bundle.key for bundle in shared.get(asset.id, ())] or [asset.tree]:
                found.setdefault(key, []).append(asset)
    # A host's folder also loads the skills that are linked into it.
    for skill in {skill.id: skill for skills in found.values() for skill in skills if skill.links}.values():
        for tree in sorted({link.rpartition("/skills/")[0] for link in skill.links} - {skill.tree}):
            if posixpath.basename(tree).startswith(".") and tree in found:
                found[tree].append(skill)
    return found


def all_counted(stack: Stack) -> list[Asset]:
    """Each counted skill once, though two plugins may list it."""
    return list({skill.id: skill for skills in counted_skills(stack).values() for skill in skills}.values())


def characters(skills: Iterable[Asset]) -> int:
    return sum(len(skill.name) + len(skill.description) + len(skill.id) for skill in skills)


def groups(stack: Stack, rules: Rules, for_people: Container[str]) -> tuple[Group, ...]:
    """Each group's count against the bands, the largest first."""
    trees = counted_skills(stack)
    listed = {bundle.key: bundle.name for bundle in bundles(stack)}
    names = {tree: listed.get(tree) or _name(tree, skills) for tree, skills in trees.items()}
    uses = Counter(names.values())
    for_model = {tree: sum(skill.id not in for_people for skill in skills) for tree, skills in trees.items()}
    found = [
        Group(
            name=names[tree] if uses[names[tree]] == 1 or tree in listed else tree or _ROOT,
            folder=tree,
            skills=len(skills),
            status=rules.band("registry", for_model[tree]).name,
            tokens=tokens(len(skills), rules),
            characters=characters(skills),
            listed=for_model[tree],
        )
        for tree, skills in trees.items()
    ]
    return tuple(sorted(found, key=lambda group: (-group.listed, -group.skills, group.name)))


def status(found: Sequence[Group], rules: Rules) -> str:
    """The worst of the groups. Their total decides nothing, since no host loads them all."""
    return rules.band("registry", max((group.listed for group in found), default=0)).name


def tokens(skills: int, rules: Rules) -> tuple[int, int]:
    low, high = rules.health.tokens_per_skill
    return skills * low, skills * high


def _name(tree: str, skills: Sequence[Asset]) -> str:
    first = skills[0]
    is_plugin = first.plugin is not None and all(skill.plugin == first.plugin for skill in skills)
    return (first.namespace if is_plugin else "") or tree or _ROOT
