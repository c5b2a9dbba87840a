"""Find the names and paths in the text of a settings file, a hook file, a lock file or a manifest."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from msgspec.structs import replace

from trimtab.rules.schema.stack import PointerFile, PointerKey, PointerRules, ScanRules
from trimtab.stack.front_matter import read_front_matter
from trimtab.stack.keyed_files import KeyedString, TooMuchError, json_strings, syntax_error
from trimtab.stack.model import Kind, Scalar
from trimtab.stack.pointers.commands import command_paths, path_in, word_paths
from trimtab.stack.pointers.targets import PointerContent, PointerTarget

_NAME = re.compile(r"/?(?:(?P<namespace>[\w./:-]+):)?(?P<name>\w(?:[\w. -]*\w)?)")
_PERMISSION = re.compile(r"\s*(\w+)\((.*)\)\s*", re.DOTALL)
_CALLED = re.compile(r"(?P<name>[^\s,]+?)(?P<prefix>:\*)?(?:\s[^,]*)?(?:,|$)")
_ALTERNATIVE = re.compile(r"(?:^|(?<=[|,]))\s*\^?(?:\((?:\?:)?)?\^?([\w:-]+)\$?\)?\$?\s*(?=[|,]|$)")
_EXACT_MATCHER = re.compile(r"[\w\s,|-]+|\^.*\$")
_IN_TEXT = re.compile(r"(?:\$\{\{[^}\n]*+\}\}\"?|\$\{[^}\n]*+\}\"?|\\ |[^\s\"'`=,;:!()\[\]{}<>|&\\])++")
_WITH_PATH = re.compile(r"^.*?(?:/|\.md).*", re.MULTILINE)
_CHARACTER = re.compile(
    r"\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\U\w{8}|\\.|.",  # as JSON, TOML and YAML write one
    re.DOTALL,
)
_SWITCHED_OFF = re.compile(r'"\s*:\s*false')
_LINE_END = re.compile(r"\r\n|\r|\n")


def content_of(text: str, path: str, row: PointerFile, rules: ScanRules) -> PointerContent:
    """A file that does not parse still gives its targets, which a rename must follow."""
    targets = targets_in(text, path, row, rules)
    if not row.keys or not text.strip("\ufeff \t\r\n"):
        return PointerContent(targets)
    return PointerContent(targets, *syntax_error(text, path, strict_json=row.strict_json))


def targets_in(text: str, path: str, row: PointerFile, rules: ScanRules) -> list[PointerTarget]:
    """What a file points at, in order of position."""
    if row.keys:
        found = list(_keyed_targets(text, _strings(text, path, rules), row, rules.pointers))
    else:
        found = list(_paths_in_text(text, "path", rules.pointers))
    starts = [0, *(end.end() for end in _LINE_END.finditer(text)), len(text) + 1]
    placed = []
    for target in sorted(found, key=lambda target: target.start)[: rules.limits.references]:
        line = bisect_right(starts, target.start)
        first, last, most = starts[line - 1], starts[line], rules.limits.quote
        cut = max(first, target.start - most // 2) if last - first > most else first
        placed.append(
            replace(
                target,
                line=line,
                column=target.start - first + 1,
                written=text[target.start : target.end],
                quote=text[cut : min(last, cut + most)].strip(),
            )
        )
    return placed


def _strings(text: str, path: str, rules: ScanRules) -> list[KeyedString]:
    if not path.endswith((".json", ".jsonc")):
        scalars = read_front_matter(text, path, rules.limits).scalars
        return [KeyedString(scalar, False, scalar.start) for scalar in scalars]
    try:
        return list(json_strings(text, rules.limits))
    except TooMuchError:
        return []


def _keyed_targets(
    text: str, strings: Sequence[KeyedString], row: PointerFile, rules: PointerRules
) -> Iterator[PointerTarget]:
    keys = [item for name in row.keys for item in rules.keys[name].items()]
    tables: dict[int, dict[str, list[Scalar]]] = {}
    entries: dict[tuple[str, ...], list[Scalar]] = {}
    for string in strings:
        if string.is_key:
            tables.setdefault(string.table, {}).setdefault(string.scalar.value, [])
        else:
            tables.setdefault(string.table, {}).setdefault(string.scalar.keys[-1], []).append(string.scalar)
            entries.setdefault(string.scalar.keys[:-1], []).append(string.scalar)
    for string in strings:
        scalar, dotted = string.scalar, ".".join(string.scalar.keys)
        fitting = (
            key for pattern, key in keys if key.in_keys == string.is_key and fnmatchcase(dotted, pattern)
        )
        key = next(fitting, None)
        if key is None or (string.is_key and _SWITCHED_OFF.match(text, scalar.end)):
            continue
        if key.holds == "lock":
            found = list(_locked(scalar, entries.get((*scalar.keys, scalar.value), []), key, text, rules))
        elif key.holds == "command":
            found = list(_command(scalar, tables[string.table], text, rules))
        else:
            found = [_placed(target, scalar, text) for target in _held(scalar.value, key, rules)]
        for target in found:
            form = "hook" if target.form == "hook-program" and not key.required else target.form
            # A person's own settings also name what they have installed in their home folder.
            required = target.required and key.required and not (row.personal and target.kinds)
            yield replace(target, key=dotted, form=form, required=required)


def _held(value: str, key: PointerKey, rules: PointerRules) -> Iterator[PointerTarget]:
    """The targets in one value, placed within it."""
    if key.holds == "name":
        yield from _named(value, 0, "setting", key.kinds)
    elif key.holds == "plugin":
        yield from _named(value.partition("@")[0], 0, "plugin", ("registry",))
    elif key.holds == "matcher":
        # Any other matcher is a regular expression, which a part of a name satisfies.
        exact = bool(_EXACT_MATCHER.fullmatch(value))
        for part in _ALTERNATIVE.finditer(value):
            yield from _named(part[1], part.start(1), "matcher", key.kinds, required=exact)
    elif key.holds == "permission":
        yield from _permitted(value, rules)
    elif key.holds == "text":
        yield from _paths_in_text(value, "setting", rules)
    elif path := path_in(value, 0, "hook-file" if key.holds == "hook-file" else "setting", rules):
        yield replace(path, root="file") if key.beside else path


def _named(
    text: str, at: int, form: str, kinds: tuple[Kind, ...], *, required: bool = True
) -> Iterator[PointerTarget]:
    if found := _NAME.fullmatch(text):
        start, end = found.span("name")
        yield PointerTarget(
            found["name"], at + start, at + end, form, required, kinds, found["namespace"] or ""
        )


def _permitted(value: str, rules: PointerRules) -> Iterator[PointerTarget]:
    call = _PERMISSION.fullmatch(value)
    if call and call[1] in rules.calls:
        for called in _CALLED.finditer(call[2]):
            # `kit:*` may as well be all of a plugin.
            at, required = call.start(2) + called.start(), not called["prefix"]
            yield from _named(called["name"], at, "permission", rules.calls[call[1]], required=required)
    elif call:
        yield from _paths_in_text(value, "permission", rules)


def _paths_in_text(text: str, form: str, rules: PointerRules) -> Iterator[PointerTarget]:
    """Whatever may be a path. One leading slash is the project's root, as in CODEOWNERS and permissions."""
    for line in _WITH_PATH.finditer(text):
        for word in _IN_TEXT.finditer(text, *line.span()):
            if "/" in word[0] or word[0].endswith(".md"):
                rest = word[0].removeprefix("**").removeprefix("/")
                if (path := path_in(rest, word.end() - len(rest), form, rules)) and path.value:
                    yield replace(path, required=False)


def _command(
    scalar: Scalar, beside: dict[str, list[Scalar]], text: str, rules: PointerRules
) -> Iterator[PointerTarget]:
    if "args" in beside:
        # No shell reads these, so each string is one word, spaces and all.
        parts = [scalar, *beside["args"]]
        found = [
            _placed(replace(path, start=path.start - part.start, end=path.end - part.start), part, text)
            for path in word_paths([(part.value, part.start) for part in parts], rules)
            for part in parts
            if part.start <= path.start <= part.end
        ]
    else:
        found = [_placed(path, scalar, text) for path in command_paths(scalar.value, rules)]
    written = next((folder.value for folder in beside.get("cwd", ())), "")
    folder = path_in(written, 0, "hook", rules)
    for path in found:
        if path.value and (path.root or not written):
            yield path
        elif path.value and folder:
            yield replace(path, value=posixpath.join(folder.value, path.value), root=folder.root)


def _locked(
    name: Scalar, fields: list[Scalar], key: PointerKey, text: str, rules: PointerRules
) -> Iterator[PointerTarget]:
    """An installed asset's name, and its source if that is here. A remote one's paths are not ours."""
    is_local = any(rules.local_source.get(field.keys[-1]) == field.value for field in fields)
    # Teams commit the lock and leave the installing to each person, so the asset may be absent.
    for target in _named(name.value, 0, "lock" if is_local else "remote-lock", key.kinds, required=False):
        yield _placed(target, name, text)
    for field in fields if is_local else ():
        if field.keys[-1] in rules.source_keys and (path := path_in(field.value, 0, "lock", rules)):
            yield _placed(path, field, text)


def _placed(target: PointerTarget, scalar: Scalar, text: str) -> PointerTarget:
    """From a span in a string's value to the one in the file, where a character may be an escape."""
    raw = text[scalar.start : scalar.end]
    if raw == scalar.value:
        return replace(target, start=scalar.start + target.start, end=scalar.start + target.end)
    starts = [*(character.start() for character in _CHARACTER.finditer(raw)), len(raw)]
    if len(starts) == len(scalar.value) + 1:
        start, end = starts[target.start], starts[target.end]
    else:
        # A string of several lines loses its indentation, but keeps its words in their order.
        word = scalar.value[target.start : target.end]
        places = [found.span() for found in re.finditer(re.escape(word), raw)]
        earlier = scalar.value.count(word, 0, target.start)
        start, end = places[earlier] if earlier < len(places) else (0, len(raw))
    return replace(target, start=scalar.start + start, end=scalar.start + end)
