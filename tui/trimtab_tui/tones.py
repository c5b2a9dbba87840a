"""What each colour means. A theme decides the shade, and a word or a sign always says it too."""

from rich.text import Span, Text

from trimtab.words import harmless, one_line

GOOD = "green"
WARN = "yellow"
BAD = "red"
ACCENT = "cyan"
OTHER = "magenta"
MUTED = "bright_black"
STRONG = "bold"
HEADING = "bold cyan"
KEY = "bold yellow"

SIGNS = {GOOD: "✓", WARN: "!", BAD: "✗"}

_EIGHTHS = " ▏▎▍▌▋▊▉█"


def text(*parts: str | Text | tuple[str, str]) -> Text:
    """Styled text from strings and (string, tone) pairs. Nothing in it is markup, and all is harmless."""
    result = Text()
    for part in parts:
        if isinstance(part, Text):
            result.append_text(part)
        elif isinstance(part, str):
            result.append(harmless(part))
        else:
            result.append(harmless(part[0]), part[1])
    return result


def grade(index: int, count: int) -> str:
    """The tone of one of `count` bands, where the first is best."""
    return GOOD if index == 0 else BAD if index == count - 1 else WARN


def bar(share: float, width: int) -> str:
    """A bar that fills this share of the width, to an eighth of a cell."""
    whole, part = divmod(round(min(max(share, 0.0), 1.0) * width * 8), 8)
    return (_EIGHTHS[-1] * whole + _EIGHTHS[part].strip()).ljust(width)


def cell(content: str | Text, width: int, tone: str = "", *, right: bool = False) -> Text:
    """Text padded or cut to exactly this many terminal cells, for a column."""
    if width <= 0:
        return Text()
    if isinstance(content, str) and content.isascii() and content.isprintable() and len(content) <= width:
        # Most cells are of this kind, and a page has hundreds.
        start = width - len(content) if right else 0
        spans = [Span(start, start + len(content), tone)] if tone and content else []
        return Text(content.rjust(width) if right else content.ljust(width), spans=spans)
    fitted = content.copy() if isinstance(content, Text) else Text(one_line(content))
    if tone:
        fitted.stylize_before(tone)
    fitted.truncate(width, overflow="ellipsis")
    fitted.align("right" if right else "left", width)
    return fitted
