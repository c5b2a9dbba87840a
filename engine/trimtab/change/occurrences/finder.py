"""List a subject's occurrences: search the files, then read the form of each hit."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from trimtab.change.occurrences.bearers import ANOTHER_ASSET, SEVERAL, Bearers
from trimtab.change.occurrences.files import SourceFile, fits
from trimtab.change.occurrences.groups import beside
from trimtab.change.occurrences.hit import Hit
from trimtab.change.occurrences.keys import OccurrenceKeys
from trimtab.change.occurrences.model import NO_SUCCESSOR, Beside, Found, Reading
from trimtab.change.occurrences.names import OWN_NAME, NameReader
from trimtab.change.occurrences.other_uses import OtherUses
from trimtab.change.occurrences.paths import OTHER_PATH, PATH, PathReader
from trimtab.change.occurrences.plain_text import read_text
from trimtab.change.occurrences.scanned import ScannedPlaces
from trimtab.change.occurrences.search import FileHits, SearchResult, WordFinder, search_paths, search_tree
from trimtab.change.occurrences.splices import HitEdits
from trimtab.change.occurrences.subject import Subject
from trimtab.rules import Rules
from trimtab.stack import text
from trimtab.stack.formats import Formats
from trimtab.stack.model import Reference, Stack
from trimtab.stack.trees import Tree, read_or_none

_PAST = Reading("leave", "it tells of the past")
_URL = Reading("leave", "it is a part of a URL")
_REJECTED = Reading("leave", "the team has said that it is no reference")
_REMOTE = Reading("leave", "it is a lock file's record of a source")
_IGNORE_FILE = Reading("ask", "an ignore pattern: files that git ignores stay under the old path")
_LINK_TEXT = "it is the text of a link to the asset"
_SETTING = "a setting names it"
_REINSTALLED = "a lock file names it, but an update reinstalls it under the old name"
_MENTION = "it is a mention outside the assets"
_MAYBE_MENTION = "it stands outside the assets, and may mean something else"
_LABEL_END = re.compile(r"[\w./`*_-]*\]\(<?[^()\s]*\Z")
_QUOTE_REACH = 80


@dataclass(frozen=True)
class Findings:
    """The occurrences by file, and what could not be searched."""

    by_file: dict[str, list[Found]]
    unreadable: dict[str, str]
    paths: list[str]
    also: str
    """What else the repository uses the name for."""
    is_everyday: Callable[[], bool]
    """Whether the assets use the name as an everyday word too."""

    @property
    def found(self) -> list[Found]:
        return [found for file in sorted(self.by_file) for found in self.by_file[file]]


def find_occurrences(subject: Subject, stack: Stack, tree: Tree, rules: Rules) -> Findings:
    return next(find_each([subject], stack, tree, rules))


def find_each(subjects: Sequence[Subject], stack: Stack, tree: Tree, rules: Rules) -> Iterator[Findings]:
    """The findings for several subjects, from one reading of the tree."""
    finders = [WordFinder(subject.names, rules, subject.new_names) for subject in subjects]
    results = search_tree(tree, finders, rules) if subjects else []
    for subject, finder, result in zip(subjects, finders, results, strict=True):
        yield _Finder(subject, finder, result, stack, tree, rules).findings()


def find_again(
    earlier: Findings, changed: Collection[str], subject: Subject, stack: Stack, tree: Tree, rules: Rules
) -> Findings:
    """The findings after some paths have changed. Only those are read."""
    finder = WordFinder(subject.names, rules, subject.new_names)
    result = search_paths(tree, changed, finder, rules)
    result.paths = earlier.paths
    fresh = _Finder(subject, finder, result, stack, tree, rules).findings(earlier, changed)
    kept = {file: found for file, found in earlier.by_file.items() if file not in changed}
    return replace(fresh, by_file=kept | fresh.by_file, unreadable=earlier.unreadable | fresh.unreadable)


def _is_listed(reference: Reference) -> bool:
    """Whether it is a manifest's path, which leads or led to an asset for certain."""
    is_sure = reference.certainty != "possible" and bool(reference.target or reference.former)
    return is_sure and (reference.form, reference.origin) == ("manifest", "path")


class _Finder:
    def __init__(
        self,
        subject: Subject,
        finder: WordFinder,
        result: SearchResult,
        stack: Stack,
        tree: Tree,
        rules: Rules,
    ) -> None:
        self._subject, self._finder, self._result = subject, finder, result
        self._stack, self._tree, self._rules = stack, tree, rules
        self._bearers, self._uses = Bearers(subject, stack, result.paths), OtherUses(rules)
        self._paths = PathReader(self._bearers, finder, tree, rules)
        self._names = NameReader(self._bearers, self._uses, rules)
        self._keys, self._formats = OccurrenceKeys(subject), Formats(rules.scan)
        self._scanned = ScannedPlaces(stack, subject.ids)
        self._edits = HitEdits(subject, rules)
        words = (re.sub(r"[-_]+", " ", name) for name in subject.names)
        self._titles = WordFinder([title for title in words if title not in subject.names], rules)

    def findings(self, earlier: Findings | None = None, only: Collection[str] | None = None) -> Findings:
        files = dict(self._result.files)
        news = (move.new.id for move in self._subject.moves)
        # The scan also knows a name written as words, and a path through a link of another name.
        for path in {*self._scanned.naming, *self._subject.ids, *news} - files.keys():
            if (only is None or path in only) and (data := read_or_none(self._tree, path)):
                files[path] = FileHits(text.decode(data), [])
        hits = {path: self._hits(path, found) for path, found in sorted(files.items())}
        every = [hit for found in hits.values() for hit in found]
        names = self._names
        names.also = (earlier and earlier.also) or self._uses.anywhere(
            self._subject, every, self._result.paths
        )
        self._paths.learn(every)
        words = (hit for hit in every if self._paths.read(hit) is None)
        names.is_everyday = (
            earlier.is_everyday if earlier else cache(lambda: names.is_an_everyday_word(words))
        )
        by_file = {path: list(self._in_file(found)) for path, found in hits.items() if found}
        return Findings(by_file, self._result.unreadable, self._result.paths, names.also, names.is_everyday)

    def _hits(self, path: str, found: FileHits) -> list[Hit]:
        file = SourceFile(
            path, found, self._scanned.pointer_rows.get(path, ""), self._stack, self._formats, self._rules
        )
        content = file.content

        def at(start: int, end: int) -> Hit:
            return Hit(file, start, end, self._scanned.at(path, start, end, content), self._subject.ids)

        hits = [at(*span) for span in found.spans]
        covered = {reference for hit in hits for reference in hit.ours}
        more = {
            (reference.start, reference.end)
            for reference in self._scanned.naming.get(path, ())
            if reference not in covered and content[reference.start : reference.end] == reference.name
        }
        for span in (
            self._titles.spans(content) if self._subject.olds and (file.is_main or "](" in content) else ()
        ):
            hit = at(*span)
            if self._names.is_title(hit) or (hit.marked and hit.after.lstrip("`*_").startswith("](")):
                more.add(span)
        for start, end in sorted(more):
            if not any(hit.start < end and start < hit.end for hit in hits):
                hits.append(at(start, end))
        return sorted(hits, key=lambda hit: hit.start)

    def _in_file(self, hits: list[Hit]) -> Iterator[Found]:
        content = hits[0].file.content
        readings = [self._read(hit) for hit in hits]
        for index, (hit, target) in enumerate(pairwise(hits)):
            # A link's text that is the name follows its address.
            address = readings[index + 1]
            is_label = "[" in hit.before and _LABEL_END.match(content, hit.end, target.start)
            if (
                is_label
                and address.action == "rewrite"
                and address.path
                and (hit.marked or readings[index].path)
            ):
                readings[index] = Reading("rewrite", _LINK_TEXT, address.assets, readings[index].path)
        keys = self._keys.of(content, [(hit.start, hit.end) for hit in hits])
        breaks = [found.start() for found in re.finditer("\n", content)]
        for hit, reading, key in zip(hits, readings, keys, strict=True):
            if not (
                self._is_a_name(hit) or hit.ours or reading.reason == _LINK_TEXT or self._names.is_title(hit)
            ):
                continue
            line = bisect_left(breaks, hit.start)
            found = self._found(hit, reading, key, line + 1, hit.start - (breaks[line - 1] if line else -1))
            if found.splices != () or self._is_a_name(hit):
                yield found

    def _is_a_name(self, hit: Hit) -> bool:
        """Whether the search found it, and not only the scan."""
        return hit.written.casefold() in map(str.casefold, self._subject.names)

    def _read(self, hit: Hit) -> Reading:
        if hit.address is not None:
            return _URL
        if not self._subject.olds:
            return read_text(hit, self._subject, self._finder)
        if self._scanned.is_rejected(hit.file.path, hit.start):
            return _REJECTED
        scanned = hit.ours[0] if hit.ours else None
        if scanned and scanned.origin == "path" and not self._is_a_name(hit):
            return Reading("rewrite" if hit.is_certain else "ask", PATH)
        reading = self._paths.read(hit) or self._names.read(hit)
        if reading.path and (listed := [one for one in (*hit.ours, *hit.others) if _is_listed(one)]):
            # Only the scan knows which of a marketplace's plugins an entry is counted from.
            if listed[0] not in hit.ours:
                return OTHER_PATH
            return Reading("rewrite", PATH, (listed[0].target or listed[0].former,), reading.path)
        if scanned and scanned.pointer and (scanned.origin != "path" or reading.action != "leave"):
            return self._as_pointer(hit, reading)
        if any(found.pointer and found.target for found in hit.others) and reading.action != "leave":
            return ANOTHER_ASSET
        if scanned and scanned.reason.startswith("confirmed by") and reading.action == "ask":
            return reading._replace(action="rewrite", reason="the team has confirmed this reference")
        return reading

    def _as_pointer(self, hit: Hit, reading: Reading) -> Reading:
        """A host looks these up to the letter, and the scan knows which folders it loads."""
        meant = tuple(found.target or found.former for found in hit.ours)
        if not hit.is_certain:
            return reading._replace(action="ask", reason=SEVERAL, assets=meant)
        reason = _REINSTALLED if hit.ours[0].form == "remote-lock" else PATH if reading.path else _SETTING
        return reading._replace(action="rewrite", reason=reason, assets=meant)

    def _in_its_file(self, hit: Hit, reading: Reading) -> tuple[Reading, bool]:
        """What the kind of file makes of a reading, and whether it is a mention that its form proves."""
        file = hit.file
        proven = reading.action == "rewrite"
        if file.tells_of_past(hit.start) and reading.reason != OWN_NAME:
            return reading._replace(action="leave", reason=_PAST.reason), proven
        if file.is_lock and not hit.ours:
            return _REMOTE, False
        if reading.action == "leave" or file.source or file.is_link or self._names.is_own(hit):
            return reading, False
        if not self._subject.olds:
            return reading._replace(action="leave", reason=_MENTION if proven else _MAYBE_MENTION), proven
        if proven and fits(file.path, self._rules.occurrences.ignore_files):
            return _IGNORE_FILE._replace(assets=reading.assets, path=reading.path), False
        if file.is_setting or (proven and reading.path and file.holds_paths):
            return reading, False
        return reading._replace(action="leave", reason=_MENTION if proven else _MAYBE_MENTION), proven

    def _found(self, hit: Hit, read: Reading, key: str, line: int, column: int) -> Found:
        file, subject = hit.file, self._subject
        reading, mention = self._in_its_file(hit, read)
        asset = self._edits.copy_meant(hit, reading)
        quote = text.valid(hit.before[-_QUOTE_REACH:] + hit.written + hit.after[:_QUOTE_REACH]).strip()
        reference = self._edits.reference(hit, reading, asset, (line, column), quote)
        splices = self._edits.splices(hit, reference)
        if subject.merges and splices and (reading.action != "leave" or mention):
            reading, splices = self._edits.in_merge(hit, reading, splices)
        if splices == ():
            reading, mention = Reading("leave", "it needs no edit"), False
        elif subject.olds and not subject.moves and reading.action == "rewrite":
            reading = Reading("ask", NO_SUCCESSOR)
        # A reference of the asset to itself counts for nothing.
        counted = [found for found in hit.ours if found.source != asset and not self._names.is_own(hit)]
        scanned = (
            "certain" if counted and counted[0].certainty == "dangling" else counted and counted[0].certainty
        )
        denies = bool(subject.moves) and file.denies_at(hit.start) and not self._names.is_own(hit)
        scalar = file.scalar_at(hit.start) if reading.reason == OWN_NAME else None
        return Found(
            file=file.path,
            line=line,
            column=column,
            start=hit.start,
            end=hit.end,
            written=hit.written,
            offset=len(hit.before[-_QUOTE_REACH:].lstrip()),
            quote=quote,
            action=reading.action,
            reason=reading.reason,
            form=(reading.action, reading.reason, beside(hit) if reading.action == "ask" else Beside()),
            key=key,
            asset=asset,
            source=reference.source,
            reference=reference,
            splices=splices,
            scanned=scanned if scanned and (subject.moves or scanned != "certain") else "",
            mention=mention,
            history=reading.reason == _PAST.reason,
            is_link=file.is_link,
            is_setting=file.is_setting or file.holds_paths or denies,
            is_lock=file.is_lock,
            is_name_key=scalar is not None and scalar.keys == ("name",),
        )
