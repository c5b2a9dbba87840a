"""One version of a text file, taken apart into keys and lines."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import msgspec

from trimtab.checks.changes.lines import TokenLine, code_lines, is_prose, prose_lines
from trimtab.checks.changes.values import Keys, key_form
from trimtab.rules import Rules
from trimtab.stack.front_matter import read_front_matter
from trimtab.stack.model import FrontMatter

_DATA_SUFFIXES = (".json", ".toml")
_STAMP = re.compile(r"^[ \t>*_-]*([A-Za-z][\w .-]{0,30}?)[*_]*:[*_ \t]*v?\d[\w.:/+-]*[*_ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class TextFile:
    """Keys that cannot be read are compared as lines, so that breaking or mending them shows."""

    path: str
    text: str
    front: FrontMatter
    body: str
    rules: Rules

    @classmethod
    def of_text(cls, path: str, text: str, rules: Rules) -> Self:
        text = re.sub("\r\n?", "\n", text.lstrip("\ufeff"))
        has_keys = path.endswith(_DATA_SUFFIXES) or is_prose(path, text)
        front = read_front_matter(text, path, rules.scan.limits) if has_keys else FrontMatter()
        return cls(path, text, front, text[front.body :], rules)

    @property
    def data(self) -> dict[str, Any]:
        return self.front.data

    @property
    def is_data(self) -> bool:
        """Whether its keys are all that there is to it."""
        return self.path.endswith(_DATA_SUFFIXES) and bool(self.data) and not self.front.problem

    @property
    def head(self) -> str:
        """The front matter as it is written."""
        return self.text[: len(self.text) - len(self.body)]

    @cached_property
    def lines(self) -> list[TokenLine]:
        return self.lines_of(self.body)

    def lines_of(self, body: str) -> list[TokenLine]:
        if self.path.endswith(_DATA_SUFFIXES) or not is_prose(self.path, self.text):
            return [] if self.is_data else code_lines(self.path, self.text)
        stamps = set(map(key_form, self.rules.check.version_keys))
        unstamped = _STAMP.sub(lambda match: "" if key_form(match[1]) in stamps else match[0], body)
        return prose_lines(unstamped, self.head.count("\n") + 1)

    def with_data(self, data: dict[str, Any]) -> Self:
        return replace(self, front=msgspec.structs.replace(self.front, data=data))

    def line_of(self, keys: Keys) -> int:
        """Where a key stands, or else the key that would hold it."""
        text, at = self.text if self.is_data else self.head, 0
        for key in keys:
            written = re.compile(rf"""(?<![\w-]){re.escape(key)}["']?[ \t]*[:=]""").search(text, at)
            at = written.start() if written else at
        return text.count("\n", 0, at) + 1
