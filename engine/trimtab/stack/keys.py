"""The references that front matter and manifests make with their keys."""

import re
from collections.abc import Iterator

from trimtab.rules.schema.stack import Kind
from trimtab.stack.invocations import Invocations, qualified
from trimtab.stack.model import FrontMatter, Scalar
from trimtab.stack.sighting import Sighting
from trimtab.stack.wordlists import Wordlists

_ITEM = re.compile(r"[^,\s\[\]\"'](?:[^,\n\[\]\"']*[^,\s\[\]\"'])?")
_WORD = re.compile(r"\S+")
_SLUGS = re.compile(r"[a-z0-9:_]+-[a-z0-9:_-]+(?: +[a-z0-9:_-]+)+")
_PATH = re.compile(r"\S*/\S*|\S+\.(?:md|mdc|toml|json)")
_NOTHING = frozenset(("*", "all", "none", "null", "~", "true", "false", "auto", "inherit"))
_LONGEST_NAME = 6


class KeyReader:
    def __init__(self, words: Wordlists, invocations: Invocations) -> None:
        self._words, self._invocations, self._keys = words, invocations, words.rules.keys
        self._descriptive = frozenset(self._keys.descriptive)

    def read(
        self, text: str, front: FrontMatter, names: frozenset[str], *, manifest: bool
    ) -> tuple[list[Sighting], list[Scalar]]:
        """The sightings, and the values that are left to be read as prose."""
        found: list[Sighting] = []
        prose: list[Scalar] = []
        for scalar in front.scalars:
            key = ".".join(scalar.keys)
            kinds = self._pointer(scalar.keys)
            if manifest:
                sightings = list(self._entry(text, scalar, key, kinds))
            elif scalar.keys[0] in self._keys.tools:
                sightings = list(self._tools(text, scalar, front))
            elif kinds:
                sightings = list(self._items(text, scalar, kinds))
            elif scalar.keys[-1] in self._descriptive or scalar.keys[0] in self._descriptive:
                continue
            else:
                sightings = list(self._items(text, scalar, ()))
                if key == "description" or not all(s.name.lower() in names for s in sightings):
                    sightings = [s for s in sightings if s.name.lower() in names and not s.is_path]
                    sightings = (
                        sightings
                        if key != "description" and " " not in scalar.value.replace(", ", "")
                        else []
                    )
            if not sightings and not manifest and scalar.keys[0] not in self._keys.tools:
                prose.append(scalar)
            for sighting in sightings:
                sighting.key, sighting.cue = key, "call"
                sighting.evidence = sighting.evidence or f"the key {key} names it"
            found += sightings
        return found, prose

    def _pointer(self, keys: tuple[str, ...]) -> tuple[Kind, ...]:
        tails = (".".join(keys[index:]) for index in range(len(keys)))
        return next((self._keys.pointers[tail] for tail in tails if tail in self._keys.pointers), ())

    def _tools(self, text: str, scalar: Scalar, front: FrontMatter) -> Iterator[Sighting]:
        # In a flow list, YAML splits `Agent(a, b)` at its comma, so the call may end beyond this value.
        end = scalar.end
        if scalar.value.count("(") > scalar.value.count(")"):
            end = text.find(")", scalar.end, front.body) + 1
        for sighting in self._invocations.calls(text, scalar.start, end):
            sighting.must_exist = not self._words.is_template(sighting.name)
            yield sighting

    def _items(self, text: str, scalar: Scalar, kinds: tuple[Kind, ...]) -> Iterator[Sighting]:
        """Each name or path of a value such as `a, b`; nothing if the value is a sentence."""
        pattern = _WORD if kinds and _SLUGS.fullmatch(scalar.value) else _ITEM
        items = list(pattern.finditer(text, scalar.start, scalar.end))
        if any(item[0].count(" ") >= _LONGEST_NAME for item in items):
            return
        for item in items:
            value = item[0]
            if value.lower() in _NOTHING:
                continue
            if value[0] in self._words.rules.cues.sigils and not _PATH.fullmatch(value[1:]):
                sighting = qualified(value[1:], item.start() + 1, "key")
            elif _PATH.fullmatch(value):
                sighting = Sighting(*item.span(), value, "key", is_path=True)
            else:
                sighting = qualified(value, item.start(), "key")
            sighting.kinds = kinds
            if scalar.keys[0] == "handoffs" and kinds:
                sighting.form = "handoff"
            # `instructions` and `rules` are as often a sentence or a setting as a pointer.
            worded = kinds[:1] in (("instructions",), ("template",), ("prompt",)) and " " in value
            sighting.must_exist = bool(kinds) and not worded and not self._words.is_template(value)
            yield sighting

    def _entry(self, text: str, scalar: Scalar, key: str, kinds: tuple[Kind, ...]) -> Iterator[Sighting]:
        """A manifest lists only by its known keys; its description and keywords name nobody."""
        written = text[scalar.start : scalar.end]
        if key.removeprefix("plugins.") in self._keys.sources and scalar.keys[0] == "plugins":
            yield Sighting(scalar.start, scalar.end, written, "source", is_path=True, must_exist=True)
        elif any(part in self._keys.plugins for part in scalar.keys) and scalar.keys[-1] != "version":
            name = written.partition("@")[0]
            yield Sighting(scalar.start, scalar.start + len(name), name, "manifest", kinds=("registry",))
        elif kinds and "://" not in written:
            for sighting in self._items(text, scalar, kinds):
                sighting.form = "manifest"
                yield sighting
