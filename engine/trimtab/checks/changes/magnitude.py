"""Read how large a change is from the diff itself, and say why."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from trimtab.change.score import height, is_cosmetic
from trimtab.checks.changes.asset_pairs import AssetPair
from trimtab.checks.changes.contents import ContentReader
from trimtab.checks.changes.differences import Difference, Kind
from trimtab.checks.changes.registries import without_entries
from trimtab.checks.changes.texts import TextReader
from trimtab.checks.changes.typos import TypoChecker
from trimtab.checks.changes.versions import Version, stands_for
from trimtab.errors import RulesError
from trimtab.rules import Rules
from trimtab.stack.formats import Formats
from trimtab.stack.model import Asset
from trimtab.words import suggestion

Converted = Callable[[str, bytes, bytes], bool]
"""Says of a path, its bytes at the base and its bytes now, whether git itself makes them differ."""


@dataclass(frozen=True)
class MagnitudeResult:
    """What a diff did to one asset. The differences that decide the magnitude come first."""

    pair: AssetPair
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


def is_aside(asset: Asset, file: str, side: Version, formats: Formats, rules: Rules) -> bool:
    """Whether a file does not speak for its skill, and the skill does not send anyone to it."""
    if asset.kind != "skill" or file == asset.id:
        return False
    *folders, name = file[len(asset.folder) :].split("/")
    silent = formats.is_silent(file) or any(folder in rules.scan.test_folders for folder in folders)
    return silent and name not in side.text(asset.id)


class MagnitudeReader:
    """Reads the changed assets of one diff."""

    def __init__(
        self,
        before: Version,
        after: Version,
        pairs: Sequence[AssetPair],
        rules: Rules,
        converted: Converted | None = None,
    ) -> None:
        self._converted = converted
        self._before, self._after, self._rules = before, after, rules
        self._lost_ids = {pair.old.id for pair in pairs if pair.old and (pair.goes or pair.moved)}
        self._gained_ids = {
            pair.new.id for pair in pairs if pair.new and (not pair.old or pair.renamed or pair.moved)
        }

    @cached_property
    def _texts(self) -> TextReader:
        assets = (*self._before.stack.assets, *self._after.stack.assets)
        names = {name.lower() for asset in assets for name in asset.names}
        typo_checker = TypoChecker(self._rules.check.typos, names, self._before.texts)
        return TextReader(
            typo_checker, self._rules.check.max_compared_lines, self._rules.review.patches.max_line_edits
        )

    def read(self, pair: AssetPair) -> MagnitudeResult | None:
        """None if the asset turns out not to have changed."""
        found = list(self._differences(pair))
        if not found:
            return None
        if (typos := sum(difference.typos for difference in found)) > self._rules.check.typos.most:
            text = f"{typos} words were respelled, too many to pass as typo fixes"
            found.append(Difference("edit", text, found[0].file, found[0].line))
        ordered = sorted(
            dict.fromkeys(found), key=lambda difference: -height(self._magnitude(difference), self._rules)
        )
        return MagnitudeResult(pair, self._magnitude(ordered[0]), tuple(ordered), self._follows(pair))

    def _magnitude(self, difference: Difference) -> str:
        return magnitude_of(difference.kind, self._rules)

    def _differences(self, pair: AssetPair) -> Iterator[Difference]:
        if not pair.old:
            yield Difference("addition", "it is new, and so outside the gate and the budget", pair.file)
            return
        if not pair.new:
            yield Difference("interface", "it was removed", pair.file)
            return
        if pair.old.name != pair.new.name and pair.new.name != pair.new.id:
            yield Difference("interface", f"it was renamed to {pair.new.name}", pair.file)
        elif pair.moved:
            yield Difference("interface", f"it was moved to {pair.new.id}", pair.file)
        contents = self._contents(pair)
        for old, new in pair.files():
            if old and new and self._is_same(old, new):
                continue
            if self._is_aside(pair.old, old, self._before) and self._is_aside(pair.new, new, self._after):
                yield Difference("form", "its README, changelog, licence or tests differ", pair.file)
            elif old and new:
                yield from contents.file(old, new)
            elif old:
                yield Difference("edit", f"the file {old} was removed", pair.file)
            elif new:
                yield Difference("addition", f"the file {new} was added", new)

    def _is_aside(self, asset: Asset, file: str | None, side: Version) -> bool:
        return file is None or is_aside(asset, file, side, self._formats, self._rules)

    @cached_property
    def _formats(self) -> Formats:
        return Formats(self._rules.scan)

    def _is_same(self, old: str, new: str) -> bool:
        """Whether a file differs by no more than what git itself does in a checkout."""
        if self._before.digest(old) == self._after.digest(new):
            return True
        was, now = self._before.read(old), self._after.read(new)
        return stands_for(was, now) or bool(self._converted and self._converted(new, was, now))

    def _contents(self, pair: AssetPair) -> ContentReader:
        return ContentReader(pair, self._before, self._after, self._texts, self._rules)

    def _follows(self, pair: AssetPair) -> bool:
        if not (pair.old and pair.new and pair.asset.kind == "registry") or pair.moved:
            return False
        if not (self._lost_ids or self._gained_ids):
            return False
        contents = self._contents(pair)
        for old, new in pair.files():
            if not (old and new):
                return False
            left = [
                reference
                for reference in self._before.references_in(old)
                if reference.target in self._lost_ids
            ]
            came = [
                reference
                for reference in self._after.references_in(new)
                if reference.target in self._gained_ids
            ]
            was = without_entries(contents.document(self._before, old), left)
            now = without_entries(contents.document(self._after, new), came)
            rest = contents.differences(was, now)
            if not all(is_cosmetic(self._magnitude(difference), self._rules) for difference in rest):
                return False
        return True
