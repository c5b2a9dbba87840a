"""Find the paths and links in a text."""

import re
from collections.abc import Callable, Iterator

from trimtab.stack.matches.letters import LATIN
from trimtab.stack.matches.markup import Markup
from trimtab.stack.matches.match import LONGEST, OTHER_FILE, Match
from trimtab.stack.matches.wordlists import Wordlists, any_of

# Scripts without spaces between words are left out, or a sentence would run into its path.
_CHARACTER = r"[$%+\-./0-9A-Z\\_a-z~\xc0-\u1fff]"
_AHEAD = re.compile(rf"(?:{_CHARACTER}|(?<=[/-])(?:\*+|\{{[\w-]+\}}|<[\w-]+>))*+")
_BACK = re.compile(
    rf"(?:{_CHARACTER}|\}}+[\w .:-]{{1,40}}\{{+"
    r"|(?<=[/-])(?:>[\w -]{1,40}<|\][\w -]{1,40}\[)|(?<=[/.-])\*++(?=[/-]))*+"
)
_LINK = re.compile(r"\]\([ \t]*(?:<([^<>\n#]+)[^<>\n]*>|([^\s()#?<>]+)[^\s()]*)(?:[ \t]+[\"'][^\n)]*)?\)")
_DEFINITION = re.compile(r"\]:[ \t]+(\.{0,2}/?[\w./-]+\.\w+)(?:#\S*)?[ \t]*\r?$", re.MULTILINE)
_IMPORT = re.compile(
    rf"@(?<![{LATIN}`]@)\{{?((?:\.{{1,2}}/|[\w.-]+/)*[\w.-]*\w\.[A-Za-z]{{2,5}})(?![{LATIN}/@-])"
)
_FILE = re.compile(r"/(?<=\w/)[\w-]++\.[a-z]{1,4}+(?![\w/-])", re.ASCII)
_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:|//|www\.")
_ABOVE_A_FENCE = re.compile(r"[*`:：]*+[ \t\r]*+\n\s*+(?:```|~~~)")
# Most texts lack the sign, and looking for one character is quicker than any pattern.
_LINKS = ("]", _LINK, "link"), ("]", _DEFINITION, "link"), ("@", _IMPORT, "import")
_LEAD = 30


class PathFinder:
    def __init__(self, words: Wordlists) -> None:
        self._words = words
        patterns = [path for row in words.rules.formats.values() for path in row.paths]
        # Of JSON, only the manifests can be assets, and programs are full of other JSON files.
        endings = {p.rpartition("/")[2] if p.endswith(".json") else p.rpartition(".")[2] for p in patterns}
        self._manifests = tuple(ending for ending in endings if "." in ending)
        folders = "|".join(f"(?<={re.escape(name)}/)" for name in ("skills", *words.rules.script_folders))
        self._in_folder = re.compile(rf"/(?=[a-z])(?:{folders})")
        self._ending = re.compile(rf"\.(?:{any_of(e.rpartition('.')[2] for e in endings)})(?![{LATIN}-])")

    def find(self, markup: Markup, names: list[tuple[int, int]]) -> Iterator[Match]:
        """Links and imports, and every other path that ends like an asset or holds one of the names."""
        text = markup.text
        taken: set[int] = set()
        for match in self._links(markup) if markup.prose else ():
            taken.update(range(match.start, match.end))
            yield match
        anchors = [
            ending.start()
            for ending in self._ending.finditer(text)
            if ending[0] != ".json" or text.endswith(self._manifests, 0, ending.end())
        ]
        anchors += [at.end() for at in self._in_folder.finditer(text)] if markup.prose else []
        anchors += [
            start
            for start, end in names
            if (text[end : end + 1] == "/" and text[end + 1 : end + 2] != "@")
            or text[start - 1 : start] == "/"
        ]
        reached = 0
        for anchor in sorted(anchors):
            if anchor >= reached and anchor not in taken:
                start, reached = _extent(text, anchor)
                if path := self._path(markup, start, reached):
                    yield path

    def others(self, markup: Markup, is_taken: Callable[[int], object]) -> Iterator[Match]:
        """The paths to any other file. They lead to no asset, but their letter case can be wrong."""
        for anchor in (found.start() for found in _FILE.finditer(markup.text)):
            if not is_taken(anchor) and anchor not in markup.code:
                path = self._path(markup, *_extent(markup.text, anchor))
                if path and path.form == "path" and path.must_exist:
                    path.form = OTHER_FILE
                    yield path

    def _links(self, markup: Markup) -> Iterator[Match]:
        text = markup.text
        for sign, pattern, form in _LINKS:
            for match in pattern.finditer(text) if sign in text else ():
                group = match.lastindex or 1
                start, end = match.span(group)
                if _SCHEME.match(match[group]) or end - start > LONGEST:
                    continue
                if form == "import" and "/" not in match[group] and not self._ending.search(match[group]):
                    continue  # a handle or a decorator, such as @jo.smith
                name_match = Match(start, end, match[group], form, is_path=True, in_code=start in markup.code)
                if not name_match.in_code and not markup.in_backticks(start):
                    name_match.cue, name_match.exact, name_match.must_exist = "call", True, True
                yield name_match

    def _path(self, markup: Markup, start: int, end: int) -> Match | None:
        text = markup.text
        path, lead = text[start:end], text[max(0, start - _LEAD) : start]
        if path.startswith(("//", "www.")) or (
            lead[-1:] in ("=", "?", "#") and "://" in _word_before(text, start)
        ):
            return Match(start, end, path, "url", is_path=True)
        if path.startswith("/") and path.count("/") == 1 and "." not in path:
            return None  # a slash command
        match = Match(start, end, path, "path", is_path=True, in_code=start in markup.code)
        if lead.endswith(("#file:", "@", "@{")):
            match.form = "import"
            if match.in_code or (lead.endswith("@") and markup.in_backticks(start)):
                return match
            match.cue, match.exact = "call", True
        else:
            match.form = "path" if "/" in path or "\\" in path else "file"
            earlier, previous = ["", "", *lead.rstrip("`*\"' ").lower().split()][-2:]
            match.cue = "verb" if self._words.verb(earlier, previous) else ""
        in_heading = text[markup.line_start(start)] == "#" and not match.exact
        match.must_exist = not (match.in_code or in_heading or _is_caption(markup, match))
        return match


def _is_caption(markup: Markup, path: Match) -> bool:
    """Whether it stands alone above a fenced block, which shows what such a file would hold."""
    if path.exact or not _ABOVE_A_FENCE.match(markup.text, path.end):
        return False
    return not markup.text[markup.line_start(path.start) : path.start].strip("*` ")


def _word_before(text: str, position: int) -> str:
    return text[max(0, position - LONGEST) : position].rpartition(" ")[2]


def _extent(text: str, anchor: int) -> tuple[int, int]:
    """The whole of the path around a position."""
    back = _BACK.match(text[max(0, anchor - LONGEST) : anchor + 1][::-1], 1)
    ahead = _AHEAD.match(text, anchor, anchor + LONGEST)
    assert back and ahead  # both match the empty string
    start, end = anchor - (back.end() - 1), ahead.end()
    path = text[start:end]
    if (escape := path.rfind("\\n", 0, anchor - start)) >= 0 and "/" in path:
        start += escape + 2
    return start, max(anchor + 1, start + len(text[start:end].rstrip("._\\")))
