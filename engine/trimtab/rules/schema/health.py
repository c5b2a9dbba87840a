"""Rules for stack health and ecosystem alignment."""

from collections.abc import Iterator
from typing import Annotated

import msgspec

from trimtab.rules.schema.base import Band, Count, Family, Fault, Positive, PositiveCount, Section, Share
from trimtab.words import suggestion


class RegistryStatus(Band, frozen=True, kw_only=True):
    advice: str
    full: bool


class DescriptionRules(Section, frozen=True, kw_only=True):
    lines: PositiveCount
    line_length: PositiveCount
    worth_trimming: Count
    most_trims: PositiveCount
    fewest_words: Count
    contents: tuple[str, ...]
    hints: tuple[str, ...]
    task_words: Count
    task_verbs: tuple[str, ...]
    archives: tuple[str, ...]
    retired: tuple[str, ...]
    triggers: tuple[str, ...]

    @property
    def longest(self) -> int:
        return self.lines * self.line_length


class OverlapRules(Section, frozen=True, kw_only=True):
    similarity: Annotated[float, msgspec.Meta(gt=0, le=1)]
    shared_words: PositiveCount
    compared: PositiveCount
    common_words: tuple[str, ...]
    endings: tuple[str, ...]
    shortest_stem: PositiveCount


class ListingRules(Section, frozen=True, kw_only=True):
    budget: PositiveCount
    past_it: str
    paths: tuple[str, ...]
    kinds: tuple[str, ...]
    entry: str
    text_keys: tuple[str, ...]
    text_limit: PositiveCount | None = None
    from_body: bool = False
    hidden_by: str = ""
    policy: tuple[str, str] | None = None
    settings: tuple[str, ...] = ()
    sets_budget: dict[str, Positive] = msgspec.field(default_factory=dict)
    most_budget: dict[str, PositiveCount] = msgspec.field(default_factory=dict)
    scales_budget: dict[str, Positive] = msgspec.field(default_factory=dict)
    sets_limit: str = ""
    overrides: str = ""
    hiding: tuple[str, ...] = ()
    name_only: tuple[str, ...] = ()
    disabled: str = ""
    instructions: tuple[tuple[str, ...], ...] = ()
    instructions_limit: PositiveCount | None = None
    rule_paths: tuple[str, ...] = ()
    rule_key: str = ""
    rule_always: tuple[str, ...] = ()
    import_hops: Count = 0
    agent_paths: tuple[str, ...] = ()
    agent_entry: str = "{name}: {text}"


class UsageRules(Section, frozen=True, kw_only=True):
    line_bytes: PositiveCount
    tools: dict[str, tuple[str, ...]]


class LanguageRules(Section, frozen=True, kw_only=True):
    judge_all: bool
    other_letters: PositiveCount
    other_share: Share
    english_share: Share
    ending_share: Share
    fewest_words: PositiveCount
    english_words: tuple[str, ...]
    shared_words: tuple[str, ...]
    english_endings: tuple[str, ...]
    other_words: tuple[str, ...]


class HealthRules(Family, frozen=True, kw_only=True):
    tokens_per_skill: tuple[Count, Count]
    over_label: str
    default_host: str
    listings: dict[str, ListingRules]
    usage: UsageRules
    language: LanguageRules
    descriptions: DescriptionRules
    overlaps: OverlapRules

    def faults(self) -> Iterator[Fault]:
        low, high = self.tokens_per_skill
        if low > high:
            yield "tokens_per_skill", f"{low} is above {high}", "Give the low estimate first."
        if self.default_host not in self.listings:
            cause = f"{self.default_host} is not one of health.listings"
            yield "default_host", cause, suggestion(self.default_host, self.listings)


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
