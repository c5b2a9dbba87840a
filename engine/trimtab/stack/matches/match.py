"""A place in a file that may refer to an asset, described without knowing which assets exist."""

import re
from functools import lru_cache
from typing import Literal

import msgspec

from trimtab.rules.schema.stack import Kind
from trimtab.stack.model import Cue

Role = Literal["prose", "program", "instructions", "manifest"]
"""How a file is read. Only an instructions file can hold a catalogue."""
Language = Literal["known", "accented", "unknown"]
"""Of prose: that of the cue words, another in Latin letters, or neither, as when it is terse."""

ADJECTIVE = "it may be an ordinary adjective"
AMONG_STRANGERS = "it is listed among words that are not assets"
A_CLASS = "it may mean any of that sort, rather than this one"

# A trait is one of these signs and a word: what stands before the name, after it, or heads its list.
BEFORE, AFTER, TITLE = "<", ">", "#"
WORD = "="
"""With a one-word name, the key under which its uses are counted."""
ARGUMENT_OF = "/"
"""The sign of the trait that names the command before it, as in `/kit ship`."""

OTHER_FILE = "other-path"
"""The form of a path that cannot lead to an asset."""

LONGEST = 300
"""No name or path is longer, and a bound keeps one odd line from taking quadratic time."""

_QUALIFIED = re.compile(r"(?:([\w-]+(?::[\w-]+)*?)::?)?([\w-]+)")


class Match(msgspec.Struct, gc=False, array_like=True):
    start: int
    end: int
    name: str
    form: str
    is_path: bool = False
    namespace: str = ""
    cue: Cue = ""
    evidence: str = ""
    """The cue, in words."""
    kinds: tuple[Kind, ...] = ()
    """What the cue says that it is, the likeliest first."""
    marked: bool = False
    """Whether backticks, bold type or quotes hold exactly the name."""
    is_entry: bool = False
    """Whether it begins an item of a list, or fills a cell of a table."""
    set_apart: bool = False
    """Whether it stands alone among words of another script, which marks it much as backticks do."""
    in_compound: bool = False
    """Whether it is a bare word in a longer term: "human reviewer", "Debugger Setup"."""
    series: int = 0
    """Where the series of names that it belongs to ends; 0 if it is in none."""
    traits: tuple[str, ...] = ()
    doubt: str = ""
    """What speaks against it, in words."""
    exact: bool = False
    """Whether a host looks it up to the letter, as in a key or a call."""
    must_exist: bool = False
    """Whether it is plainly an invocation or a path, and so dangles if nothing fits."""
    in_code: bool = False
    in_catalogue: bool = False
    key: str = ""
    line: int = 0
    column: int = 0
    quote: str = ""


class FileMatches(msgspec.Struct, array_like=True):
    """All that one file holds."""

    found: list[Match] = []
    successors: tuple[str, ...] = ()
    cut_short: bool = False
    lines: int = 0
    counts: dict[str, int] = {}
    """How often it has each word that stands beside a name, by its trait."""


@lru_cache(maxsize=1 << 13)
def is_plain(name: str) -> bool:
    """Whether a name could as well be an ordinary word."""
    return name.isalnum() and (name[1:].islower() or name.isupper() or (len(name) < 3 and name.isalpha()))


def qualified(text: str, start: int, form: str) -> Match:
    """A match of `name` or `plugin:name`, given as a whole."""
    match = _QUALIFIED.fullmatch(text) if ":" in text else None
    namespace, name = (match[1], match[2]) if match else ("", text)
    end = start + len(text)
    return Match(end - len(name), end, name, form, namespace=namespace)
