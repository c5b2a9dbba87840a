"""What a text's headings say: its interface sections, and a template's shape."""

import re
from collections.abc import Collection, Iterator, Sequence

from trimtab.checks.changes.differences import Difference, verb_for
from trimtab.checks.changes.lines import TokenLine
from trimtab.checks.changes.texts import TextReader

_NUMBERING = re.compile(r"^[\W\d_]+|[\W_]+$")
_LONGEST_TITLE = 200
_ASIDE = re.compile(r"\(.*?\)")


def interface_sections(lines: Sequence[TokenLine], headings: Collection[str]) -> dict[str, list[TokenLine]]:
    """The lines of each interface section, by its title, beginning with its heading."""
    found: dict[str, list[TokenLine]] = {}
    wanted = set(map(_bare, headings))
    title, depth = "", 0
    for line in lines:
        if line.level and (not title or line.level <= depth):
            title, depth = _bare(line.title), line.level
            title = title if title in wanted else ""
            # Renumbering a heading or changing its level leaves what it promises alone.
            line = TokenLine(line.number, (title,), line.level)
        if title:
            found.setdefault(title, []).append(line)
    return found


def _bare(title: str) -> str:
    return " ".join(
        _NUMBERING.sub("", _ASIDE.sub("", title[:_LONGEST_TITLE])).casefold().replace("&", "and").split()
    )


def section_differences(
    old: Sequence[TokenLine],
    new: Sequence[TokenLine],
    headings: Collection[str],
    reader: TextReader,
    file: str,
) -> Iterator[tuple[str, Difference]]:
    """Each interface section that changed, other than by moving, under its title."""
    was, now = interface_sections(old, headings), interface_sections(new, headings)
    if reader.says_the_same(*([line for part in side.values() for line in part[1:]] for side in (was, now))):
        return
    for title in dict.fromkeys([*was, *now]):
        before, after = was.get(title, []), now.get(title, [])
        if not reader.says_the_same(before, after):
            verb = verb_for(was_there=bool(before), is_there=bool(after))
            line = reader.edit(before, after, file).line
            yield (
                title,
                Difference("interface", f"the interface section {title.capitalize()} {verb}", file, line),
            )


def heading_differences(
    old: Sequence[TokenLine], new: Sequence[TokenLine], reader: TextReader, file: str
) -> Iterator[Difference]:
    """A heading that a template lost, or that now stands in another order."""
    was, now = ([line for line in side if line.level] for side in (old, new))
    ahead = iter(now)
    for heading in was:
        if not any(_same_heading(heading, line, reader) for line in ahead):
            moved = next((line for line in now if _same_heading(heading, line, reader)), None)
            text = (
                "the template's headings were reordered"
                if moved
                else f"the template lost the heading {heading.title}"
            )
            yield Difference("shape", text, file, moved.number if moved else 1)
            return


def _same_heading(old: TokenLine, new: TokenLine, reader: TextReader) -> bool:
    # Inserting a numbered heading renumbers those after it, and loses none.
    return _bare(old.title) == _bare(new.title) or reader.says_the_same([old], [new])
