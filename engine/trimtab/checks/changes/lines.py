"""A text as lines of tokens, without the white space, emphasis and comments that leave behaviour alone."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from trimtab.change.edits import spliced

_WORD = r"[^\W_]+(?:['’_-]+[^\W_]+)*"

# A code span may run over a line break, but not past the end of its paragraph.
_SPAN = r"(?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?![ \t]*\n)){1,2000}?(?<!`)(?P=ticks)(?!`)"
_TOKEN = re.compile(rf"\n|{_SPAN}|{_WORD}|\S")
_MARK = re.compile(rf"{_SPAN}|(?P<gap>\n[ \t]*\n)|\*+|_+")
_LONGEST_MARK = 3
_COMMENT_START = re.compile(rf"{_SPAN}|<!--")
_FENCE = re.compile(r"([ \t>]*)(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})(.*)")
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_BULLET = re.compile(r"^([ \t]*)[*+](?=[ \t])", re.MULTILINE)
_TABLE_RULE = re.compile(r"^[ \t:-]*\|[ \t|:-]*$", re.MULTILINE)
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]")
_UNDERLINE = re.compile(r" {0,3}(={3,}|-{3,})[ \t]*$")
# A quote that is not closed runs to the end of its line.
_QUOTED = re.compile(r"""(["'`])(?:\\.|(?!\1).)*+\1?""")
_PROSE_SUFFIXES = frozenset({"", ".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst"})
_LINE_COMMENTS = {
    **dict.fromkeys((".py", ".sh", ".bash", ".zsh", ".rb", ".pl", ".r", ".ps1", ".psm1"), "#"),
    **dict.fromkeys((".yaml", ".yml", ".toml", ".cfg", ".ini"), "#"),
    **dict.fromkeys((".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".go", ".rs", ".java", ".jsonc"), "//"),
    **dict.fromkeys((".c", ".h", ".cpp", ".cs", ".kt", ".swift"), "//"),
    **dict.fromkeys((".sql", ".lua"), "--"),
}


class TokenLine(NamedTuple):
    """A line that says something. A line of code is one token; `level` is a heading's, else 0."""

    number: int
    tokens: tuple[str, ...]
    level: int = 0

    @property
    def title(self) -> str:
        return " ".join(self.tokens[self.level :])


def is_prose(path: str, text: str) -> bool:
    return PurePosixPath(path).suffix.lower() in _PROSE_SUFFIXES and not text.startswith("#!")


def code_lines(path: str, text: str) -> list[TokenLine]:
    """A program's lines, without blank ones and comments."""
    comment = _LINE_COMMENTS.get(PurePosixPath(path).suffix.lower(), "#" if text.startswith("#!") else None)
    lines = (_before_comment(line, comment) if comment else line for line in text.split("\n"))
    return [_code(number, line) for number, line in enumerate(lines, 1) if line.strip()]


def _before_comment(line: str, mark: str) -> str:
    """After code, a mark counts only between spaces and outside quotes: `$#` and `a#b` are code."""
    if line.lstrip().startswith(mark):
        return line if line.startswith("#!") else ""
    at = _QUOTED.sub(lambda match: "_" * len(match[0]), line).find(f" {mark} ") if mark in line else -1
    return line if at < 0 else line[:at]


def prose_lines(text: str, first: int = 1) -> list[TokenLine]:
    """Markdown's lines, counted from `first`. Reflowing a paragraph keeps the sequence of their tokens."""
    found: list[TokenLine] = []
    prose: list[str] = []
    for line, is_code in _blocks(text):
        if is_code:
            found += _tokenised(prose, first)
            first += len(prose)
            prose = []
            if line.strip():
                found.append(_code(first, line))
            first += 1
        else:
            prose.append(line)
    return found + _tokenised(prose, first)


def _code(number: int, line: str) -> TokenLine:
    # The leading tick keeps a line of code from passing as a word, and so as a typo.
    return TokenLine(number, (f"`{line.rstrip()}",))


def _blocks(text: str) -> Iterator[tuple[str, bool]]:
    """Each line without its comments, and whether it is code."""
    fence, indent = "", 0
    in_comment = in_list = in_indented = False
    after_blank = True
    for line in text.split("\n"):
        if fence:
            bare = line.strip(" \t>")
            if bare.startswith(fence) and not bare.strip(fence[0]):
                fence = ""
                yield "```", True
            else:
                yield line[min(indent, len(line) - len(line.lstrip())) :], True
        elif not in_comment and (opening := _FENCE.match(line)):
            fence, indent = opening[2], opening.start(2)
            yield f"```{opening[3].strip()}", True
        elif line.startswith(("    ", "\t")) and (after_blank or in_indented) and not (in_list or in_comment):
            in_indented = True
            yield line, True
        else:
            in_indented = in_indented and not line.strip()
            if line.strip():
                in_list = bool(_LIST_ITEM.match(line)) or (in_list and (line[0] in " \t" or not after_blank))
            shown, in_comment = _uncommented(line, in_comment)
            yield shown, False
        after_blank = not line.strip()


def _uncommented(line: str, in_comment: bool) -> tuple[str, bool]:
    kept = ""
    while in_comment or "<!--" in line:
        if in_comment:
            _, closed, line = line.partition("-->")
            if not closed:
                return kept, True
        start = next((match for match in _COMMENT_START.finditer(line) if not match["ticks"]), None)
        in_comment = start is not None
        if start is None:
            break
        kept, line = kept + line[: start.start()], line[start.end() :]
    return kept + line, False


def _unemphasised(text: str) -> str:
    """The text without the stars and underscores that pair up. Those of a glob or a name do not."""
    opened: dict[str, list[int]] = {}
    paired: list[tuple[int, int]] = []
    for match in _MARK.finditer(text):
        mark, (start, end) = match[0], match.span()
        if match["gap"]:
            opened.clear()
        elif not match["ticks"] and len(mark) <= _LONGEST_MARK:
            before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
            if opened.get(mark) and not (before.isspace() or before == "\\" or after.isalnum()):
                opening = opened[mark].pop()
                paired += [(opening, opening + len(mark)), (start, end)]
            elif not (before.isalnum() or before in "/\\" or after.isspace() or after in "/."):
                opened.setdefault(mark, []).append(start)
    return spliced(text, ((start, end, "") for start, end in paired))


def _tokenised(raw: list[str], first: int) -> list[TokenLine]:
    text = _TABLE_RULE.sub("", _BULLET.sub(r"\1-", "\n".join(raw)))
    rows: list[list[str]] = [[]]
    for match in _TOKEN.finditer(_unemphasised(text)):
        token = match[0]
        if token != "\n":
            rows[-1].append(re.sub(r"\s*\n\s*", " ", token) if "\n" in token else token)
        rows += [[] for _ in range(token.count("\n"))]
    found: list[TokenLine] = []
    for index, tokens in enumerate(rows[: len(raw)]):
        above = raw[index - 1] if index else ""
        heading, underline = _HEADING.match(raw[index]), _UNDERLINE.match(raw[index])
        if underline and found and found[-1].number == first + index - 1 and found[-1].tokens[0][0].isalnum():
            level = 1 if "=" in underline[1] else 2
            found[-1] = TokenLine(found[-1].number, ("#",) * level + found[-1].tokens, level)
            continue
        if tokens[:1] == [">"] and above.lstrip().startswith(">"):
            del tokens[0]  # a quotation that goes on, wherever its lines break
        if tokens:
            found.append(TokenLine(first + index, tuple(tokens), len(heading[1]) if heading else 0))
    return found
