"""What speaks against a name being meant as a name. Each function gives the doubt in words, or nothing."""

import re

from trimtab.stack.matches.adjacent_text import AdjacentText
from trimtab.stack.matches.markup import Markup
from trimtab.stack.matches.match import A_CLASS, ADJECTIVE, Match, is_plain
from trimtab.stack.matches.wordlists import Wordlists

_LINE_START = re.compile(r"(?:^|\n)[\s/*#]*@\Z")
_INDENT = 40
_PREDICATE = re.compile(r" [a-z]+(?:s|ed) (?!(?:and|or|for|of|are|is)\b)[a-z]")


def of_call(match: Match, around: AdjacentText, words: Wordlists, text: str) -> str:
    """`GET /review`, `the /pricing page`, `echo $plan`, and `@cache` or `"/login"` in a program."""
    if match.namespace or not is_plain(match.name):
        return ""
    if match.form == "dollar":
        is_operand = match.in_code and around.previous.strip("-") not in ("", *words.verbs, *words.joining)
        if is_operand or text.startswith(("=", " ="), match.end):
            return "it may be a variable rather than a call"
    addressed = around.previous in words.addresses or around.following.lower() in words.addresses
    decorates = match.form == "at" and _LINE_START.search(text, max(0, match.start - _INDENT), match.start)
    is_string = around.closing[:1] in ('"', "'") and not around.previous.endswith(match.kinds)
    coded = match.in_code and (is_string or decorates)
    return "it may be an address or a folder rather than a call" if addressed or coded else ""


def of_phrase(match: Match, around: AdjacentText, words: Wordlists) -> str:
    """Both "the review agent" and "spawn a review agent" name one; "any review agent" does not."""
    kind = (around.following or around.aside).lower()
    is_role = "agent" in words.kinds[kind][:1]
    if around.previous in words.verbs and (is_role or not kind.endswith("s")):
        return ""
    is_one = around.previous in ("a", "an") and words.is_role(match.name)
    if is_role and (is_one or around.earlier in words.before_a_role):
        return ""
    if around.previous in words.indefinite:
        return f"any {match.name} {kind.removesuffix('s')} may be meant"
    if kind.endswith("s") and not match.name.partition(" ")[2][:1].isupper():
        return A_CLASS
    if around.previous != "the" and around.later and around.later not in words.joining:
        return "it may be an ordinary word"
    opens = around.previous in ("", "-") and is_plain(match.name) and match.name.istitle()
    if opens and kind == around.following and not is_role and around.later and around.later[-1] != "s":
        return "it may be a verb"  # "Commit skill to git", but "Commit skill runs first"
    return ""


def of_name(match: Match, around: AdjacentText, words: Wordlists, markup: Markup) -> str:
    """For a name that has no word like "skill" beside it."""
    if _is_setting(match, around, words, markup.text):
        return "it stands as a value or a setting"
    if match.marked or match.namespace or match.form == "argument":
        return ""
    following = "" if around.closing else around.following
    if " " in match.name:
        line = markup.text[markup.line_start(match.start) : markup.line_end(match.end)]
        is_about_it = words.is_role(match.name) and line.strip("# \r") == match.name
        if (line[0] == "#" and not is_about_it) or following[:1].isupper():
            return "it may be a part of a title"
        indefinite = around.earlier in words.indefinite or around.previous in words.indefinite
        return "it may be a role rather than a name" if indefinite and not match.cue else ""
    # Word order tells an adjective only in the language of the cue words.
    if match.name.count("-") != 1 or markup.language == "accented":
        return ""
    if around.previous in words.indefinite and around.previous not in words.joining:
        return ADJECTIVE
    if not following.islower() or following in words.joining:
        return ""
    invoked = match.cue and around.previous not in words.joining
    opens_clause = around.previous in ("", "-", *words.rules.cues.clause_openers)
    # "Then fact-check looks at it", and anywhere "fact-check reads the draft".
    takes_object = around.later in ("the", "it", *words.indefinite) and around.previous != "the"
    is_subject = (opens_clause or takes_object) and _PREDICATE.match(markup.text, match.end)
    return "" if invoked or is_subject else ADJECTIVE


def _is_setting(match: Match, around: AdjacentText, words: Wordlists, text: str) -> bool:
    """`slug=name`, `name=1`, `category: name` in code, and `some_name(...)`."""
    sign = text[match.end : match.end + 1]
    if sign == "=" or (sign == "(" and "-" not in match.name):
        return True
    if around.link == "=":
        return around.previous != "name"
    return around.link == ":" and match.in_code and around.previous in words.labelling_keys
