"""Everything in one file that may refer to an asset."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from itertools import chain, pairwise
from operator import attrgetter

from trimtab.rules.schema.stack import Kind, ScanRules
from trimtab.stack.matches.invocations import Invocations
from trimtab.stack.matches.keys import KeyReader
from trimtab.stack.matches.markup import Markup, Spans, first_arguments
from trimtab.stack.matches.match import WORD, FileMatches, Language, Match, Role, is_plain, qualified
from trimtab.stack.matches.prose import ProseReader
from trimtab.stack.matches.traits import TraitReader
from trimtab.stack.matches.wordlists import Wordlists
from trimtab.stack.matches.written_paths import PathFinder
from trimtab.stack.model import FrontMatter, Scalar

_NOTICE = re.compile(r"trimtab:successor[ \t]++([^\r\n>]*+)")
_COMMENT = re.compile(r"\n[ \t]*+(#[^\n]*+)")
_ROW = re.compile(r"\n[ \t]*\|?[ \t]*[`*\[]*/?([a-z0-9][\w:-]*)[`*\]]*[ \t]*\|", re.ASCII)
_ENTRY = re.compile(r"<name>\s*([\w:-]+)\s*</name>")


class MatchFinder:
    def __init__(self, rules: ScanRules) -> None:
        self._limits, self._bodies, self._tools = rules.limits, rules.keys.bodies, rules.keys.tools
        self._words = Wordlists(rules)
        self._invocations = Invocations(self._words)
        self._keys = KeyReader(self._words, self._invocations)
        self._paths = PathFinder(self._words)

    def search(self, text: str, spans: list[tuple[int, int]], front: FrontMatter, role: Role) -> FileMatches:
        """`spans` are the known names in the text."""
        most, cut_short = self._limits.references, False
        counts: dict[str, int] = {}
        if role == "manifest":
            found = self._keys.in_manifest(text, front)
        else:
            written = [text[start:end] for start, end in spans]
            names = frozenset(map(str.lower, set(written)))
            found, values = self._keys.in_front_matter(text, front, names)
            values = _with_comments(text, front, values) if text.find("#", 0, front.body) > 0 else values
            bounds = [bound for value in values for bound in (value.start, value.end)]
            readable = Spans([*bounds, front.body])
            spans = [span for span in spans if span[0] >= front.body or span[0] in readable]
            language = None if role == "program" else self._words.language_of(text)
            commands = first_arguments(text) if language else {}
            spans = self._without_ordinary(text, spans, language, commands)
            cut_short = len(spans) > most
            read = text[: spans[most][0]] if cut_short else text
            markup = Markup(read, prose=role != "program", language=language)
            traits = TraitReader(markup, self._words, commands)
            counts = traits.counts
            for word in filter(str.isalnum, written):
                key = WORD + word.lower()
                counts[key] = counts.get(key, 0) + 1
            arguments = self._keys.arguments(front)
            for match in self._in_text(markup, spans[:most], names, role):
                if match.form == "dollar" and match.name in arguments:
                    continue
                if language and not match.is_path and not match.exact:
                    traits.describe(match)
                if match.start >= front.body:
                    match.must_exist = match.must_exist and match.start not in markup.history
                    found.append(match)
                elif match.start in readable:
                    match.key = ".".join(values[bisect_right(bounds, match.start) // 2].keys)
                    match.must_exist &= match.key in self._bodies
                    if match.is_path or match.key.partition(".")[0] not in self._tools:
                        found.append(match)
        # A path goes before a name inside it, which counts only if the path leads nowhere.
        found.sort(key=attrgetter("is_path"), reverse=True)
        found.sort(key=attrgetter("start"))
        kept = found[:most]
        self._add_lines(text, kept)
        successors = tuple(notice.removesuffix("--").rstrip() for notice in _NOTICE.findall(text))
        return FileMatches(kept, successors, cut_short or len(found) > most, text.count("\n"), counts)

    def _without_ordinary(
        self, text: str, spans: list[tuple[int, int]], language: Language | None, arguments: Container[int]
    ) -> list[tuple[int, int]]:
        words = self._words
        if language is None:
            return [(start, end) for start, end in spans if not words.is_loose(text, start, end)]
        kept = [s for s in spans if s[0] in arguments or not words.is_ordinary(text, *s, language)]
        return kept if len(kept) == len(spans) else sorted({*kept, *_around_slashes(text, spans)})

    def _in_text(
        self, markup: Markup, spans: list[tuple[int, int]], names: frozenset[str], role: Role
    ) -> Iterator[Match]:
        prose = ProseReader(markup, self._words)
        paths = sorted(self._paths.find(markup, spans), key=lambda path: path.start)
        starts = [path.start for path in paths]

        def path_around(position: int) -> Match | None:
            index = bisect_right(starts, position)
            return paths[index - 1] if index and position < paths[index - 1].end else None

        if paths:
            spans = [s for s in spans if not (path := path_around(s[0])) or _may_be_a_name(path, s, names)]
        by_end = {match.end: match for match in prose.names(spans)}
        for match in by_end.values() if paths else ():
            path = path_around(match.start)
            if path and not match.cue and not _is_all_names(path, names):
                if path.cue:
                    match.cue, match.evidence, match.doubt = (
                        "verb",
                        "it ends a path that is invoked",
                        "",
                    )
                else:
                    match.doubt = "it is a part of a path"
        entries = self._catalogue(markup) if role == "instructions" else ()
        for match in (*self._invocations.find(markup, prose, by_end), *entries):
            known = by_end.get(match.end)
            if known and known.start <= match.start and not match.exact:
                known.must_exist |= match.must_exist
                known.in_catalogue |= match.in_catalogue
            elif not path_around(match.start):
                by_end[match.end] = match
        yield from by_end.values()
        if markup.prose:
            yield from self._paths.others(markup, path_around)
        for path in paths:
            if role == "instructions" and not path.in_code:
                listed = self._words.kinds_in(markup.column(path.start) or "")
                path.in_catalogue = bool(listed) or path.start in markup.catalogue
            if path.form != "url":
                yield path

    def _catalogue(self, markup: Markup) -> Iterator[Match]:
        """The entries of an instructions file's `<skills>` block, and of its tables of assets."""
        text, rows = markup.text, markup.tables[0]
        entries: list[tuple[re.Match[str], tuple[Kind, ...]]]
        entries = [(match, ()) for match in _ENTRY.finditer(text) if match.start() in markup.catalogue]
        for start, end in zip(rows.bounds[::2], rows.bounds[1::2], strict=True):
            title = markup.column(start + 1) or ""
            if (kinds := self._words.kinds_in(title)) and start not in markup.code:
                entries += [(row, kinds) for row in _ROW.finditer(text, start, end)]
        for entry, kinds in entries:
            match = qualified(entry[1], entry.start(1), "catalogue")
            match.cue, match.evidence, match.kinds = "section", "a catalogue lists it", kinds
            match.in_catalogue, match.must_exist = True, True
            yield match

    def _add_lines(self, text: str, matches: list[Match]) -> None:
        most = self._limits.quote
        line, line_start, position = 1, int(text.startswith("\ufeff")), 0
        for match in matches:
            start = match.start
            if breaks := text.count("\n", position, start):
                line, line_start = line + breaks, text.rfind("\n", position, start) + 1
            position = start
            match.line, match.column = line, start - line_start + 1
            line_end = text.find("\n", start, line_start + most)
            if line_end < 0:
                first = max(line_start, start - most // 2)
                quote, ended, _ = text[first : first + most].partition("\n")
                cut = not ended and first + most < len(text)
                match.quote = f"{'…' if first > line_start else ''}{quote.strip()}{'…' * cut}"
            else:
                match.quote = text[line_start:line_end].strip()


def _with_comments(text: str, front: FrontMatter, values: list[Scalar]) -> list[Scalar]:
    """The values and the comment lines of front matter, in order."""
    comments = [
        Scalar(("",), "", *line.span(1))
        for line in _COMMENT.finditer(text, 0, front.body)
        if not any(scalar.start <= line.start(1) < scalar.end for scalar in front.scalars)
    ]
    return sorted((*values, *comments), key=attrgetter("start")) if comments else values


def _around_slashes(text: str, spans: list[tuple[int, int]]) -> set[tuple[int, int]]:
    """The names in `planner/tester`, which are a series rather than a path."""
    pairs = ((one, other) for one, other in pairwise(spans) if text[one[1] : other[0]] in ("/", "/@"))
    return set(chain.from_iterable(pairs))


def _is_all_names(path: Match, names: frozenset[str]) -> bool:
    return names.issuperset(path.name.lower().split("/"))


def _may_be_a_name(path: Match, span: tuple[int, int], names: frozenset[str]) -> bool:
    """Whether a name in something like a path may stand for itself: `one-skill/other-skill`, `group/name`."""
    if path.form != "path" or "." in path.name or path.name.startswith(("/", "~", "$")):
        return False
    name = path.name[span[0] - path.start : span[1] - path.start]
    return _is_all_names(path, names) or (not is_plain(name) and span[1] == path.end)
