"""Rules for finding assets and references, and for tiers."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec

from trimtab.rules.schema.base import Band, Count, Family, Fault, PositiveCount, Section, Share

Kind = Literal["skill", "agent", "command", "prompt", "instructions", "template", "registry"]
Kinds = Annotated[tuple[Kind, ...], msgspec.Meta(min_length=1)]
Words = tuple[str, ...]


class ScanLimits(Section, frozen=True, kw_only=True):
    file_bytes: PositiveCount
    files: PositiveCount
    # Deeper nesting would exhaust the interpreter's stack.
    depth: Annotated[int, msgspec.Meta(ge=1, le=200)]
    values: PositiveCount
    references: PositiveCount
    quote: PositiveCount
    processes: PositiveCount
    files_per_process: PositiveCount
    skill_name: PositiveCount
    skill_description: PositiveCount


class KeyRules(Section, frozen=True, kw_only=True):
    descriptive: Words
    tools: Words
    arguments: Words
    plugins: Words
    sources: Words
    prose: Words
    bodies: Words
    nobody: Words
    pointers: dict[str, Kinds]
    holders: dict[str, Kinds]
    entries: dict[str, Kinds]


class LearningRules(Section, frozen=True, kw_only=True):
    assets: PositiveCount
    word_share: Share
    marked_word_share: Share
    bare_word_share: Share
    kind_share: Share
    title_share: Share
    files: PositiveCount
    certain_share: Share
    cue_language_share: Share
    stem_letters: PositiveCount
    stem_syllables: PositiveCount
    role_endings: Words


class Cues(Section, frozen=True, kw_only=True):
    verbs: Words
    handovers: Words
    naming: Words
    installers: Words
    likening: Words
    relations: Words
    clause_openers: Words
    addresses: Words
    other_things: Words
    origins: Words
    collections: Words
    indefinite: Words
    joining: Words
    slash_verbs: Words
    run_verbs: Words
    phrase_verbs: Words
    examples: Words
    making: Words
    list_titles: Words
    host_prefixes: Words
    conditions: Words
    placeholders: Words
    placeholder_prefixes: Words
    calls: dict[str, Kinds]
    arguments: dict[str, Kinds]
    sigils: dict[str, Kinds]
    kinds: dict[str, Kinds]
    weak_kinds: dict[str, Kinds]


class Format(Section, frozen=True, kw_only=True):
    kind: Kind
    host: str
    named_by: Literal["name", "stem", "route", "path"]
    loose: bool
    paths: Words


class Host(Section, frozen=True, kw_only=True):
    label: str
    standard: bool = True
    manifests: Words = ()
    built_in: dict[str, Words] = msgspec.field(default_factory=dict)


class LoadRule(Section, frozen=True, kw_only=True):
    host: str
    paths: Words
    ignored: Words = ()
    required: Words = ()
    from_settings: Words = ()
    known_keys: Words = ()
    name_pattern: str = ""
    name_must: str = "have another form"
    reserved: Words = ()
    unique: bool = False
    replaces_built_in: bool = True
    strict_yaml: bool = False
    refuses_bom: bool = False


class PointerKey(Section, frozen=True, kw_only=True):
    holds: Literal["name", "permission", "matcher", "plugin", "lock", "command", "path", "hook-file", "text"]
    kinds: tuple[Kind, ...] = ()
    beside: bool = False
    in_keys: bool = False
    required: bool = True


class PointerFile(Section, frozen=True, kw_only=True):
    paths: Words = ()
    front_matter: str = ""
    keys: Words = ()
    root: Literal["project", "plugin"] = "project"
    loads: Words = ()
    personal: bool = False
    any_name: bool = False
    strict_json: bool = False


class PointerRules(Section, frozen=True, kw_only=True):
    project_variables: Words
    home_variables: Words
    plugin_variables: Words
    interpreters: Words
    wrappers: Words
    script_endings: Words
    file_tests: Words
    built_folders: Words
    source_keys: Words
    local_source: dict[str, str]
    calls: dict[str, Kinds]
    files: dict[str, PointerFile]
    keys: dict[str, dict[str, PointerKey]]

    def faults(self) -> Iterator[Fault]:
        for name, row in self.files.items():
            if unknown := [table for table in row.keys if table not in self.keys]:
                remedy = f"Use one of {', '.join(self.keys)}, or add it to scan.pointers.keys."
                yield f"pointers.files.{name}.keys", f"there is no table of keys {unknown[0]}", remedy
        for name, table in self.keys.items():
            for pattern, key in table.items():
                if key.holds in ("name", "matcher", "lock") and not key.kinds:
                    yield (
                        f"pointers.keys.{name}",
                        f"{pattern} names no kind",
                        'Add kinds = ["skill"] or the like.',
                    )


class ScanRules(Family, frozen=True, kw_only=True):
    interface_keys: Words
    skipped_folders: Words
    skipped_endings: Words
    gitignore: bool
    folder_named_skills: Words
    shared_by_hosts: Words
    lenient_hosts: Words
    host_folders: dict[str, str]
    asset_folders: Words
    test_folders: Words
    doc_folders: Words
    silent_files: Words
    prose_endings: Words
    asset_endings: Words
    resource_folders: Words
    script_folders: Words
    sample_folders: Words
    runnable_folders: Words
    company: PositiveCount
    catalogue_entries: PositiveCount
    collection_assets: PositiveCount
    collection_share: Share
    tutorial_mentions: PositiveCount
    prefix_names: PositiveCount
    wrappers: tuple[Kind, ...]
    wrapper_lines: Count
    nearest_likeness: Share
    slip_likeness: Share
    pointing_characters: Count
    dangling_callers: PositiveCount
    small_stack_files: Count
    learning: LearningRules
    slash_kinds: dict[str, Kinds]
    folder_order: dict[str, Words]
    limits: ScanLimits
    keys: KeyRules
    cues: Cues
    built_in: dict[str, Words]
    formats: dict[str, Format]
    hosts: dict[str, Host]
    loading: dict[str, LoadRule]
    device_names: Words
    exact_paths: Words
    personal_files: Words
    no_prompts: Words
    application_endings: Words
    shell_endings: Words
    script_signs: Words
    shell_languages: Words
    private: dict[str, Words]
    home_signs: dict[str, Words]
    pointers: PointerRules

    def faults(self) -> Iterator[Fault]:
        yield from self.pointers.faults()
        for sigil in self.cues.sigils:
            if len(sigil) != 1 or sigil.isalnum():
                yield f"cues.sigils.{sigil}", "a sigil is one sign", "Use a single character such as / or @."
        for name, row in self.formats.items():
            if not all(path.rpartition("/")[2].strip("*") for path in row.paths):
                yield f"formats.{name}.paths", "a pattern must end in a file name", "Write it like bots/*.md."
        for name, rule in self.loading.items():
            try:
                re.compile(rule.name_pattern)
            except re.error as error:
                yield f"loading.{name}.name_pattern", str(error), "Give a regular expression."
        for key in ("skipped_endings", "skipped_folders"):
            if "" in getattr(self, key):
                yield key, "an empty entry would skip everything", "Take it out."


class Tier(Band, frozen=True, kw_only=True):
    protocol: str
    scope: Literal["none", "direct", "stack"]
    sample: Count
    deprecation: bool
    record: bool
    request: bool
