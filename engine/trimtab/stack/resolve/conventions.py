"""Settle doubtful references by how the whole stack writes its certain ones.

Each file's `Usage` is cached with its references, and this runs on every scan. So what is learned
depends on the tree alone, and a change to one file never makes another be read again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from trimtab.rules.schema.stack import LearningRules
from trimtab.stack.matches.letters import first_word, script_of, stem_of
from trimtab.stack.matches.match import AFTER, ARGUMENT_OF, BEFORE, TITLE, WORD
from trimtab.stack.model import Asset, Reference
from trimtab.stack.resolve.usage import (
    ANY_STYLE,
    BACKTICKS,
    BARE,
    FILE_NAME,
    IN_WORDS,
    SET_APART,
    Doubtful,
    Usage,
)

Evidence = tuple[tuple[int, float], str]
"""How strong it is, and the reason in words."""

# What a piece of evidence speaks of, the weakest first. The strongest picks among candidates.
_OF_ANY_NAME, _OF_ROLES, _OF_THIS_NAME, _OF_KIND = range(4)
_NO_EVIDENCE: Evidence = (0, 0), ""
_STYLES = {
    BARE: "without marks",
    SET_APART: "without marks",
    IN_WORDS: "in words",
    FILE_NAME: "as a file name",
    BACKTICKS: "in backticks",
    "bold": "in bold type",
    "quoted": "in quotes",
}


class _Support(NamedTuple):
    others: str
    """The other assets that have a trait, in words."""
    share: float
    """Of all uses of the word or the title."""
    tells_kind: bool


def with_conventions(
    references: list[Reference], usages: Sequence[Usage], assets: Mapping[str, Asset], rules: LearningRules
) -> list[Reference]:
    """The references, with the doubtful ones that follow a convention made certain.

    `assets` holds the earlier scan's too, since a name that is gone is still written the same way.
    """
    if not any(usage.doubtful for usage in usages):
        return references
    conventions = Conventions(references, usages, assets, rules)
    settled: dict[tuple[str, int], Reference] = {}
    for usage in usages:
        for start, candidates in groupby(usage.doubtful, lambda doubtful: doubtful.reference.start):
            if reference := conventions.settle(list(candidates)):
                settled[reference.file, start] = reference
    if not settled:
        return references
    kept = [r for r in references if r.certainty != "possible" or (r.file, r.start) not in settled]
    return sorted((*kept, *settled.values()), key=attrgetter("file", "start"))


class Conventions:
    def __init__(
        self,
        references: list[Reference],
        usages: Sequence[Usage],
        assets: Mapping[str, Asset],
        rules: LearningRules,
    ) -> None:
        self._references, self._usages = references, usages
        self._assets, self._rules = assets, rules
        self._least_shares = dict.fromkeys((BARE, IN_WORDS), rules.bare_word_share)
        self._least_shares[BACKTICKS] = rules.marked_word_share
        self._targets: dict[str, list[str]] = defaultdict(list)
        """By trait, the asset of each name that has it."""
        self._tallies: dict[tuple[str, str], Counter[str]] = {}
        self._uses: Counter[str] = Counter()
        """By trait, how often the word is used at all, or how many names stand under the title."""
        self._sure: Counter[tuple[str, str]] = Counter()
        """By style and asset, the files that certainly write it so."""
        self._unsure: Counter[tuple[str, str]] = Counter()
        traits = {trait for usage in usages for doubt in usage.doubtful for trait in doubt.traits}
        self._title_words = {trait: _words_of(trait, rules) for trait in traits if trait[0] == TITLE}
        self._like_names = Counter(
            assets[doubt.target].stem
            for usage in usages
            if usage.counts  # only assets' files have them
            for doubt in usage.doubtful
            if doubt.style in (BACKTICKS, SET_APART) or doubt.is_noun
        )
        """By stem, the doubtful uses of a name that are written as a name would be."""
        words = {WORD + stem.lower() for stem in self._like_names}
        wanted = traits.union(words, *self._title_words.values())
        for usage in usages:
            self._add(usage, wanted)
        self._in_style: dict[tuple[str, str], set[str]] = defaultdict(set)
        """By style and kind, the names that are certainly written so."""
        for style, target in self._sure:
            self._in_style[style, assets[target].kind].add(assets[target].name)

    def _add(self, usage: Usage, wanted: set[str]) -> None:
        for trait in wanted.intersection(usage.counts):
            self._uses[trait] += usage.counts[trait]
            if targets := usage.targets.get(trait):
                self._targets[trait] += targets
        for style in usage.styles:
            self._sure[style] += 1
        if usage.doubtful:
            self._unsure.update({(doubt.style, doubt.target) for doubt in usage.doubtful} - set(usage.styles))

    def settle(self, candidates: list[Doubtful]) -> Reference | None:
        """The one among the candidates for a name that the conventions speak for most, if any."""
        ranked = sorted(
            ((max(self._evidence(doubt), default=_NO_EVIDENCE), doubt) for doubt in candidates),
            key=lambda pair: pair[0][0],
            reverse=True,
        )
        (strength, reason), best = ranked[0]
        if not reason or (len(ranked) > 1 and ranked[1][0][0] == strength):
            return None
        return replace(best.reference, reason=best.reference.reason or reason, cue="learned")

    def _evidence(self, doubt: Doubtful) -> Iterator[Evidence]:
        asset = self._assets[doubt.target]
        readers = {TITLE: self._of_title, ARGUMENT_OF: self._of_command}
        for trait in doubt.traits:
            yield from readers.get(trait[0], self._of_word)(doubt, trait, asset)
        if doubt.style in _STYLES:
            yield from self._of_style(doubt, asset)

    def _support(self, trait: str, asset: Asset) -> _Support | None:
        """None unless the trait goes with enough other assets of this one's kind. Copies count once."""
        targets = self._targets.get(trait, [])
        if (trait, asset.kind) not in self._tallies:
            alike = (other for other in map(self._assets.__getitem__, targets) if other.kind == asset.kind)
            self._tallies[trait, asset.kind] = Counter(other.name for other in alike)
        names = self._tallies[trait, asset.kind]
        others = len(names) - (asset.name in names)
        if others < self._rules.assets:
            return None
        count = names.total()
        tells_kind = count >= self._rules.kind_share * len(targets)
        return _Support(_counted(others, asset), count / max(1, self._uses[trait]), tells_kind)

    def _of_word(self, doubt: Doubtful, trait: str, asset: Asset) -> Iterator[Evidence]:
        side, stem = "before" if trait[0] == BEFORE else "after", trait[1:]
        # A particle follows any noun, and a skill's name, unlike an agent's, is often just a noun.
        is_particle = len(stem) == 1
        if is_particle and doubt.style != BACKTICKS and asset.kind != "agent":
            return
        support = self._support(trait, asset)
        if support and support.share >= self._least_shares.get(doubt.style, self._rules.word_share):
            decides = support.tells_kind and support.share >= self._rules.word_share and not is_particle
            reason = f"this stack puts “{_word(doubt, stem)}” {side} {support.others}"
            yield (_OF_KIND if decides else _OF_ANY_NAME, support.share), reason

    def _of_command(self, _: Doubtful, command: str, asset: Asset) -> Iterator[Evidence]:
        """`/kit ship` runs `ship` if most arguments of `/kit` are such names."""
        support = self._support(command, asset)
        if support and support.share >= self._rules.certain_share:
            yield (_OF_KIND, support.share), f"this stack runs {support.others} with {command}"

    def _of_title(self, doubt: Doubtful, title: str, asset: Asset) -> Iterator[Evidence]:
        support = self._support(title, asset)
        if support and support.share >= self._rules.title_share:
            yield (_OF_KIND, support.share), f"this stack lists {support.others} under “{title[1:]}”"
        for trait in self._title_words[title]:
            support = self._support(trait, asset)
            if support and support.tells_kind and support.share >= self._rules.word_share:
                word = _word(doubt, trait[1:], title)
                reason = f"it is listed under “{word}”, which this stack puts beside {support.others}"
                yield (_OF_KIND, support.share), reason

    def _is_seldom_a_word(self, asset: Asset) -> bool:
        """`finish` may stand only where a name would, while `commit` is also in "git commit" and the like."""
        uses = self._uses[WORD + asset.stem.lower()]
        return 0 < self._rules.certain_share * uses <= self._like_names[asset.stem]

    def _is_written_as_usual(self, doubt: Doubtful, asset: Asset) -> bool:
        """Not where "developer" is mostly a person, nor "reviewer" where the agent is "the Reviewer"."""
        share, spellings = self._rules.bare_word_share, self._spellings[asset.stem]
        is_everyday = self._like_names[asset.stem] < share * self._uses[WORD + asset.stem.lower()]
        return not is_everyday and spellings[doubt.reference.name] >= share * max(
            spellings.values(), default=0
        )

    @cached_property
    def _spellings(self) -> dict[str, Counter[str]]:
        """By an agent's stem, how many files spell its name in each way."""
        roles = (d.reference for usage in self._usages for d in usage.doubtful if d.is_role)
        sure = (r for r in self._references if r.certainty == "certain" and r.origin != "path")
        written = {
            (asset.stem, r.name, r.file)
            for r in chain(roles, sure)
            if r.source
            and r.source != r.target
            and (asset := self._assets.get(r.target))
            and asset.kind == "agent"
        }
        found: dict[str, Counter[str]] = defaultdict(Counter)
        for stem, name, _ in written:
            found[stem][name] += 1
        return found

    def _mostly(self, sure: int, unsure: int) -> bool:
        return sure >= self._rules.files and sure >= self._rules.certain_share * (sure + unsure)

    def _of_style(self, doubt: Doubtful, asset: Asset) -> Iterator[Evidence]:
        rules, style = self._rules, doubt.style
        sure, unsure = self._sure[style, asset.id], self._unsure[style, asset.id]
        stands_out = style in (BACKTICKS, SET_APART, FILE_NAME) or doubt.is_tied
        is_no_word = self._is_seldom_a_word(asset) and doubt.reference.name.lower() == asset.stem
        if (stands_out or (doubt.is_noun and is_no_word)) and self._mostly(sure, unsure):
            yield (_OF_THIS_NAME, sure), f"{sure} files certainly name it {_STYLES[style]}"
        if is_no_word and style in (BACKTICKS, SET_APART) and doubt.reference.name == asset.stem:
            others = len(self._in_style[style, asset.kind] - {asset.name})
            if others >= rules.assets:
                reason = f"it is seldom a word here, and {_counted(others, asset)} are named {_STYLES[style]}"
                yield (_OF_ANY_NAME, 0), reason
        callers = self._sure[ANY_STYLE, asset.id]
        is_display_name = style == IN_WORDS and not doubt.reference.in_code
        is_role = doubt.is_role and (stands_out or is_display_name or self._is_written_as_usual(doubt, asset))
        if is_role and self._mostly(callers, unsure):
            yield (_OF_ROLES, 0), f"it is a role that {callers} files certainly name"
        if is_role or (style == FILE_NAME and asset.kind in ("agent", "instructions")):
            for usual in dict.fromkeys((style, BARE, SET_APART) if is_role else (style,)):
                others = len(self._in_style[usual, asset.kind] - {asset.name})
                if others >= rules.assets:
                    yield (_OF_ROLES, others), f"this stack names {_counted(others, asset)} {_STYLES[usual]}"


def _words_of(title: str, rules: LearningRules) -> list[str]:
    """The traits of a title's words. One in plain Latin letters has been read by the cue words."""
    if title.isascii():
        return []
    words = ("".join(letters) for script, letters in groupby(title, script_of) if script)
    size = rules.stem_letters, rules.stem_syllables
    return [side + stem_of(word, side, *size) for word in words if len(word) > 1 for side in (BEFORE, AFTER)]


def _counted(others: int, asset: Asset) -> str:
    noun = "instructions file" if asset.kind == "instructions" else asset.kind
    return f"{others} other {noun}{'' if others == 1 else 's'}"


def _word(doubt: Doubtful, stem: str, text: str = "") -> str:
    """The word as it is written, of which only the stem is compared."""
    text = text or doubt.reference.quote
    start = text.lower().find(stem)
    return first_word(text[start:]) if start >= 0 else stem
