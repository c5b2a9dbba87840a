"""Decide which asset a name means, or that it means none."""

from trimtab.stack.discovery import AssetLayout, FilePlace
from trimtab.stack.formats import shared_depth
from trimtab.stack.matches.match import Match, is_plain
from trimtab.stack.matches.wordlists import Wordlists
from trimtab.stack.model import Asset
from trimtab.stack.resolve.certainty import fits_kind, weigh
from trimtab.stack.resolve.names import AssetName, Names
from trimtab.stack.resolve.nearest_name import closest
from trimtab.stack.resolve.resolution import Resolution

_ABBREVIATION = 3
_CALLED_BY_BARE_NAME = ("skill", "agent")


class NameResolver:
    def __init__(self, layout: AssetLayout, names: Names, words: Wordlists) -> None:
        self._layout, self._names, self._words, self._rules = layout, names, words, words.rules
        self._pools: dict[tuple[object, ...], frozenset[str]] = {}

    def judge(self, place: FilePlace, match: Match) -> list[Resolution]:
        names = self._names
        answers = [a for a in names.answers.get(match.name.lower(), ()) if _is_spelled(a, match)]
        if match.namespace and answers:
            under = [answer for answer in answers if match.namespace in names.prefixes(answer.asset)]
            if not under:
                return self._under_another_prefix(place, match, answers)
            answers = under
        if not answers:
            return self._unknown(place, match)
        if len(answers) > 1:
            answers = self._choose(place, match, answers)
        near = names.is_near(place, answers[0].asset)
        if not (near and fits_kind(answers[0], match)) and self._is_built_in(place, match):
            return self._unknown(place, match)
        example = not near and self._words.is_example(match)
        caller = place.source.stem if place.source else ""
        verdicts = [v for a in answers if (v := weigh(match, a, caller, near=near, example=example))]
        kinds_differ = near and len({answer.asset.kind for answer in answers}) == len(answers)
        for verdict in verdicts if len(verdicts) > 1 else ():
            if verdict.certainty == "certain":
                verdict.certainty, verdict.reason = "possible", f"{len(verdicts)} assets have this name"
                verdict.by_repetition, verdict.by_company, verdict.warning = True, True, ""
            verdict.by_company &= kinds_differ  # a list of skills tells the skill from the agent
        return verdicts

    def _choose(self, place: FilePlace, match: Match, answers: list[AssetName]) -> list[AssetName]:
        """Narrow down by kind, by nearness, and then by which name and which kind is likelier."""
        fitting = [answer for answer in answers if fits_kind(answer, match)]
        if match.cue != "call" and not any(self._names.is_near(place, a.asset) for a in fitting):
            fitting = [answer for answer in answers if self._names.is_near(place, answer.asset)] or fitting
        answers = self._names.nearest(place, fitting or answers)
        if len(answers) == 1:
            return answers
        one_kind = len({answer.asset.kind for answer in answers}) == 1

        def likelihood(answer: AssetName) -> tuple[int, ...]:
            asset, kinds = answer.asset, match.kinds
            is_self = place.source is not None and asset.id == place.source.id
            by_kind = -kinds.index(asset.kind) if asset.kind in kinds else 0
            return (
                not (is_self and match.exact),
                # "The `x` skill" means a skill, even one that is gone, before a command of that name.
                by_kind if match.cue == "word" else 0,
                not answer.gone,
                bool(match.namespace) and match.namespace == asset.namespace,
                answer.origin != "title",
                by_kind,
                is_self and not match.cue,
                match.name.endswith(asset.kind),
                asset.kind in _CALLED_BY_BARE_NAME,
                asset.kind != "template",
                answer.text == asset.name and (one_kind or match.cue != ""),
                one_kind and shared_depth(place.file, asset.id),
            )

        ranks = [likelihood(answer) for answer in answers]
        best = max(ranks)
        return list({a.asset.id: a for a, rank in zip(answers, ranks, strict=True) if rank == best}.values())

    def _is_built_in(self, place: FilePlace, match: Match) -> bool:
        if match.namespace or match.cue not in ("call", "word", "section"):
            return False
        return self._layout.is_built_in(place, match.name, match.kinds)

    def _unknown(self, place: FilePlace, match: Match) -> list[Resolution]:
        """Nothing fits: it is external, dangling, or no reference at all."""
        if place.source is None:
            return []
        invoked = match.cue in ("call", "word")
        if self._is_built_in(place, match):
            return [Resolution("external", "it is built into the host")] if invoked else []
        if match.form == "manifest" and match.kinds == ("registry",):
            return [Resolution("external", "this plugin is not in this repository")]
        if not match.must_exist or not self._words.is_meant(match, match.name):
            return []
        what = match.kinds[0] if match.kinds else "asset"
        reason = f"no {what} has this name"
        if match.namespace:
            if match.namespace not in self._names.own_namespaces:
                is_call = invoked or (match.cue == "verb" and not is_plain(match.name))
                return [Resolution("external", "its plugin is not in this repository")] if is_call else []
            if match.in_code and not invoked:
                return []
            reason = f"{match.namespace} has no {what} of this name"
        if not match.exact and match.name in self._names.other_files:
            return []
        return [Resolution("dangling", reason, nearest=self.nearest(match))]

    def _under_another_prefix(
        self, place: FilePlace, match: Match, answers: list[AssetName]
    ) -> list[Resolution]:
        unknown = self._unknown(place, match)
        if is_plain(match.name) or match.namespace in self._names.declared | self._names.own_namespaces:
            return unknown
        answers = self._choose(place, match, answers)
        reason = f"the name fits, but nothing here is known as {match.namespace}"
        if len(answers) == 1 and answers[0].asset.namespace.endswith(f"-{match.namespace}"):
            asset, _, origin, gone = answers[0]
            warning = f"its plugin is called {asset.namespace}"
            return [
                Resolution(
                    "certain", "it is called under the end of its plugin's name", asset, origin, gone, warning
                )
            ]
        near = [answer for answer in answers if self._names.is_near(place, answer.asset)]
        return [Resolution("possible", reason, a.asset, a.origin, a.gone) for a in near] or unknown

    def nearest(self, match: Match, former: Asset | None = None) -> str:
        """The existing name that was most likely meant: of that plugin or kind, if one is close."""
        if former and former.id in self._layout.assets:
            return self._layout.assets[former.id].name
        pools = self._pool(match.namespace, match.kinds), self._pool("", None)
        found = (closest(match.name, pool, self._rules.nearest_likeness) for pool in pools)
        return next(filter(None, found), "")

    def _pool(self, namespace: str, kinds: tuple[str, ...] | None) -> frozenset[str]:
        """The names under a namespace, else those of some kinds, else all."""
        if (namespace, kinds) not in self._pools:
            self._pools[namespace, kinds] = frozenset(
                asset.name
                for asset in self._layout.assets.values()
                if asset.kind != "registry" and asset.stem
                if (
                    namespace in self._names.prefixes(asset)
                    if namespace
                    else kinds is None or asset.kind in kinds
                )
            )
        return self._pools[namespace, kinds]


def _is_spelled(answer: AssetName, match: Match) -> bool:
    """Whether the text can mean this name. Another spelling needs a word such as "agent" beside it."""
    if answer.asset.kind == "registry":
        return match.kinds == ("registry",) and (match.exact or (match.marked and match.cue == "word"))
    if match.name == answer.text and answer.origin != "title":
        return True
    # "The QA agent" is an abbreviation, where "REVIEW" is a state or a constant.
    shouted = match.name.isupper() and not (match.cue == "word" and len(match.name) <= _ABBREVIATION)
    return answer.asset.kind in match.kinds[:1] and not match.exact and not shouted
