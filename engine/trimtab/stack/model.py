"""What a scan finds. Positions count characters of `text.decode(bytes)`; lines and columns begin at 1."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, Literal

import msgspec

from trimtab.rules.schema.stack import Kind as Kind

Progress = Callable[[int, int], None]
"""Gets the files done and their total."""
Certainty = Literal["certain", "possible", "mention", "dangling", "external"]
Cue = Literal["", "learned", "listed", "verb", "section", "word", "call"]
"""What says that a name is meant, weakest first: the stack's way of writing its other references, other
names listed with it, a verb such as "invoke", the heading or column that it stands under, a word such as
"skill", or a sigil, key or call."""
Origin = Literal["declared", "stem", "path", "title"]
"""Where a name comes from: the `name` key, the file's stem or the skill's folder, the file's path, or
one of the first two written as words (`Code Reviewer` for `code-reviewer`)."""


class Scalar(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """One plain value of front matter, JSON or TOML. Its span leaves out the quotes."""

    keys: tuple[str, ...]
    """The keys that lead to it; a place in a list adds none."""
    value: str
    start: int
    end: int


class FrontMatter(msgspec.Struct, frozen=True, array_like=True):
    """The keys of a file: the YAML block of a Markdown file, or the whole of a JSON or TOML file."""

    data: dict[str, Any] = {}
    """Tables, lists and strings, as far as they could be read. `on` and `1.0` stay strings."""
    scalars: tuple[Scalar, ...] = ()
    body: int = 0
    """Where the text after the closing `---` line begins; 0 without a block."""
    problem: str = ""
    """Why a host could not load it, or nothing."""
    problem_line: int = 0
    quirks: tuple[Literal["late", "bom", "unquoted"], ...] = ()
    """What hosts differ on: blank lines or a byte-order mark above it, or YAML that only lacks quotes."""

    def scalar(self, *keys: str) -> Scalar | None:
        return next((scalar for scalar in self.scalars if scalar.keys == keys), None)

    def text(self, key: str) -> str:
        """A top-level value, if it is plain text."""
        value = self.data.get(key)
        return value.strip() if isinstance(value, str) else ""


class Asset(msgspec.Struct, frozen=True, kw_only=True):
    """A skill, agent, command, prompt, instructions file, template or registry."""

    id: str
    """Its main file's real path from the root."""
    kind: Kind
    name: str
    """What its host calls it, without the namespace."""
    format: str = ""
    """The row of `scan.formats` that recognised it."""
    host: str = ""
    declared: str = ""
    """Its `name` key, or nothing."""
    stem: str = ""
    """A skill's folder, else its file's name without the format's ending."""
    namespace: str = ""
    """The `plugin` of `plugin:name`, or nothing."""
    plugin: str | None = None
    """The folder of its plugin; "" is the root, and None is no plugin."""
    tree: str = ""
    """The folder that holds its `skills/`, `agents/` or the like: what one host loads together."""
    files: tuple[str, ...] = ()
    """Its main file, then all else that belongs to it: a skill's folder, a plugin's other manifests."""
    links: tuple[str, ...] = ()
    """Other paths that lead to its main file through a link."""
    copies: tuple[str, ...] = ()
    """The same asset in other trees, as `.agents/skills/x` is to `.claude/skills/x`."""
    description: str = ""
    front_matter: FrontMatter = FrontMatter()
    successors: tuple[str, ...] = ()
    """The assets that its deprecation notice names, where they exist."""
    dependents: tuple[str, ...] = ()
    possible_dependents: tuple[str, ...] = ()
    """Those with a possible reference and no certain one."""
    tier: str = ""
    raised: bool = False
    """Whether the rule of doubt put it one tier higher."""
    tier_reason: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name in (self.name, self.declared, self.stem) if name))

    @property
    def folder(self) -> str:
        return self.id.rpartition("/")[0]


class Reference(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """One place where a file names an asset, or seems to."""

    source: str
    """The asset that the file speaks for; nothing for a mention; the file, for a pointer outside assets."""
    target: str
    """Nothing if it is dangling or external."""
    file: str
    line: int
    column: int
    start: int
    end: int
    name: str
    """Exactly `text[start:end]`: the name without sigil or namespace, or the path without its anchor."""
    form: str
    certainty: Certainty
    reason: str
    quote: str
    """Its line, trimmed, and cut around the name if it is very long."""
    origin: Origin = "declared"
    """Which of the target's names it uses. Where `name` key and stem are alike, `declared`."""
    namespace: str = ""
    """As written before the name."""
    key: str = ""
    """The dotted key that it stands under, in front matter, JSON or TOML."""
    target_file: str = ""
    """For a path: the file or folder that it leads to, by its real path."""
    in_code: bool = False
    """Whether it stands in a fenced block, or in a program."""
    warning: str = ""
    """Why the host might not accept it as written."""
    nearest: str = ""
    """If it dangles: the existing name or path that is most like it."""
    former: str = ""
    """If it names something that only the earlier scan had: that asset's id."""
    cue: Cue = ""
    pointer: str = ""
    """The row of `scan.pointers.files` for its file, or `symlink`. Such a mention is safe to rewrite."""

    @property
    def written(self) -> str:
        return f"{self.namespace}:{self.name}" if self.namespace else self.name


class Problem(msgspec.Struct, frozen=True, order=True):
    """A fault in an asset that did not stop the scan."""

    file: str
    line: int
    asset: str
    code: Literal["front-matter", "name", "description", "call", "unreadable", "loading", "script"]
    message: str
    tolerated: bool = False
    """Whether its host loads the file all the same, so that it is only a warning."""
    script: str = ""
    """The file that lacks its execute bit, if that is the fault."""

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.message}"


class Skipped(msgspec.Struct, frozen=True, order=True):
    """A file or folder that the scan did not read, and why."""

    path: str
    reason: str


class Correction(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A team's word on the scan. It holds no line number, so it survives edits that move lines."""

    action: Literal["confirm", "reject", "add", "doubt", "exclude", "leave"]
    source: str = ""
    """An asset's id; for `leave`, the file in which an old name stays on purpose."""
    target: str = ""
    """An asset's id; the name as written, for a dangling reference; a pattern, for `exclude`."""
    quote: str = ""
    """The line that it is about. Without one, it is about every reference from source to target."""
    reason: str = ""
    by: str = ""


class Stack(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """The result of a scan. Assets are in order of id, and references in order of file and position."""

    assets: tuple[Asset, ...]
    references: tuple[Reference, ...] = ()
    """The certain and the possible ones, from one asset to another."""
    dangling: tuple[Reference, ...] = ()
    mentions: tuple[Reference, ...] = ()
    pointers: tuple[Reference, ...] = ()
    """From settings, hook files, lock files and links to an asset. They do not count toward its tier."""
    external: tuple[Reference, ...] = ()
    internal: tuple[Reference, ...] = ()
    """From an asset to itself or its successor. They count for nothing, but a rename must follow them."""
    rejected: tuple[Reference, ...] = ()
    """Those that a correction took out."""
    problems: tuple[Problem, ...] = ()
    digests: dict[str, str] = {}
    """Every file that was read, with its `text.digest`."""
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Stack of {len(self.assets)} assets and {len(self.references)} references>"

    @cached_property
    def by_id(self) -> dict[str, Asset]:
        return {asset.id: asset for asset in self.assets}

    @cached_property
    def owners(self) -> dict[str, str]:
        """The id of the asset that each file belongs to."""
        return {file: asset.id for asset in self.assets for file in asset.files}

    def references_to(self, asset: str) -> tuple[Reference, ...]:
        return self._by_target.get(asset, ())

    def references_from(self, asset: str) -> tuple[Reference, ...]:
        return self._by_source.get(asset, ())

    def mentions_of(self, asset: str) -> tuple[Reference, ...]:
        return self._mentions.get(asset, ())

    def with_copies(self, asset: str) -> tuple[Asset, ...]:
        return tuple(self.by_id[copy] for copy in (asset, *self.by_id[asset].copies))

    def pointers_to(self, asset: str) -> tuple[Reference, ...]:
        return self._pointers.get(asset, ())

    def dependencies(self, asset: str) -> tuple[str, ...]:
        """The assets that this one certainly refers to."""
        return tuple(sorted({r.target for r in self.references_from(asset) if r.certainty == "certain"}))

    @cached_property
    def _by_target(self) -> dict[str, tuple[Reference, ...]]:
        return _grouped(self.references, lambda reference: reference.target)

    @cached_property
    def _by_source(self) -> dict[str, tuple[Reference, ...]]:
        return _grouped(self.references, lambda reference: reference.source)

    @cached_property
    def _pointers(self) -> dict[str, tuple[Reference, ...]]:
        return _grouped(self.pointers, lambda reference: reference.target)

    @cached_property
    def _mentions(self) -> dict[str, tuple[Reference, ...]]:
        return _grouped(self.mentions, lambda reference: reference.target)


def _grouped(
    references: Iterable[Reference], key: Callable[[Reference], str]
) -> dict[str, tuple[Reference, ...]]:
    groups: dict[str, list[Reference]] = {}
    for reference in references:
        groups.setdefault(key(reference), []).append(reference)
    return {name: tuple(group) for name, group in groups.items()}
