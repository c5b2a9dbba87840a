"""How many skills one host loads together, and what they cost in every conversation."""

from collections import Counter
from collections.abc import Sequence

import msgspec

from trimtab.rules import Rules
from trimtab.stack.model import Asset, Stack


class Group(msgspec.Struct, frozen=True, kw_only=True):
    """The skills of one plugin, or of one host's folder."""

    name: str
    folder: str
    skills: int
    status: str
    tokens: tuple[int, int]
    characters: int
    """Of the names, descriptions and paths, as measured."""


def counted_skills(stack: Stack) -> dict[str, list[Asset]]:
    """The skills by the folder that a host loads. During a migration, the successor stands for both."""
    trees: dict[str, list[Asset]] = {}
    for asset in stack.assets:
        if asset.kind == "skill" and not any(stack.by_id[new].kind == "skill" for new in asset.successors):
            trees.setdefault(asset.tree, []).append(asset)
    return trees


def groups(stack: Stack, rules: Rules) -> tuple[Group, ...]:
    """Each group's count against the bands, the largest first."""
    trees = counted_skills(stack)
    names = {tree: _name(tree, skills) for tree, skills in trees.items()}
    uses = Counter(names.values())
    found = [
        Group(
            name=names[tree] if uses[names[tree]] == 1 else tree or names[tree],
            folder=tree,
            skills=len(skills),
            status=rules.band("registry", len(skills)).name,
            tokens=tokens(len(skills), rules),
            characters=sum(len(skill.name) + len(skill.description) + len(skill.id) for skill in skills),
        )
        for tree, skills in trees.items()
    ]
    return tuple(sorted(found, key=lambda group: (-group.skills, group.name)))


def status(found: Sequence[Group], rules: Rules) -> str:
    """The worst of the groups. Their total decides nothing, since no host loads them all."""
    return rules.band("registry", max((group.skills for group in found), default=0)).name


def tokens(skills: int, rules: Rules) -> tuple[int, int]:
    low, high = rules.health.tokens_per_skill
    return skills * low, skills * high


def _name(tree: str, skills: Sequence[Asset]) -> str:
    first = skills[0]
    return (first.namespace if first.plugin is not None else "") or tree or "the root"
