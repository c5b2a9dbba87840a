"""The differences within one file of a changed asset."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from trimtab.checks.changes.asset_pairs import AssetPair
from trimtab.checks.changes.differences import Difference
from trimtab.checks.changes.lines import TokenLine, prose_lines
from trimtab.checks.changes.outlines import heading_differences, interface_sections, section_differences
from trimtab.checks.changes.registries import regrouping
from trimtab.checks.changes.text_file import TextFile
from trimtab.checks.changes.texts import TextReader
from trimtab.checks.changes.values import ValueReader
from trimtab.checks.changes.versions import Version
from trimtab.rules import Rules
from trimtab.stack.text import is_binary


@dataclass(frozen=True)
class ContentReader:
    """Reads the files of an asset that is on both sides of a diff."""

    pair: AssetPair
    before: Version
    after: Version
    texts: TextReader
    rules: Rules

    def file(self, old_path: str, new_path: str) -> list[Difference]:
        """At least one difference, since the file's bytes differ."""
        if not self.after.digest(new_path):
            return [Difference("edit", "a file can no longer be read", new_path)]
        sides = self.before.read(old_path), self.after.read(new_path)
        if any(is_binary(data) or len(data) > self.rules.scan.limits.file_bytes for data in sides):
            return [Difference("edit", "a binary or very large file changed", new_path)]
        old, new = self.document(self.before, old_path), self.document(self.after, new_path)
        found, asset = list(self.differences(old, new)), self.pair.asset
        if found and asset.kind == "template" and asset.dependents:
            found += heading_differences(old.lines, new.lines, self.texts, new_path)
        if found and asset.kind == "registry":
            found += regrouping(
                old, new, self.before.references_in(old_path), self.after.references_in(new_path)
            )
        what = "line ends" if old.text == new.text else "layout, emphasis, comments or dates"
        return found or [Difference("form", f"only {what} differ", new_path)]

    def document(self, side: Version, path: str) -> TextFile:
        return TextFile.of_text(path, side.text(path), self.rules)

    def differences(self, old: TextFile, new: TextFile) -> Iterator[Difference]:
        yield from self._keys(old, new)
        body = list(self.texts.differences(old.lines, new.lines, new.path))
        yield from body
        if any(difference.kind != "form" for difference in body):
            yield from self._sections(self._masked_lines(old), self._masked_lines(new), new.path)

    def _keys(self, old: TextFile, new: TextFile) -> Iterator[Difference]:
        def compare_texts(was: str, now: str) -> Iterator[Difference]:
            yield from self.texts.differences(prose_lines(was), prose_lines(now), new.path)
            yield from self._sections(
                prose_lines(self._masked(was)), prose_lines(self._masked(now)), new.path
            )

        data, main = old.data, new.path == self.pair.file
        if main and "name" not in data and new.data.get("name") == self.pair.asset.name:
            # Writing down the name that it already went by changes nobody's call.
            data = data | {"name": new.data["name"]}
            yield Difference("addition", "the key name was added", new.path, new.line_of(("name",)))
        if main and self.pair.renamed and self.pair.new and new.data.get("name") == self.pair.new.name:
            data = data | {"name": new.data["name"]}  # the rename is already a reason
        reader = ValueReader(self.rules, new.path, new.line_of, compare_texts, self._masked)
        found = list(reader.differences(data, new.data, main=main))
        yield from found
        if not found and (old.front.problem or new.front.problem) and old.head.split() != new.head.split():
            yield Difference("edit", "front matter that cannot be read changed", new.path)

    def _sections(
        self, old: Sequence[TokenLine], new: Sequence[TokenLine], file: str
    ) -> Iterator[Difference]:
        headings = self.rules.check.interface_sections
        for title, difference in section_differences(old, new, headings, self.texts, file):
            if title not in self._moved_sections:
                yield difference

    @cached_property
    def _moved_sections(self) -> set[str]:
        """The interface sections that only went from one of the asset's files to another."""
        sides: tuple[dict[str, Counter[tuple[str, ...]]], ...] = ({}, {})
        for paths in self._changed:
            for side, path, found in zip((self.before, self.after), paths, sides, strict=True):
                if path and path in side.stack.digests:
                    lines = self._masked_lines(self.document(side, path))
                    for title, part in interface_sections(lines, self.rules.check.interface_sections).items():
                        words = tuple(token for line in part for token in line.tokens if token != "#")
                        found.setdefault(title, Counter())[words] += 1
        return {title for title, parts in sides[0].items() if sides[1].get(title) == parts}

    @cached_property
    def _changed(self) -> list[tuple[str | None, str | None]]:
        return [
            (old, new)
            for old, new in self.pair.files()
            if not (old and new) or self.before.digest(old) != self.after.digest(new)
        ]

    def _masked_lines(self, document: TextFile) -> list[TokenLine]:
        return document.lines_of(self._masked(document.body))

    @cached_property
    def _masked(self) -> Callable[[str], str]:
        """Blanks out every name by which the changed files refer to an asset, before or after."""
        names: set[str] = set()
        for paths in self._changed:
            for side, path in zip((self.before, self.after), paths, strict=True):
                for reference in side.references_in(path or ""):
                    target = side.stack.by_id.get(reference.target)
                    names |= {reference.name, reference.written, *(target.names if target else ())}
        if not (names := names - {""}):
            return str
        choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        pattern = re.compile(rf"(?<![\w-])(?:{choices})(?![\w-])")
        return lambda text: pattern.sub("REFERENCE", text)
