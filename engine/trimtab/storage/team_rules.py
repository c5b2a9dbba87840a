"""The team's rules file, which people comment, so it is kept as text and edited in place."""

from typing import Any

import msgspec

from trimtab.rules.ladders import BOUNDS
from trimtab.storage.kinds import Kind
from trimtab.toml_files import decode_text


class RulesText(msgspec.Struct, frozen=True):
    text: str


class _TextKind(Kind[RulesText]):
    def encode(self, record: RulesText) -> bytes:
        return record.text.encode()

    def decode(self, data: bytes, file: str) -> RulesText:
        return RulesText(decode_text(data, file))


TEAM_RULES = _TextKind("", RulesText)
NAME = "rules"

EMPTY = RulesText(
    "# This team's rules: only what differs from the defaults. `trimtab rules` lists them all.\n"
)


def with_rule(current: RulesText | None, keys: tuple[str, ...], value: Any) -> RulesText:
    """The text with one key set, or removed if the value is None. Comments and layout stay."""
    import tomlkit

    text = (current or EMPTY).text
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    tables: list[Any] = [document]
    for depth, key in enumerate(keys[:-1], 2):
        if key not in tables[-1]:
            if value is None:
                return RulesText(text)
            inline = isinstance(tables[-1], tomlkit.items.InlineTable)
            tables[-1][key] = tomlkit.inline_table() if inline else tomlkit.table(depth < len(keys))
        tables.append(tables[-1][key])
    if value is None:
        tables[-1].pop(keys[-1], None)
    else:
        for bound in BOUNDS if keys[-1] in BOUNDS else ():
            if bound != keys[-1]:
                tables[-1].pop(bound, None)
        tables[-1][keys[-1]] = value
    edited = tomlkit.dumps(document)
    return RulesText(edited.replace("\n", "\r\n") if "\r\n" in text else edited)
