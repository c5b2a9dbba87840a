"""Replace a word, such as a model's or a tool's name, throughout the assets: one change for each asset."""

from collections.abc import Iterable, Sequence

from trimtab.change.occurrences.finder import find_occurrences
from trimtab.change.occurrences.search import WordFinder
from trimtab.change.occurrences.subject import text_subject
from trimtab.change.plan.model import Replacement
from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.stack.model import Stack
from trimtab.stack.trees import Tree


def replacements(pairs: Iterable[tuple[str, Sequence[str]]], rules: Rules) -> list[Replacement]:
    """Each old word with its one new word. None may bring back a word that is to go."""
    found: dict[str, Replacement] = {}
    for typed, successors in pairs:
        old, new = typed.strip(), "".join(successors[:1]).strip()
        if successors[1:] or not (
            new.isprintable() and old.isprintable() and new and any(map(str.isalnum, old))
        ):
            raise InputError(
                f"{old!r} needs one word to take its place",
                remedy="Write --replace-text OLD=NEW, on one line.",
            )
        if old == new:
            raise InputError(f"{old} would be replaced with itself", remedy="Give the new word.")
        if found.setdefault(old.casefold(), Replacement(old=old, new=new)) != Replacement(old=old, new=new):
            raise InputError(f"{old} is replaced twice", remedy="Keep one of the two.")
    for text in found.values():
        finder = WordFinder([text.old], rules)
        for other in found.values():
            if finder.spans(other.new) and not (other is text and text.new.casefold() == text.old.casefold()):
                cause = f"{other.new} holds {text.old}, which would then be replaced again"
                raise InputError(cause, remedy="Choose another word, or make two plans.")
    return list(found.values())


def assets_to_change(stack: Stack, tree: Tree, texts: Sequence[Replacement], rules: Rules) -> list[str]:
    """Those with a word to rewrite. If there is none, those with one to ask about, so that a plan can ask."""
    found = []
    for text in texts:
        if named := next((asset for asset in stack.assets if asset.name == text.old), None):
            remedy = f"Use --rename {text.old}={text.new}, which also moves its files."
            raise InputError(f"{text.old} is the name of the {named.kind} {named.id}", remedy=remedy)
        own = find_occurrences(text_subject(text.old, text.new), stack, tree, rules).found
        if not any(one.source and one.action != "leave" for one in own):
            left = f"; elsewhere or in another sense it stands at {own[0].place}" if own else ""
            raise InputError(
                f"no asset has the word {text.old}{left}", remedy="Check its spelling and its case."
            )
        found += own
    sure = {one.source for one in found if one.source and one.action == "rewrite"}
    return sorted(sure or {one.source for one in found if one.source and one.action == "ask"})
