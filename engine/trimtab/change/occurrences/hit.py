"""One hit, with the signs and words around it and what the scan made of that place."""

import re
from collections.abc import Container, Sequence
from functools import cached_property

from trimtab.change.occurrences.files import SourceFile
from trimtab.stack.model import Reference

_REACH = 240
# Both are matched outward from the name, so the first on the reversed text.
_LEAD = re.compile(
    r"(?:::?(?P<namespace>[A-Za-z0-9][\w-]*(?::[A-Za-z0-9][\w-]*)*))?(?P<sigil>-tnega@|[/@$#])?"
    r"(?P<marks>(?:[`*_\"'“‘\[]\\?)*)(?P<gap>[\s:=]*)[`*\"']*(?P<previous>[\w-]*)[ \t`*]*(?P<earlier>[\w-]*)"
)
_TAIL = re.compile(
    r"(?P<marks>(?:\\?[`*_\"'”’]|\](?:\([^()]*\))?)*)"
    r"(?:[ \t]+\(?[*_]*(?P<following>[\w-]+)[ *]*(?P<later>\w*))?"
)
_ADDRESS = re.compile(r"(?:[a-z][a-z0-9+.-]*://|\bwww\.|\bgit@|\b[\w-]+\.(?:com|org|io|dev|net|ai|sh)/)\S*\Z")
_NOT_LATIN = re.compile(r"[^\W\d\x00-\u02ff\u1e00-\u1eff]{2}")
_ADDRESS_END = re.compile(r"[\s\"'`<>()\[\]|]")


class Hit:
    def __init__(
        self, file: SourceFile, start: int, end: int, scanned: Sequence[Reference], ids: Container[str]
    ) -> None:
        content = file.content
        self.file, self.start, self.end, self.written = file, start, end, content[start:end]
        self.before = content[max(0, start - _REACH) : start].rpartition("\n")[2]
        self.after = content[end : end + _REACH].partition("\n")[0].rstrip("\r")
        ours = [found for found in scanned if found.target in ids or found.former in ids]
        self.ours = sorted(ours, key=lambda found: found.certainty == "possible")
        """What the scan takes for a reference to the subject here, the surest first."""
        self.others = [found for found in scanned if found not in ours]
        lead, tail = _LEAD.match(self.before[::-1]), _TAIL.match(self.after)
        assert lead and tail
        self.namespace, self.sigil = (lead["namespace"] or "")[::-1], (lead["sigil"] or "")[::-1]
        self.opening, self.gap = lead["marks"][::-1], lead["gap"][::-1]
        self.previous, self.earlier = lead["previous"][::-1].lower(), lead["earlier"][::-1].lower()
        self.head = self.before[: len(self.before) - lead.start("marks")]
        """The line up to its sigil or namespace."""
        self.following, self.later = tail["following"] or "", tail["later"] or ""
        self.marked = bool(self.opening and tail["marks"])
        """Whether backticks, emphasis, quotes or a link's brackets hold just the name."""

    @property
    def line(self) -> str:
        return self.before + self.written + self.after

    @property
    def follows_flag(self) -> bool:
        return self.previous.startswith("-") and bool(self.previous.strip("-"))

    @property
    def is_certain(self) -> bool:
        """Whether the scan is sure that it means the subject."""
        return bool(self.ours) and self.ours[0].certainty != "possible"

    @property
    def is_in_other_script(self) -> bool:
        """Whether it is in Latin letters, and its line has words that are not."""
        return self.written.isascii() and bool(_NOT_LATIN.search(self.line))

    @cached_property
    def in_code(self) -> bool:
        return self.start in self.file.markup.code

    @property
    def in_backticks(self) -> bool:
        return self.before.count("`") % 2 == 1

    @cached_property
    def address(self) -> str | None:
        """If it is a part of a URL: what that has before it."""
        found = _ADDRESS.search(_ADDRESS_END.split(self.before)[-1])
        return found[0] if found else None
