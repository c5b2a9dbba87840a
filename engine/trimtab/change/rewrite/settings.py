"""Settings gain a rule for the successor at BRIDGE and lose the old one at REMOVE.

So a deny rule, a matcher or a code owner covers both names for as long as both exist.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from trimtab.change.edits import Splice, spliced
from trimtab.change.occurrences.model import Found
from trimtab.change.rewrite.draft import EditDraft
from trimtab.change.rewrite.list_entries import ListEntry, between_commas, whole_lines
from trimtab.rules import Rules

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"(\s*:\s*)?|//[^\n]*|/\*.*?\*/|[\[\]{}]', re.DOTALL)
_RULE = re.compile(r"\b\w+\([^()\n]*\)")
_KEY_LINE = re.compile(r"\n(?=[\w-]+:|---)")
_TABLE = re.compile(r"^\[\[[^\n]*(?:\r?\n(?![ \t]*(?:\[|#|\r?$))[^\r\n]*)*", re.MULTILINE)


class _Setting(NamedTuple):
    entry: ListEntry
    has_twin: bool
    """Whether the successor has such an entry beside it."""
    doubles: bool
    """Whether it can stand there twice, once for each name."""


def gain(draft: EditDraft, found: Iterable[Found], rules: Rules) -> None:
    for file, setting, splices in _settings(draft, found, rules):
        if setting and setting.doubles and not setting.has_twin:
            twin = _rewritten(draft.text(file), setting.entry.start, setting.entry.end, splices)
            draft.splice(file, [setting.entry.followed_by([twin])])


def lose(draft: EditDraft, found: Sequence[Found], rules: Rules, *, merges: bool) -> None:
    cuts, locks = defaultdict(list), {one.file for one in found if one.is_lock}
    for file, setting, splices in _settings(draft, found, rules):
        # An asset that takes over in a merge was not installed from the old one's source.
        if setting and (setting.has_twin or (merges and not setting.doubles and file in locks)):
            cuts[file].append(setting.entry.cut)
        else:
            draft.splice(file, splices)
    for file, spans in cuts.items():
        draft.splice(file, _joined(draft.text(file), spans))


def _settings(
    draft: EditDraft, found: Iterable[Found], rules: Rules
) -> Iterator[tuple[str, _Setting | None, list[Splice]]]:
    """Each entry with the splices in it. An occurrence that is in no entry comes alone."""
    ahead = list(found)
    while ahead:
        first = ahead[0]
        content = draft.text(first.file)
        same_file = [splice for one in ahead if one.file == first.file for splice in one.splices or ()]
        setting = _setting_at(content, first, same_file, rules)
        start, end = (setting.entry.start, setting.entry.end) if setting else (first.start, first.end)
        inside = [one for one in ahead if one.file == first.file and start <= one.start < end]
        ahead = [one for one in ahead if one not in inside]
        yield first.file, setting, [splice for one in inside for splice in one.splices or ()]


def _setting_at(content: str, found: Found, splices: list[Splice], rules: Rules) -> _Setting | None:
    if found.file.endswith((".json", ".jsonc")):
        return _in_json(content, found, splices, rules)
    if found.source:
        return _in_front_matter(content, found, splices)
    if found.file.endswith(".toml"):
        table = next((m for m in _TABLE.finditer(content) if m.start() <= found.start < m.end()), None)
        if table is None or not re.search(r"^enabled *= *false", table[0], re.MULTILINE):
            return None
        first, last = table.start(), len(content[: table.end()].rstrip("\r"))
    elif found.file.endswith("CODEOWNERS"):
        first = content.rfind("\n", 0, found.start) + 1
        last = first + len(content[first:].partition("\n")[0].rstrip("\r"))
    else:
        return None
    twin = re.escape(_rewritten(content, first, last, splices))
    has_twin = bool(re.search(rf"^{twin}\r?$", content, re.MULTILINE))
    return _Setting(whole_lines(content, first, last), has_twin, doubles=True)


def _in_front_matter(content: str, found: Found, splices: list[Splice]) -> _Setting | None:
    """A rule such as `Skill(NAME)` in an asset's denials, or one name of `Agent(ONE, OTHER)`."""
    rules = [m for m in _RULE.finditer(content) if m.start() <= found.start < m.end()]
    if not rules:
        return None
    start, end = rules[0].span()
    if "," in rules[0][0]:
        start, end = found.start - len(found.reference.namespace) - bool(found.reference.namespace), found.end
        twin = _rewritten(content, start, end, splices)
        return _Setting(between_commas(content, start, end), twin in re.split(r"[(), ]+", rules[0][0]), True)
    first = content.rfind("\n", 0, start) + 1
    line = content[first:].partition("\n")[0].rstrip("\r")
    own_list = _KEY_LINE.split(content[:start])[-1] + _KEY_LINE.split(content[start:])[0]
    has_twin = _rewritten(content, start, end, splices) in own_list
    if line.lstrip().startswith("- ") and len(_RULE.findall(line)) == 1:
        return _Setting(whole_lines(content, first, first + len(line)), has_twin, doubles=True)
    # Quotes right after the key hold the whole list.
    if content[start - 1] == content[end] in "\"'" and not content[: start - 1].rstrip().endswith(":"):
        start, end = start - 1, end + 1
    return _Setting(between_commas(content, start, end), has_twin, doubles=True)


def _in_json(content: str, found: Found, splices: list[Splice], rules: Rules) -> _Setting | None:
    """A string in a list, a key with its value, or one choice of a matcher."""
    opened: list[tuple[str, str, list[str]]] = []
    key, own = "", None
    for token in _TOKEN.finditer(content):
        if token[0] in "[{":
            opened.append((token[0], key, []))
        elif token[0] in "]}":
            opened[-1:] = []
        elif token[0][0] == '"' and opened:
            string = token[0].removesuffix(token[1] or "")
            if token[1] or opened[-1][0] == "[":
                opened[-1][2].append(string)
            if token.start() <= found.start < token.end():
                own = token, string, key, opened[-1]
            key = string.strip('"') if token[1] else key
    if own is None:
        return None
    token, string, key, (bracket, above, siblings) = own
    start, end = token.start(), token.start() + len(string)
    has_twin = _rewritten(content, start, end, splices) in siblings
    if token[1]:
        try:
            end = json.JSONDecoder().raw_decode(content, token.end())[1]
        except ValueError:
            return None
        return _Setting(between_commas(content, start, end), has_twin, not found.is_lock)
    if bracket == "[":
        return _Setting(between_commas(content, start, end), has_twin, above in rules.occurrences.rule_lists)
    return _in_matcher(content, found, start, end) if key == "matcher" else None


def _in_matcher(content: str, found: Found, first: int, last: int) -> _Setting:
    choices = [m.span() for m in re.compile(r'[^|()"]+').finditer(content, first, last)]
    start, end = next(span for span in choices if span[0] <= found.start < span[1])
    twin = _rewritten(content, start, end, found.splices or ())
    cut = (start, end + 1) if content[end] == "|" else (start - 1, end)
    return _Setting(ListEntry(start, end, "|", cut), twin in [content[a:b] for a, b in choices], doubles=True)


def _rewritten(content: str, start: int, end: int, splices: Iterable[Splice]) -> str:
    inside = [(a - start, b - start, new) for a, b, new in splices if start <= a and b <= end]
    return spliced(content[start:end], inside)


def _joined(content: str, cuts: list[tuple[int, int]]) -> list[Splice]:
    """Neighbouring cuts as one. Where they take a list's last entries, the comma before them goes too."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(cuts):
        if joined and start < joined[-1][1]:
            start = joined.pop()[0]
            head = content[:start].rstrip()
            start = len(head) - 1 if head.endswith(",") else start
        elif joined and start == joined[-1][1]:
            start = joined.pop()[0]
        joined.append((start, end))
    return [(start, end, "") for start, end in joined]
