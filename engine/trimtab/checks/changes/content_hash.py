"""A hash of an asset's files that only a cosmetic change keeps, so that an approval is of what was read."""

from collections.abc import Iterator
from typing import Any

from trimtab.change.edits import fingerprint
from trimtab.checks.changes.lines import prose_lines
from trimtab.checks.changes.magnitude import is_aside
from trimtab.checks.changes.text_file import TextFile
from trimtab.checks.changes.typos import TypoChecker
from trimtab.checks.changes.values import among, items_of, switch_form
from trimtab.checks.changes.versions import Version, is_large_file_pointer, large_file_id
from trimtab.rules import Rules
from trimtab.stack.formats import Formats
from trimtab.stack.model import Asset
from trimtab.stack.text import is_binary


def content_hash(asset: Asset | None, side: Version, rules: Rules) -> str:
    """The hash, and after it each word that may be a typo as `POSITION:WORD`. None is an asset that is gone.

    The approved text may never be committed, so those words are the only way to know a typo fix later.
    """
    tokens, checker = list(_tokens(asset, side, rules)), _checker(side, rules)
    typos = [f"{at}:{token}" for at, token in enumerate(tokens) if checker.may_be_typo(token, side.words)]
    return " ".join([_hashed(tokens), *typos])


def has_content(stored: str, asset: Asset | None, side: Version, rules: Rules) -> bool:
    """Whether an asset differs no more than cosmetically from when `stored` was its `content_hash`."""
    expected, *typos = stored.split(" ")
    tokens, checker, fixes = list(_tokens(asset, side, rules)), _checker(side, rules), 0
    for position, _, typo in (entry.partition(":") for entry in typos):
        now = tokens[int(position)] if position.isdecimal() and int(position) < len(tokens) else typo
        if checker.could_fix(typo, now) and side.words[now.lower()] > 1:
            tokens[int(position)] = typo
            fixes += 1
    return fixes <= checker.most and _hashed(tokens) == expected


def word_count(asset: Asset | None, side: Version, rules: Rules) -> int:
    """How much its files say, below their front matter."""
    return sum(1 for _ in _tokens(asset, side, rules, with_keys=False))


def _hashed(tokens: list[str]) -> str:
    return fingerprint("\0".join(tokens).encode(errors="replace"))


def _checker(side: Version, rules: Rules) -> TypoChecker:
    names = {name.lower() for asset in side.stack.assets for name in asset.names}
    return TypoChecker(rules.check.typos, names, side.texts)


def _tokens(asset: Asset | None, side: Version, rules: Rules, *, with_keys: bool = True) -> Iterator[str]:
    if asset is None:
        return
    formats = Formats(rules.scan)
    for file in sorted(file for file in asset.files if not is_aside(asset, file, side, formats, rules)):
        yield f"/{file}"
        data = side.read(file)
        if is_large_file_pointer(data) or is_binary(data) or len(data) > rules.scan.limits.file_bytes:
            yield large_file_id(data)
            continue
        text = TextFile.of_text(file, side.text(file), rules)
        if with_keys or text.is_data:
            yield from text.head.split() if text.front.problem else _of_value(text.data, "", rules)
        yield from (token for line in text.lines for token in line.tokens)


def _of_value(value: Any, key: str, rules: Rules) -> Iterator[str]:
    if isinstance(value, dict):
        for name in sorted(name for name in value if not among(name, rules.check.version_keys)):
            yield from (f"{{{name}", *_of_value(value[name], name, rules), "}")
    elif among(key, rules.check.unordered_keys):
        yield from (f"[{item}]" for item in sorted(set(items_of(value))))
    elif isinstance(value, list):
        for item in value:
            yield from ("[", *_of_value(item, key, rules), "]")
    elif switch_form(value) in ("true", "false"):
        yield f"={switch_form(value)}"
    else:
        yield from (token for line in prose_lines(str(value)) for token in line.tokens)
