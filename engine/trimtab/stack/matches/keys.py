"""The references that front matter and manifests make with their keys."""

import re
from collections.abc import Iterator

from trimtab.rules.schema.stack import Kind
from trimtab.stack.matches.invocations import Invocations
from trimtab.stack.matches.match import LONGEST, Match, qualified
from trimtab.stack.matches.wordlists import Wordlists
from trimtab.stack.model import FrontMatter, Scalar

_ITEM = re.compile(r"[^,\s\[\]\"'](?:[^,\n\[\]\"']*[^,\s\[\]\"'])?")
_WORD = re.compile(r"\S+")
_ARGUMENT = re.compile(r"[\w-]+")
_SLUGS = re.compile(r"[a-z0-9:_]++-[a-z0-9:_-]++(?: +[a-z0-9:_-]++)+")
_PATH = re.compile(r"[^\s/]*+/\S*|\S+\.(?:md|mdc|toml|json)")
_MOST_WORDS = 8


class KeyReader:
    def __init__(self, words: Wordlists, invocations: Invocations) -> None:
        self._words, self._invocations, self._keys = words, invocations, words.rules.keys
        self._descriptive = frozenset(self._keys.descriptive)

    def in_front_matter(
        self, text: str, front: FrontMatter, names: frozenset[str]
    ) -> tuple[list[Match], list[Scalar]]:
        """The matches, and the values that are left to be read as prose."""
        found: list[Match] = []
        prose: list[Scalar] = []
        for scalar in front.scalars:
            first, last, key = scalar.keys[0], scalar.keys[-1], ".".join(scalar.keys)
            matches: list[Match] = []
            if first in self._keys.tools:
                found += _under(key, list(self._tools(text, scalar, front)))
                prose += [scalar] if "/" in scalar.value else []  # Bash(skills/x/run.sh:*)
                continue
            if kinds := self._keys.pointers.get(key):
                form = "handoff" if first == "handoffs" else "key"
                matches = list(self._items(text, scalar, form, kinds, must_exist=True))
            elif first in self._descriptive or last in self._descriptive:
                continue
            elif last not in self._keys.prose:
                kinds = self._words.kinds.get(last, ())
                items = list(self._items(text, scalar, "key", kinds, must_exist=False))
                matches = [item for item in items if item.name.lower() in names]
                if len(matches) < len(items) and any(" " in item.name or item.is_path for item in items):
                    matches = []
            if not matches:
                prose.append(scalar)
            found += _under(key, matches)
        return found, prose

    def arguments(self, front: FrontMatter) -> set[str]:
        """The names of the arguments that it declares: as a line, a list, a list of tables or a table."""
        names: set[str] = set()
        for scalar in front.scalars:
            if scalar.keys[0] in self._keys.arguments:
                is_name = scalar.keys[1:] in ((), ("name",))
                names.update(_ARGUMENT.findall(scalar.value) if is_name else scalar.keys[1:2])
        return names

    def in_manifest(self, text: str, front: FrontMatter) -> list[Match]:
        """A manifest lists only by its known keys; its description and keywords name nobody."""
        found: list[Match] = []
        for scalar in front.scalars:
            key, written = ".".join(scalar.keys), text[scalar.start : scalar.end]
            if scalar.keys[0] == "plugins" and key.removeprefix("plugins.") in self._keys.sources:
                matches = [Match(scalar.start, scalar.end, written, "source", is_path=True)]
            elif any(part in self._keys.plugins for part in scalar.keys) and scalar.keys[-1] != "version":
                name = written.partition("@")[0]
                matches = [
                    Match(scalar.start, scalar.start + len(name), name, "manifest", kinds=("registry",))
                ]
            elif (kinds := self._entry_kinds(scalar.keys)) and "://" not in written:
                matches = list(self._items(text, scalar, "manifest", kinds, must_exist=True))
            else:
                continue
            found += _under(key, matches)
        return found

    def _entry_kinds(self, keys: tuple[str, ...]) -> tuple[Kind, ...]:
        """An entry is a plain value, or a table with a `path` or a `source`."""
        key = keys[-2] if len(keys) > 1 and keys[-1] in ("path", "source") else keys[-1]
        return self._keys.entries.get(key, ())

    def _tools(self, text: str, scalar: Scalar, front: FrontMatter) -> Iterator[Match]:
        # In a flow list, YAML splits `Agent(a, b)` at its comma, so the call may end beyond this value.
        end = scalar.end
        if scalar.value.count("(") > scalar.value.count(")"):
            end = text.find(")", scalar.end, front.body) + 1
        for match in self._invocations.calls(text, scalar.start, end):
            match.must_exist = True
            yield match

    def _items(
        self, text: str, scalar: Scalar, form: str, kinds: tuple[Kind, ...], *, must_exist: bool
    ) -> Iterator[Match]:
        """Each name or path of a value such as `a, b`; nothing if the value is a sentence."""
        pattern = _WORD if must_exist and _SLUGS.fullmatch(scalar.value) else _ITEM
        items = list(pattern.finditer(text, scalar.start, scalar.end))
        if any(len(item[0]) > LONGEST or item[0].count(" ") >= _MOST_WORDS for item in items):
            return
        for item in items:
            value = item[0]
            if value.lower() in self._keys.nobody:
                continue
            if value[0] in self._words.rules.cues.sigils and value[1:] and not _PATH.fullmatch(value[1:]):
                match = qualified(value[1:], item.start() + 1, form)
            elif _PATH.fullmatch(value):
                match = Match(item.start(), item.end(), value, form, is_path=True)
            else:
                match = qualified(value, item.start(), form)
            match.kinds = kinds
            match.must_exist = must_exist
            yield match


def _under(key: str, matches: list[Match]) -> list[Match]:
    for match in matches:
        match.key, match.cue, match.exact = key, "call", True
        match.evidence = match.evidence or f"the key {key} names it"
    return matches
