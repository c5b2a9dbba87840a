"""Read how large a change is from the diff itself, and say why."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from trimtab.change.diffs.differences import Difference, Kind
from trimtab.change.diffs.documents import Document
from trimtab.change.diffs.lines import prose_lines
from trimtab.change.diffs.outlines import heading_differences, section_differences
from trimtab.change.diffs.pairing import Pair
from trimtab.change.diffs.registries import regrouping, without_entries
from trimtab.change.diffs.texts import TextReader
from trimtab.change.diffs.typos import Speller
from trimtab.change.diffs.values import ValueReader
from trimtab.change.diffs.versions import Version, stands_for
from trimtab.change.scoring import height, is_cosmetic
from trimtab.errors import RulesError
from trimtab.rules import Rules
from trimtab.stack.formats import Formats
from trimtab.stack.model import Asset
from trimtab.stack.text import is_binary
from trimtab.wording import suggestion


@dataclass(frozen=True)
class Reading:
    """What a diff did to one asset. The differences that decide the magnitude come first."""

    pair: Pair
    magnitude: str
    differences: tuple[Difference, ...]
    follows: bool = False
    """Whether it is a registry whose entries only follow assets that came or went."""


def magnitude_of(kind: Kind, rules: Rules) -> str:
    name: str = getattr(rules.check.reads, kind)
    if name not in rules.magnitudes:
        key, remedy = f"check.reads.{kind}", suggestion(name, rules.magnitudes)
        raise RulesError(f"there is no {name}", file=rules.rule(key).source, place=key, remedy=remedy)
    return name


class MagnitudeReader:
    """Reads the changed assets of one diff."""

    def __init__(
        self,
        before: Version,
        after: Version,
        pairs: Sequence[Pair],
        rules: Rules,
        converted: Callable[[str], bool] | None = None,
    ) -> None:
        """`converted` says whether git itself gives a file other line ends in the work tree."""
        self._converted = converted
        self._before, self._after, self._rules = before, after, rules
        self._departed = {pair.old.id for pair in pairs if pair.old and (pair.goes or pair.moved)}
        self._arrived = {p.new.id for p in pairs if p.new and (not p.old or p.renamed or p.moved)}

    @cached_property
    def _texts(self) -> TextReader:
        assets = (*self._before.stack.assets, *self._after.stack.assets)
        names = {name.lower() for asset in assets for name in asset.names}
        speller = Speller(self._rules.check.typos, names, self._before.texts)
        return TextReader(speller, self._rules.check.max_compared_lines)

    def read(self, pair: Pair) -> Reading | None:
        """None if the asset turns out not to have changed."""
        found = list(self._differences(pair))
        if not found:
            return None
        if (typos := sum(each.typos for each in found)) > self._rules.check.typos.most:
            text = f"{typos} words were respelled, too many to pass as typo fixes"
            found.append(Difference("edit", text, found[0].file, found[0].line))
        ordered = sorted(dict.fromkeys(found), key=lambda d: -height(self._magnitude(d), self._rules))
        return Reading(pair, self._magnitude(ordered[0]), tuple(ordered), self._follows(pair))

    def _magnitude(self, difference: Difference) -> str:
        return magnitude_of(difference.kind, self._rules)

    def _differences(self, pair: Pair) -> Iterator[Difference]:
        if not pair.old:
            yield Difference("addition", "it is new, and so outside the gate and the budget", pair.file)
            return
        if not pair.new:
            yield Difference("interface", "it was removed", pair.file)
            return
        if pair.old.name != pair.new.name and pair.new.name != pair.new.id:
            yield Difference("interface", f"it was renamed to {pair.new.name}", pair.file)
        if pair.moved:
            yield Difference("interface", f"it was moved to {pair.new.id}", pair.file)
        for old, new in pair.files():
            if old and new and self._before.digest(old) == self._after.digest(new):
                continue
            if self._is_aside(pair.old, old, self._before) and self._is_aside(pair.new, new, self._after):
                if not (old and new) or any(self._file(pair, old, new)):
                    text = "only its README, changelog, licence or tests differ"
                    yield Difference("form", text, pair.file)
            elif old and new:
                yield from self._file(pair, old, new)
            elif old:
                yield Difference("edit", f"the file {old} was removed", pair.file)
            elif new:
                yield Difference("addition", f"the file {new} was added", new)

    def _is_aside(self, asset: Asset, file: str | None, side: Version) -> bool:
        """Whether a file does not speak for its skill, and the skill does not send anyone to it."""
        if file is None:
            return True
        if asset.kind != "skill" or file == asset.id:
            return False
        *folders, name = file[len(asset.folder) :].split("/")
        silent = self._formats.is_silent(file) or any(
            each in self._rules.scan.test_folders for each in folders
        )
        return silent and name not in side.text(asset.id)

    @cached_property
    def _formats(self) -> Formats:
        return Formats(self._rules.scan)

    def _file(self, pair: Pair, old_path: str, new_path: str) -> Iterator[Difference]:
        was, now = self._before.read(old_path), self._after.read(new_path)
        same_lines = was.replace(b"\r\n", b"\n") == now.replace(b"\r\n", b"\n")
        if stands_for(was, now) or (same_lines and self._converted and self._converted(new_path)):
            return
        if not self._after.digest(new_path):
            yield Difference("edit", "a file can no longer be read", new_path)
            return
        if is_binary(was) or is_binary(now) or max(len(was), len(now)) > self._rules.scan.limits.file_bytes:
            yield Difference("edit", "a binary or very large file changed", new_path)
            return
        old, new = self._document(self._before, old_path), self._document(self._after, new_path)
        found = list(self._content(pair, old, new))
        if found and pair.asset.kind == "template" and pair.asset.dependents:
            found += heading_differences(old.lines, new.lines, self._texts, new_path)
        if found and pair.asset.kind == "registry":
            found += regrouping(
                old, new, self._before.references_in(old_path), self._after.references_in(new_path)
            )
        same = (
            "only line ends differ"
            if old.text == new.text
            else "only layout, emphasis, comments or dates differ"
        )
        yield from found or [Difference("form", same, new_path)]

    def _document(self, side: Version, path: str) -> Document:
        return Document.of_text(path, side.text(path), self._rules)

    def _content(self, pair: Pair, old: Document, new: Document) -> Iterator[Difference]:
        assert pair.old and pair.new
        masked, main = self._masker(old.path, new.path), new.path == pair.file
        headings = self._rules.check.interface_sections

        def compare_values(was: str, now: str) -> Iterator[Difference]:
            yield from self._texts.differences(prose_lines(was), prose_lines(now), new.path)
            lines = prose_lines(masked(was)), prose_lines(masked(now))
            yield from section_differences(*lines, headings, self._texts, new.path)

        # Writing down the name that it already went by changes nobody's call.
        data = (
            old.data | {"name": new.data["name"]}
            if main and _only_declares_name(pair) and "name" in new.data
            else old.data
        )
        if data is not old.data:
            yield Difference("addition", "the key name was added", new.path, new.line_of(("name",)))
        keys = list(
            ValueReader(self._rules, new.path, new.line_of, compare_values, masked).differences(
                data, new.data, main=main
            )
        )
        yield from keys
        if not keys and (old.front.problem or new.front.problem) and old.head.split() != new.head.split():
            yield Difference("edit", "front matter that cannot be read changed", new.path)
        body = list(self._texts.differences(old.lines, new.lines, new.path))
        yield from body
        if any(each.kind != "form" for each in body):
            lines = old.lines_of(masked(old.body)), new.lines_of(masked(new.body))
            yield from section_differences(*lines, headings, self._texts, new.path)

    def _masker(self, old: str, new: str) -> Callable[[str], str]:
        """Blanks out every name by which either version of a file refers to an asset."""
        names = {
            name
            for side, path in ((self._before, old), (self._after, new))
            for reference in side.references_in(path)
            for target in (side.stack.by_id.get(reference.target),)
            for name in (reference.name, reference.written, *(target.names if target else ()))
            if name
        }
        if not names:
            return str
        choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        pattern = re.compile(rf"(?<![\w-])(?:{choices})(?![\w-])")
        return lambda text: pattern.sub("REFERENCE", text)

    def _follows(self, pair: Pair) -> bool:
        if not (pair.old and pair.new and pair.asset.kind == "registry") or pair.moved:
            return False
        for old, new in pair.files():
            if not (old and new):
                return False
            left = [each for each in self._before.references_in(old) if each.target in self._departed]
            came = [each for each in self._after.references_in(new) if each.target in self._arrived]
            was = without_entries(self._document(self._before, old), left)
            now = without_entries(self._document(self._after, new), came)
            if not all(
                is_cosmetic(self._magnitude(each), self._rules) for each in self._content(pair, was, now)
            ):
                return False
        return bool(self._departed or self._arrived)


def _only_declares_name(pair: Pair) -> bool:
    return bool(pair.old and pair.new and not pair.old.declared and pair.new.declared == pair.old.name)
