"""Rules for scoring and planning a change."""

from typing import Annotated, Literal

import msgspec

from trimtab.rules.schema.base import Band, NotNegative, Positive, PositiveCount, Section


class Magnitude(Section, frozen=True, kw_only=True):
    value: NotNegative
    budget: PositiveCount | Literal["any"]
    with_dependents: bool
    meaning: str
    example: str


class Direction(Section, frozen=True, kw_only=True):
    multiplier: Positive
    meaning: str = ""  # A team's own direction needs only its multiplier.


class Gate(Band, frozen=True, kw_only=True):
    meaning: str
    stepwise: bool
    approval: bool


class Notices(Section, frozen=True, kw_only=True):
    successor: str
    removal: str
    interface: str


class NameForm(Section, frozen=True, kw_only=True):
    pattern: str
    meaning: str


class OccurrenceRules(Section, frozen=True, kw_only=True):
    groups: Annotated[int, msgspec.Meta(ge=3)]
    file_bytes: PositiveCount
    address_depth: PositiveCount
    file_endings: tuple[str, ...]
    binary_endings: tuple[str, ...]
    local_files: tuple[str, ...]
    rule_lists: tuple[str, ...]
    deny_keys: tuple[str, ...]
    ignore_files: tuple[str, ...]
    data_endings: tuple[str, ...]
    past_folders: tuple[str, ...]
    log_endings: tuple[str, ...]
    past_headings: tuple[str, ...]
    calling: tuple[str, ...]
    kind_words: dict[str, tuple[str, ...]]
    places: tuple[str, ...]
    dollar_hosts: tuple[str, ...]
    title_keys: tuple[str, ...]
    labels: tuple[str, ...]
    other_nouns: tuple[str, ...]
    package_verbs: tuple[str, ...]
    package_words: tuple[str, ...]
    package_files: tuple[str, ...]
    routes: tuple[str, ...]
    program_words: tuple[str, ...]
    program_files: tuple[str, ...]
    shells: tuple[str, ...]


class PlanRules(Section, frozen=True, kw_only=True):
    cosmetic: tuple[str, ...]
    alone: tuple[str, ...]
    interface_magnitude: str
    migration_magnitude: str
    default_direction: str
    no_source: str
    frozen_parts: tuple[str, ...]
    free_parts: tuple[str, ...]
    required_fields: dict[str, tuple[str, ...]]
    argument_keys: tuple[str, ...]
    commands: tuple[str, ...]
    command_seconds: Positive
    search_limit: PositiveCount
    undo_days: Positive
    notices: Notices
    names: dict[str, NameForm]
    reserved_names: tuple[str, ...]
    called_with_slash: dict[str, tuple[str, ...]]
    unmerged_keys: tuple[str, ...]
    fixed_files: tuple[str, ...]
    changelogs: tuple[str, ...]
    prose_endings: tuple[str, ...]
    test_folders: tuple[str, ...]
