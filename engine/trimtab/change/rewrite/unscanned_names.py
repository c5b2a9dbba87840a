"""VERIFY's own search for the old name, where the scan saw no reference: a comment, a title, an odd path."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from trimtab.stack import text
from trimtab.stack.model import Asset, Reference, Stack
from trimtab.stack.trees import Tree, read_or_none

_TITLE = re.compile(r"^\ufeff?# +[`/]*(.+?)`*[ \t]*\r?$", re.MULTILINE)
_JOINT = re.compile(r"[-_ ]+")
_QUOTE_REACH = 80


def title_of(content: str, asset: Asset, old: Asset) -> Reference | None:
    """An asset's first heading, if it is the old name: certainly as it is spelled, possibly as words."""
    found = _TITLE.search(content[asset.front_matter.body :])
    if found is None or _as_words(found[1]) not in map(_as_words, old.names):
        return None
    start, end = (asset.front_matter.body + at for at in found.span(1))
    return _reference(content, start, end, asset.id, asset.id, old, certain=found[1] in old.names)


def unscanned_names(stack: Stack, tree: Tree, old: Asset, heir: Asset | None) -> Iterator[Reference]:
    """Possible references that the scan passed over. `heir` is the asset that keeps the old one's text."""
    pattern, covered = _pattern(old), _covered(stack)
    wanted = [text.encode(name) for name in old.names]
    for file in sorted(_files(stack, old, heir)):
        data = read_or_none(tree, file) or b""
        main = heir if heir and file == heir.id else None
        if text.is_binary(data) or not (main or any(name in data for name in wanted)):
            continue
        content, spans = text.decode(data), covered[file]
        if main and (title := title_of(content, main, old)):
            spans.append((title.start, title.end))
            if title.certainty == "possible":
                yield title
        if main and (name := main.front_matter.scalar("name")):
            spans.append((name.start, name.end))
        for found in pattern.finditer(content):
            start, end = found.span()
            in_url = re.search(r"://\S*\Z", content[max(0, start - 2 * _QUOTE_REACH) : start])
            if not in_url and not any(first < end and start < last for first, last in spans):
                yield _reference(content, start, end, file, stack.owners.get(file, ""), old)


def _pattern(old: Asset) -> re.Pattern[str]:
    """A name of several words stands for itself. A plain word counts only as the asset's part of a path."""
    parent = posixpath.basename(posixpath.dirname(old.folder if old.kind == "skill" else old.id))
    forms = [rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)" for name in old.names if _JOINT.search(name)]
    # A file that is only called like a skill's folder is something else.
    end = r"(?![\w-]|\.\w)" if old.kind == "skill" else r"(?![\w-])"
    return re.compile("|".join([*forms, rf"(?<={re.escape(parent)}/){re.escape(old.stem)}{end}"]))


def _files(stack: Stack, old: Asset, heir: Asset | None) -> set[str]:
    """All that the scan read; if another asset's name has this one in it, only the files near this one."""
    names = re.compile("|".join(rf"(?<![\w-]){re.escape(name)}(?![\w-])" for name in old.names))
    near = {old.id, *old.successors}
    shared = any(names.search(name) for asset in stack.assets if asset.id not in near for name in asset.names)
    near.update(*(stack.by_id[asset_id].dependents for asset_id in list(near)))
    files = {file for file in stack.digests if not shared or stack.owners.get(file) in near}
    return files - set(old.files) | (files & set(heir.files if heir else ()))


def _covered(stack: Stack) -> dict[str, list[tuple[int, int]]]:
    spans = defaultdict(list)
    seen = (stack.references, stack.internal, stack.mentions, stack.external, stack.rejected, stack.dangling)
    for references in seen:
        for reference in references:
            spans[reference.file].append((reference.start, reference.end))
    return spans


def _as_words(name: str) -> str:
    return _JOINT.sub(" ", name).casefold()


def _reference(
    content: str, start: int, end: int, file: str, source: str, old: Asset, *, certain: bool = False
) -> Reference:
    first = content.rfind("\n", 0, start) + 1
    quote = content[max(first, start - _QUOTE_REACH) : end + _QUOTE_REACH].partition("\n")[0]
    return Reference(
        source=source,
        target=old.id,
        file=file,
        line=content.count("\n", 0, start) + 1,
        column=start - first + 1,
        start=start,
        end=end,
        name=content[start:end],
        form="bare",
        certainty="certain" if certain else "possible",
        reason="it spells the old name",
        quote=text.valid(quote).strip(),
        origin="declared" if content[start:end] in old.names else "title",
    )
