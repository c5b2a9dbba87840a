"""Everything in one file that may refer to an asset."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.invocations import Invocations, qualified
from trimtab.stack.keys import KeyReader
from trimtab.stack.markup import Markup, Spans
from trimtab.stack.model import FrontMatter
from trimtab.stack.prose import ProseReader
from trimtab.stack.sighting import Sighting, Sightings, is_plain
from trimtab.stack.wordlists import Wordlists
from trimtab.stack.written_paths import PathFinder

NOTICE = re.compile(r"trimtab:successor[ \t]+([^\r\n]*?)[ \t]*(?:-->|\r?$)", re.MULTILINE)
_ROW = re.compile(r"\n[ \t]*\|?[ \t]*[`*\[]*/?([a-z0-9][\w:-]*)[`*\]]*[ \t]*\|")
_ENTRY = re.compile(r"<name>\s*([\w:-]+)\s*</name>")


class Sighter:
    def __init__(self, rules: ScanRules) -> None:
        self._limits = rules.limits
        self._words = Wordlists(rules)
        self._invocations = Invocations(self._words)
        self._keys = KeyReader(self._words, self._invocations)
        self._paths = PathFinder(self._words)

    def sight(self, text: str, spans: list[tuple[int, int]], front: FrontMatter, role: str) -> Sightings:
        """`spans` are the known names in the text. The role is prose, program, manifest or instructions."""
        names = frozenset(text[start:end].lower() for start, end in spans)
        found, values = self._keys.read(text, front, names, manifest=role == "manifest")
        if role != "manifest":
            bounds = [bound for value in values for bound in (value.start, value.end)]
            readable = Spans([*bounds, front.body])
            markup = Markup(text, prose=role != "program")
            spans = [span for span in spans if span[0] in readable] if front.body else spans
            for sighting in self._in_text(markup, spans, names, role):
                if sighting.start >= front.body:
                    found.append(sighting)
                elif sighting.start in readable:
                    sighting.key = ".".join(values[bisect_right(bounds, sighting.start) // 2].keys)
                    found.append(sighting)
        found.sort(key=lambda sighting: sighting.start)
        kept = found[: self._limits.references]
        self._add_lines(text, kept)
        return Sightings(kept, tuple(NOTICE.findall(text)), len(kept) < len(found))

    def _in_text(
        self, markup: Markup, spans: list[tuple[int, int]], names: frozenset[str], role: str
    ) -> Iterator[Sighting]:
        prose = ProseReader(markup, self._words)
        paths = sorted(self._paths.find(markup, spans), key=lambda path: path.start)
        starts = [path.start for path in paths]

        def path_around(position: int) -> Sighting | None:
            index = bisect_right(starts, position)
            return paths[index - 1] if index and position < paths[index - 1].end else None

        free = [
            span for span in spans if not (path := path_around(span[0])) or _lists_names(path, span, names)
        ]
        by_end = {sighting.end: sighting for sighting in prose.names(free)}
        for sighting in by_end.values():
            path = path_around(sighting.start)
            if path and not sighting.cue and not set(path.name.lower().split("/")) <= names:
                sighting.doubt = "it is a part of a path"
        others = [
            *self._invocations.find(markup, prose),
            *(self._catalogue(markup) if role == "instructions" else ()),
        ]
        for sighting in others:
            known = by_end.get(sighting.end)
            if known and known.start <= sighting.start and (known.cue == "call" or sighting.cue != "call"):
                if sighting.form not in ("call", *self._words.rules.cues.arguments):
                    known.must_exist |= sighting.must_exist
                    known.in_catalogue |= sighting.in_catalogue
                    continue
            if not path_around(sighting.start):
                by_end[sighting.end] = sighting
        yield from by_end.values()
        for path in paths:
            if path.form != "url":
                if path.must_exist:
                    bare = Sighting(path.start, path.end, path.name.rpartition("}/")[2], path.form)
                    hedged = path.form != "link" and not self._invocations.is_meant(markup, bare)
                    path.must_exist = not hedged and not self._words.is_placeholder(bare.name)
                yield path

    def _catalogue(self, markup: Markup) -> Iterator[Sighting]:
        """The entries of an instructions file's `<skills>` block, and of its tables of assets."""
        text, (rows, titles) = markup.text, markup.tables
        entries = [(each, ()) for each in _ENTRY.finditer(text) if each.start() in markup.catalogue]
        for index, (title, *_) in enumerate(titles):
            start, end = rows.bounds[2 * index : 2 * index + 2]
            if (kinds := self._words.kinds_in(title)) and start not in markup.code:
                entries += [(row, kinds) for row in _ROW.finditer(text, start, end)]
        for entry, kinds in entries:
            sighting = qualified(entry[1], entry.start(1), "catalogue")
            sighting.cue, sighting.evidence, sighting.kinds = "section", "a catalogue lists it", kinds
            sighting.in_catalogue, sighting.must_exist = True, not self._words.is_placeholder(sighting.name)
            yield sighting

    def _add_lines(self, text: str, sightings: list[Sighting]) -> None:
        most = self._limits.quote
        line, line_start, position = 1, 1 if text.startswith("\ufeff") else 0, 0
        for sighting in sightings:
            start = sighting.start
            if breaks := text.count("\n", position, start):
                line, line_start = line + breaks, text.rfind("\n", position, start) + 1
            position = start
            first = max(line_start, sighting.end - most // 2 if start - line_start > most // 2 else 0)
            first = min(first, start)
            last = text.find("\n", start, first + most)
            cut = last < 0 and first + most < len(text)
            quote = text[first : first + most if last < 0 else last].strip()
            sighting.line, sighting.column = line, start - line_start + 1
            sighting.quote = f"{'…' * (first > line_start)}{quote}{'…' * cut}"


def _lists_names(path: Sighting, span: tuple[int, int], names: frozenset[str]) -> bool:
    """Whether a name in something like a path may stand for itself: `one-skill/other-skill`, `group/name`."""
    if path.form != "path" or "." in path.name or path.name.startswith(("/", "~", "$")):
        return False
    name = path.name[span[0] - path.start : span[1] - path.start]
    return not is_plain(name) and (span[1] == path.end or set(path.name.lower().split("/")) <= names)
