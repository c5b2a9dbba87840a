"""The tables and lists of a Markdown document, with their cells as plain text."""

import re
from collections.abc import Iterator

from trimtab.errors import InputError
from trimtab.rules.schema.tables import TableLimits
from trimtab.tables.grid import RAISE_LIMIT, SETTINGS_MARK, Grid, NumberCell, collect
from trimtab.words import harmless

_RULE = re.compile(r"[-=:|+\s─━═┌┬┐├┼┤└┴┘╞╪╡]*")
_BAR = re.compile(r"(?<!\\)\|")
HEADING = re.compile(r"#{1,6}\s+(.*)")
_ITEM = re.compile(r"(?:[-*+•]|(\d{1,9})[.)])\s+(?:\[[ xX]\]\s+)?(.+)")
_MARKED = re.compile(r"[*`\\<\[&~]|(?<![^\W_])_")
_LITERAL = re.compile(r"\\([!-/:-@\[-`{-~])|`([^`]{1,500})`")
_BREAK = re.compile(r"<br\s?/?>", re.IGNORECASE)
_SPECIAL = re.compile(r"^[-=:+]|[\\|*`<\[\]&~]|(?<![^\W_])_|_(?![^\W_])")
_LONGEST_STYLED = 5000
# The repeats are bounded, so that a long line of openers cannot take quadratic time.
_STYLES = (
    (re.compile(r"!?\[([^\[\]]{0,500})\](?:\([^()]{0,2000}\)|\[[^\[\]]{0,100}\])|\[\^\w{1,20}\]"), r"\1"),
    (re.compile(r"~~[^~]{1,500}~~\s{0,9}(?=[^\s*])"), ""),
    (re.compile(r"\*\*|~~"), ""),
    (re.compile(r"(?<![\w*])\*(?=\S)([^*]{1,500})(?<=\S)\*"), r"\1"),
    (re.compile(r"(?<!\w)(_{1,3})(?=[^\s_])(.{1,500}?)(?<=[^\s_])\1(?!\w)"), r"\2"),
    (re.compile(r"</?(?:b|i|u|a|em|strong|code|span|sub|small|mark|kbd)\b[^<>]{0,500}>", re.IGNORECASE), ""),
)
# Escaped characters hide among the surrogates, which decoded text never holds, while styles are removed.
_HIDE = {code: 0xD800 + code for code in range(0x21, 0x7F)}
_REVEAL = {hidden: code for code, hidden in _HIDE.items()}


def read_markdown(lines: list[str], file: str, limits: TableLimits) -> list[Grid]:
    """Its tables, or if it has none its lists."""
    grids = []
    for heading, run in _runs(lines):
        ruled = [at for at, (_, line) in enumerate(run) if _is_rule(line)]
        if not ruled and not (len(run) > 1 and run[0][1].startswith("|")):
            continue
        if ruled and ruled[0] > 1 and not run[0][1].startswith("|"):
            run = run[ruled[0] - 1 :]  # Prose with a bar in it stood right above the table.
        rows = ((number, _cells(line)) for number, line in run if not _is_rule(line))
        grids.append(collect(Grid(file=file, rows=[], lines=[], name=heading), rows, limits))
        if len(grids) > limits.tables:
            cause = f"it has more than {limits.tables:,} tables"
            raise InputError(cause, file=file, remedy=RAISE_LIMIT.format("tables"))
    return grids or _lists(lines, file, limits)


def _is_rule(line: str) -> bool:
    """`| - | - |` may be a row without scores, but such a row says nothing."""
    return bool(_RULE.fullmatch(line)) and bool(line.strip("| \t"))


def _runs(lines: list[str]) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """Each stretch of lines with bars, under its heading. Rows after an empty line go on with their table."""
    heading, run, paused, hidden = "", list[tuple[int, str]](), False, False
    for number, raw in enumerate(lines, 1):
        line = raw.lstrip("> \t").rstrip().replace("│", "|")
        if line.startswith(f"<!-- {SETTINGS_MARK}"):
            if run:
                run.append((number, line[4:].removesuffix("-->").strip()))
        elif hidden or line.startswith("<!--"):
            hidden = "-->" not in line
        elif not line:
            paused = True
        elif ("|" in line and not HEADING.match(line)) or (run and not paused and line[0] in "+├└╞"):
            follower = lines[number].lstrip("> \t") if number < len(lines) else ""
            if run and paused and (not line.startswith("|") or ("|" in follower and _is_rule(follower))):
                yield heading, run
                run = []
            run.append((number, line))
            paused = False
        else:
            if run:
                yield heading, run
            run = []
            if found := HEADING.match(line):
                heading = plain(found[1].rstrip("# "))
    if run:
        yield heading, run


def _cells(line: str) -> list[str]:
    if line.startswith(SETTINGS_MARK):
        return [line]
    cells = _BAR.split(line) if "\\" in line else line.split("|")
    if line.startswith("|"):
        del cells[0]
    return [plain(cell.strip()) for cell in cells] if _MARKED.search(line) else cells


def plain(cell: str) -> str:
    """What a reader of the rendered cell sees."""
    if not _MARKED.search(cell) or not cell.strip("*"):
        return cell
    text = _LITERAL.sub(lambda found: (found[1] or found[2].replace("\\|", "|")).translate(_HIDE), cell)
    for style, replacement in _STYLES if len(text) < _LONGEST_STYLED else ():
        text = style.sub(replacement, text)
    text = _BREAK.sub("\n", text)
    if "&" in text:
        from html import unescape

        text = re.sub(r"&#?\w{1,30};", lambda found: unescape(found[0]), text)
    return text.translate(_REVEAL)


def list_item(line: str) -> tuple[str, str] | None:
    """The number (empty for a bullet) and the text of a list's item."""
    found = _ITEM.fullmatch(line.strip())
    return (found[1] or "", plain(found[2])) if found else None


def _lists(lines: list[str], file: str, limits: TableLimits) -> list[Grid]:
    """The outermost items of each list, with their numbers."""
    lists: list[tuple[str, list[tuple[int, list[str]]]]] = []
    heading, indent = "", None
    for number, line in enumerate(lines, 1):
        depth = len(line) - len(line.lstrip())
        if (item := list_item(line)) and (indent is None or depth <= indent):
            if indent is None:
                lists.append((heading, []))
            lists[-1][1].append((number, [item[1], item[0]]))
            indent = depth
        elif line.strip() and not depth:
            indent = None
            heading = plain(found[1]) if (found := HEADING.match(line)) else heading
    if len(lists) > limits.tables:
        cause = f"it has more than {limits.tables:,} lists"
        raise InputError(cause, file=file, remedy=RAISE_LIMIT.format("tables"))
    return [
        collect(Grid(file=file, rows=[], lines=[], name=name, kind="list"), items, limits)
        for name, items in lists
    ]


def write_markdown(rows: list[list[str]], settings: str) -> str:
    def escaped(cell: str) -> str:
        if isinstance(cell, NumberCell):
            return cell
        return _SPECIAL.sub(r"\\\g<0>", harmless(cell).strip()).replace("\n", "<br>").replace("│", "&#9474;")

    rule = [
        "---:" if any(isinstance(row[at], NumberCell) for row in rows[:50]) else "---"
        for at in range(len(rows[0]))
    ]
    lines = [
        f"| {' | '.join(cells)} |"
        for cells in (map(escaped, rows[0]), rule, *(map(escaped, row) for row in rows[1:]))
    ]
    if settings:
        lines += ["", f"<!-- {settings} -->"]
    return "\n".join(lines) + "\n"
