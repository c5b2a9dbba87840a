"""Decide what a name refers to, and how surely."""

from functools import cached_property

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.discovery import Place
from trimtab.stack.model import Asset
from trimtab.stack.names import Answer, Names
from trimtab.stack.nearness import closest
from trimtab.stack.prose import ADJECTIVE
from trimtab.stack.sighting import CUE_STRENGTH, Sighting, is_plain
from trimtab.stack.verdict import Verdict

_RUN_BY_NAME = ("skill", "agent")


class NameJudge:
    def __init__(self, names: Names, rules: ScanRules) -> None:
        self._names, self._rules = names, rules

    @cached_property
    def _own_namespaces(self) -> set[str]:
        return self._names.own_namespaces()

    def judge(self, place: Place, sighting: Sighting) -> list[Verdict]:
        named = self._names.answers.get(sighting.name.lower(), [])
        answers = [answer for answer in named if _is_spelled(answer, sighting)]
        if sighting.namespace and answers:
            under = [a for a in answers if sighting.namespace in self._names.prefixes(a.asset)]
            if not under:
                return self._unknown(place, sighting) or self._under_another_prefix(place, sighting, answers)
            answers = under
        answers = self._choose(place, sighting, answers) if answers else answers
        if not answers:
            return self._unknown(place, sighting)
        if not sighting.namespace and self._is_built_in(sighting):
            if not any(self._names.is_near(place, a.asset) and _fits_kind(a, sighting) for a in answers):
                return self._unknown(place, sighting)
        verdicts = [verdict for answer in answers if (verdict := self._weigh(place, sighting, answer))]
        if len(verdicts) < 2:
            return verdicts
        reason = f"{len(verdicts)} assets have this name"
        return [
            v._replace(
                certainty="possible", reason=reason, warning="", wants_support=v.certainty == "certain"
            )
            for v in verdicts
        ]

    def _choose(self, place: Place, sighting: Sighting, answers: list[Answer]) -> list[Answer]:
        """Narrow down by kind, by nearness, and then by which name and which kind is likelier."""
        if len(answers) == 1:
            return answers
        fitting = [answer for answer in answers if _fits_kind(answer, sighting)]
        if (
            fitting
            and sighting.cue != "call"
            and not any(self._names.is_near(place, a.asset) for a in fitting)
        ):
            fitting = [answer for answer in answers if self._names.is_near(place, answer.asset)] or fitting
        answers = self._names.nearest(place, fitting or answers)
        if len(answers) == 1:
            return answers

        def likelihood(answer: Answer) -> tuple[int, ...]:
            asset, kinds = answer.asset, sighting.kinds
            is_self = place.source is not None and asset.id == place.source.id
            # "The `x` skill" means a skill, even one that is gone, before a command of that name.
            by_kind = -kinds.index(asset.kind) if asset.kind in kinds else 0
            return (
                not (is_self and sighting.key != "" and sighting.form == "key"),
                by_kind if sighting.cue == "word" else 0,
                not answer.gone,
                answer.origin != "title",
                by_kind,
                answer.text == asset.name,
                is_self and not sighting.cue,
                asset.kind in _RUN_BY_NAME,
                asset.kind != "template",
                _shared_folders(place.file, asset.id)
                if asset.kind == answers[0].asset.kind == answers[-1].asset.kind
                else 0,
            )

        ranks = [likelihood(answer) for answer in answers]
        best = max(ranks)
        return list({a.asset.id: a for a, rank in zip(answers, ranks, strict=True) if rank == best}.values())

    def _weigh(self, place: Place, sighting: Sighting, answer: Answer) -> Verdict | None:
        asset, strength = answer.asset, CUE_STRENGTH[sighting.cue]
        plain = is_plain(sighting.name) and not sighting.namespace
        fits = _fits_kind(answer, sighting)
        near = self._names.is_near(place, asset)
        if not fits and (plain or answer.origin == "title"):
            if not near or not (
                sighting.cue == "word"
                and sighting.marked
                or sighting.form in ("key", "handoff", "call", *self._rules.cues.arguments)
            ):
                return None
        if plain and not sighting.cue and (sighting.doubt or not near or sighting.form != "backticks"):
            return None
        if plain and not near and strength < CUE_STRENGTH["word"]:
            return None
        doubt = self._doubt(sighting, answer, near, plain)
        if doubt:
            supportable = sighting.form == "backticks" or not (
                plain or sighting.doubt or answer.origin == "title"
            )
            return Verdict("possible", doubt, asset, answer.origin, answer.gone, wants_support=supportable)
        if sighting.namespace:
            reason = f"it is called under the namespace {sighting.namespace}"
        else:
            reason = sighting.evidence or (
                "it is the asset's exact name" + " in backticks" * (sighting.form == "backticks")
            )
        return Verdict(
            "certain", reason, asset, answer.origin, answer.gone, self._warning(place, sighting, answer)
        )

    def _doubt(self, sighting: Sighting, answer: Answer, near: bool, plain: bool) -> str:
        """Why it may be a coincidence, or nothing."""
        kind, strength = answer.asset.kind, CUE_STRENGTH[sighting.cue]
        if sighting.namespace:
            return ""
        if sighting.doubt and not (sighting.doubt == ADJECTIVE and kind == "agent"):
            return sighting.doubt
        if answer.origin == "title" and sighting.name.islower():
            return "it may describe the work rather than name the asset"
        if plain and not sighting.cue:
            return "it is a plain word, and nothing says that the asset is meant"
        if not _fits_kind(answer, sighting) and sighting.form in ("slash", "dollar", "at") and not near:
            return f"{_a(kind)} is not called that way"
        if kind in ("instructions", "template") and not (sighting.kinds and _fits_kind(answer, sighting)):
            if plain or not sighting.marked:
                return f"{_a(kind)} is usually named by its path"
        if not near:
            if sighting.in_code and sighting.cue != "call":
                return "it stands in an example, and the asset is in another plugin"
            if strength < CUE_STRENGTH["verb"] and sighting.form != "backticks":
                return "it is a weak match, and the asset is in another plugin"
            if plain and not sighting.marked and sighting.cue != "call":
                return "it is a plain word, and the asset is in another plugin"
        return ""

    def _warning(self, place: Place, sighting: Sighting, answer: Answer) -> str:
        asset = answer.asset
        if sighting.cue in ("word", "call") and sighting.kinds and not _fits_kind(answer, sighting):
            if sighting.kinds[0] in _RUN_BY_NAME and sighting.form != "at":
                return f"it is called as {_a(sighting.kinds[0])}, but it is {_a(asset.kind)}"
        if sighting.cue != "call" and not sighting.namespace:
            return ""
        callable_kind = asset.kind not in ("instructions", "template", "registry")
        if callable_kind and sighting.name != asset.name.rpartition(":")[2] and answer.origin != "title":
            return f"the host calls this {asset.kind} {asset.name}, not {sighting.name}"
        exact = sighting.form in ("call", *self._rules.cues.arguments)
        if exact and asset.kind == "agent" and asset.namespace and not sighting.namespace and not asset.host:
            return f"a plugin's agent needs its prefix: {asset.namespace}:{asset.name}"
        return ""

    def _is_built_in(self, sighting: Sighting) -> bool:
        name = sighting.name.lower()
        kinds = sighting.kinds if sighting.cue in ("call", "word") else ()
        return any(name in self._rules.built_in.get(kind, ()) for kind in kinds)

    def _unknown(self, place: Place, sighting: Sighting) -> list[Verdict]:
        """Nothing fits: it is external, dangling, or no reference at all."""
        invoked = sighting.cue in ("call", "word")
        if sighting.namespace:
            if sighting.namespace not in self._own_namespaces:
                return (
                    [Verdict("external", "its plugin is not in this repository")]
                    if invoked and sighting.must_exist
                    else []
                )
            if not (sighting.must_exist and (invoked or not sighting.in_code)):
                return []
            if not (
                invoked
                or sighting.cue == "verb"
                or sighting.form == "catalogue"
                or not is_plain(sighting.namespace + sighting.name)
                or sighting.marked
            ):
                return []
        elif self._is_built_in(sighting):
            return (
                [Verdict("external", "it is built into the host")]
                if sighting.must_exist or sighting.cue == "call"
                else []
            )
        elif sighting.kinds == ("registry",) and sighting.form == "manifest":
            return [Verdict("external", "this plugin is not in this repository")]
        elif not sighting.must_exist:
            return []
        if place.source is None:
            return []
        what = sighting.kinds[0] if sighting.kinds else "asset"
        reason = (
            f"{sighting.namespace} has no {what} of this name"
            if sighting.namespace
            else f"no {what} has this name"
        )
        return [Verdict("dangling", reason, nearest=self._nearest(place, sighting))]

    def _under_another_prefix(self, place: Place, sighting: Sighting, answers: list[Answer]) -> list[Verdict]:
        near = [a for a in self._choose(place, sighting, answers) if self._names.is_near(place, a.asset)]
        reason = f"the name fits, but nothing here is known as {sighting.namespace}"
        distinct = not is_plain(sighting.name)
        return [Verdict("possible", reason, a.asset, a.origin, a.gone) for a in near if distinct]

    def _nearest(self, place: Place, sighting: Sighting) -> str:
        living = self._living
        if sighting.namespace:
            pools = [[a for a in living if sighting.namespace in self._names.prefixes(a)]]
        else:
            pools = [[asset for asset in living if asset.kind in sighting.kinds]]
        for pool in (*pools, living):
            if found := closest(sighting.name, (asset.name for asset in pool), self._rules.nearest_likeness):
                return found
        return ""

    def successor_of(self, place: Place, sighting: Sighting, former: Asset) -> str:
        """The likeliest new name of something that has gone."""
        same = next((asset for asset in self._living if asset.id == former.id), None)
        return same.name if same else self._nearest(place, sighting)

    @cached_property
    def _living(self) -> list[Asset]:
        found = {a.asset.id: a.asset for each in self._names.answers.values() for a in each if not a.gone}
        return [asset for asset in found.values() if asset.kind != "registry"]


def _is_spelled(answer: Answer, sighting: Sighting) -> bool:
    """Whether the text can mean this name. Another spelling needs a word such as "agent" beside it."""
    if answer.asset.kind == "registry":
        return sighting.kinds == ("registry",) and (sighting.marked or sighting.cue == "call")
    if answer.origin != "title" and sighting.name == answer.text:
        return True
    if sighting.cue not in ("word", "call", "section") or answer.asset.kind not in sighting.kinds[:1]:
        return False
    return sighting.form not in ("key", "handoff", "manifest", "call") and not sighting.name.isupper()


def _fits_kind(answer: Answer, sighting: Sighting) -> bool:
    return not sighting.kinds or answer.asset.kind in sighting.kinds


def _shared_folders(one: str, other: str) -> int:
    pairs = zip(one.split("/")[:-1], other.split("/")[:-1], strict=False)
    return next(
        (index for index, (a, b) in enumerate(pairs) if a != b), min(one.count("/"), other.count("/"))
    )


def _a(kind: str) -> str:
    return (
        "an instructions file" if kind == "instructions" else f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"
    )
