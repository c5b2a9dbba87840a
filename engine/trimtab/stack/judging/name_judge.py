"""Decide which asset a name means, or that it means none."""

from trimtab.stack.discovery import Layout, Place
from trimtab.stack.formats import shared_depth
from trimtab.stack.judging.names import Answer, Names
from trimtab.stack.judging.nearness import closest
from trimtab.stack.judging.verdict import Verdict
from trimtab.stack.judging.weighing import fits_kind, weigh
from trimtab.stack.model import Asset
from trimtab.stack.sightings.sighting import Sighting, is_plain
from trimtab.stack.sightings.wordlists import Wordlists

_ABBREVIATION = 3
_CALLED_BY_BARE_NAME = ("skill", "agent")


class NameJudge:
    def __init__(self, layout: Layout, names: Names, words: Wordlists) -> None:
        self._layout, self._names, self._words, self._rules = layout, names, words, words.rules
        self._pools: dict[tuple[object, ...], frozenset[str]] = {}

    def judge(self, place: Place, sighting: Sighting) -> list[Verdict]:
        names = self._names
        answers = [a for a in names.answers.get(sighting.name.lower(), ()) if _is_spelled(a, sighting)]
        if sighting.namespace and answers:
            under = [answer for answer in answers if sighting.namespace in names.prefixes(answer.asset)]
            if not under:
                return self._under_another_prefix(place, sighting, answers)
            answers = under
        if not answers:
            return self._unknown(place, sighting)
        if len(answers) > 1:
            answers = self._choose(place, sighting, answers)
        near = names.is_near(place, answers[0].asset)
        if not (near and fits_kind(answers[0], sighting)) and self._is_built_in(sighting):
            return self._unknown(place, sighting)
        example = not near and self._words.is_example(sighting)
        caller = place.source.stem if place.source else ""
        verdicts = [v for a in answers if (v := weigh(sighting, a, caller, near=near, example=example))]
        kinds_differ = near and len({answer.asset.kind for answer in answers}) == len(answers)
        for verdict in verdicts if len(verdicts) > 1 else ():
            if verdict.certainty == "certain":
                verdict.certainty, verdict.reason = "possible", f"{len(verdicts)} assets have this name"
                verdict.by_repetition, verdict.by_company, verdict.warning = True, True, ""
            verdict.by_company &= kinds_differ  # a list of skills tells the skill from the agent
        return verdicts

    def _choose(self, place: Place, sighting: Sighting, answers: list[Answer]) -> list[Answer]:
        """Narrow down by kind, by nearness, and then by which name and which kind is likelier."""
        fitting = [answer for answer in answers if fits_kind(answer, sighting)]
        if sighting.cue != "call" and not any(self._names.is_near(place, a.asset) for a in fitting):
            fitting = [answer for answer in answers if self._names.is_near(place, answer.asset)] or fitting
        answers = self._names.nearest(place, fitting or answers)
        if len(answers) == 1:
            return answers
        one_kind = len({answer.asset.kind for answer in answers}) == 1

        def likelihood(answer: Answer) -> tuple[int, ...]:
            asset, kinds = answer.asset, sighting.kinds
            is_self = place.source is not None and asset.id == place.source.id
            by_kind = -kinds.index(asset.kind) if asset.kind in kinds else 0
            return (
                not (is_self and sighting.exact),
                # "The `x` skill" means a skill, even one that is gone, before a command of that name.
                by_kind if sighting.cue == "word" else 0,
                not answer.gone,
                bool(sighting.namespace) and sighting.namespace == asset.namespace,
                answer.origin != "title",
                by_kind,
                is_self and not sighting.cue,
                sighting.name.endswith(asset.kind),
                asset.kind in _CALLED_BY_BARE_NAME,
                asset.kind != "template",
                answer.text == asset.name and (one_kind or sighting.cue != ""),
                one_kind and shared_depth(place.file, asset.id),
            )

        ranks = [likelihood(answer) for answer in answers]
        best = max(ranks)
        return list({a.asset.id: a for a, rank in zip(answers, ranks, strict=True) if rank == best}.values())

    def _is_built_in(self, sighting: Sighting) -> bool:
        if sighting.namespace or sighting.cue not in ("call", "word", "section"):
            return False
        return any(sighting.name.lower() in self._rules.built_in.get(kind, ()) for kind in sighting.kinds)

    def _unknown(self, place: Place, sighting: Sighting) -> list[Verdict]:
        """Nothing fits: it is external, dangling, or no reference at all."""
        if place.source is None:
            return []
        invoked = sighting.cue in ("call", "word")
        if self._is_built_in(sighting):
            return [Verdict("external", "it is built into the host")] if invoked else []
        if sighting.form == "manifest" and sighting.kinds == ("registry",):
            return [Verdict("external", "this plugin is not in this repository")]
        if not sighting.must_exist or not self._words.is_meant(sighting, sighting.name):
            return []
        what = sighting.kinds[0] if sighting.kinds else "asset"
        reason = f"no {what} has this name"
        if sighting.namespace:
            if sighting.namespace not in self._names.own_namespaces:
                is_call = invoked or (sighting.cue == "verb" and not is_plain(sighting.name))
                return [Verdict("external", "its plugin is not in this repository")] if is_call else []
            if sighting.in_code and not invoked:
                return []
            reason = f"{sighting.namespace} has no {what} of this name"
        if not sighting.exact and sighting.name in self._names.other_files:
            return []
        return [Verdict("dangling", reason, nearest=self.nearest(sighting))]

    def _under_another_prefix(self, place: Place, sighting: Sighting, answers: list[Answer]) -> list[Verdict]:
        unknown = self._unknown(place, sighting)
        if is_plain(sighting.name) or sighting.namespace in self._names.declared | self._names.own_namespaces:
            return unknown
        answers = self._choose(place, sighting, answers)
        reason = f"the name fits, but nothing here is known as {sighting.namespace}"
        if len(answers) == 1 and answers[0].asset.namespace.endswith(f"-{sighting.namespace}"):
            asset, _, origin, gone = answers[0]
            warning = f"its plugin is called {asset.namespace}"
            return [
                Verdict(
                    "certain", "it is called under the end of its plugin's name", asset, origin, gone, warning
                )
            ]
        near = [answer for answer in answers if self._names.is_near(place, answer.asset)]
        return [Verdict("possible", reason, a.asset, a.origin, a.gone) for a in near] or unknown

    def nearest(self, sighting: Sighting, former: Asset | None = None) -> str:
        """The existing name that was most likely meant: of that plugin or kind, if one is close."""
        if former and former.id in self._layout.assets:
            return self._layout.assets[former.id].name
        pools = self._pool(sighting.namespace, sighting.kinds), self._pool("", None)
        found = (closest(sighting.name, pool, self._rules.nearest_likeness) for pool in pools)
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


def _is_spelled(answer: Answer, sighting: Sighting) -> bool:
    """Whether the text can mean this name. Another spelling needs a word such as "agent" beside it."""
    if answer.asset.kind == "registry":
        return sighting.kinds == ("registry",) and (
            sighting.exact or (sighting.marked and sighting.cue == "word")
        )
    if sighting.name == answer.text and answer.origin != "title":
        return True
    # "The QA agent" is an abbreviation, where "REVIEW" is a state or a constant.
    shouted = sighting.name.isupper() and not (sighting.cue == "word" and len(sighting.name) <= _ABBREVIATION)
    return answer.asset.kind in sighting.kinds[:1] and not sighting.exact and not shouted
