"""The marks and the words on either side of a name."""

import re

import msgspec

# This one is matched on the text reversed, so that it can begin at the name. "Such as" is one word.
_BEFORE_BACK = re.compile(
    r"([`*_\"'“‘«「『【\[]*+)[ \t\xa0]*+[`*\"']*+(?: ?([:=(])(?: (?=\"))?)?[`*\"']*+[ \t]*+"
    r"(sa hcus|[A-Za-z_-]*+)(?:[ \t\xa0]+([A-Za-z-]+))?"
)
_AFTER = re.compile(
    r"([`*_\"'”’»」』】\]]*+)(?:([ \t]*\r?\n[ \t]*)(?=[a-z])|(?<=[`*])-(?=[A-Za-z])|[ \t\xa0]*+)"
    r"(?:slash[ -])?"
    r"(?:([A-Za-z][A-Za-z-]*+)(?![./]\w)(?: ([a-z]+))?|\(([a-z-]+)\))?"
)


class AdjacentText(msgspec.Struct, gc=False):
    """`earlier previous link opening NAME closing following later`; the words before are in lower case."""

    earlier: str
    previous: str
    link: str
    """A colon, an equals sign or a bracket."""
    opening: str
    closing: str
    wrapped: str
    """The line break before the following word, if there is one."""
    following: str
    later: str
    aside: str
    """The word in "name (skill)"."""


def surroundings(text: str, end: int, back: str) -> AdjacentText:
    """`back` is the text before the name and its sigil, reversed."""
    before, after = _BEFORE_BACK.match(back), _AFTER.match(text, end)
    assert before and after  # every part of both is optional
    opening, link, previous, earlier = before.groups("")
    return AdjacentText(earlier[::-1].lower(), previous[::-1].lower(), link, opening[:1], *after.groups(""))
