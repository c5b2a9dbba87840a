"""Rules for stack health and ecosystem alignment."""

from collections.abc import Iterator
from typing import Annotated

import msgspec

from trimtab.rules.schema.base import Band, Count, Family, Fault, PositiveCount, Section
from trimtab.words import suggestion


class RegistryStatus(Band, frozen=True, kw_only=True):
    advice: str
    full: bool


class DescriptionRules(Section, frozen=True, kw_only=True):
    lines: PositiveCount
    line_length: PositiveCount
    triggers: tuple[str, ...]


class OverlapRules(Section, frozen=True, kw_only=True):
    similarity: Annotated[float, msgspec.Meta(gt=0, le=1)]
    shared_words: PositiveCount
    common_words: tuple[str, ...]
    endings: tuple[str, ...]
    shortest_stem: PositiveCount


class HealthRules(Family, frozen=True, kw_only=True):
    tokens_per_skill: tuple[Count, Count]
    descriptions: DescriptionRules
    overlaps: OverlapRules

    def faults(self) -> Iterator[Fault]:
        low, high = self.tokens_per_skill
        if low > high:
            yield "tokens_per_skill", f"{low} is above {high}", "Give the low estimate first."


class Pillar(Section, frozen=True, kw_only=True):
    label: str
    watch: str
    drift: str
    sources: tuple[str, ...]


class Trigger(Section, frozen=True, kw_only=True):
    """Without `kinds`, `keys` or `words`, it proposes no assets."""

    label: str
    review: str
    priority: str
    pillars: tuple[str, ...]
    direction: str
    kinds: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    unset: tuple[str, ...] = ()
    words: tuple[str, ...] = ()


class AlignmentRules(Family, frozen=True, kw_only=True):
    due_after_days: Annotated[int, msgspec.Meta(ge=1, le=36_500)]
    magnitude: str
    pillars: dict[str, Pillar]
    triggers: dict[str, Trigger]

    def faults(self) -> Iterator[Fault]:
        for name, trigger in self.triggers.items():
            for pillar in trigger.pillars:
                if pillar not in self.pillars:
                    cause = f"{pillar} is not one of the pillars"
                    yield f"triggers.{name}.pillars", cause, suggestion(pillar, self.pillars)
