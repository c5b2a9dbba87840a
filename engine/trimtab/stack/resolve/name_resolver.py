"""Decide which asset a name means, or that it means none."""

from msgspec.structs import replace

from trimtab.stack.discovery import AssetLayout, FilePlace
from trimtab.stack.matches.match import Match, is_plain
from trimtab.stack.matches.wordlists import Wordlists
from trimtab.stack.model import Asset
from trimtab.stack.resolve.candidates import Candidates
from trimtab.stack.resolve.certainty import fits_kind, weigh
from trimtab.stack.resolve.names import AssetName, Names
from trimtab.stack.resolve.nearest_name import closest
from trimtab.stack.resolve.other_plugins import FOREIGN_PLUGIN
from trimtab.stack.resolve.resolution import Resolution


class NameResolver:
    def __init__(self, layout: AssetLayout, names: Names, words: Wordlists) -> None:
        self._layout, self._names, self._words, self._rules = layout, names, words, words.rules
        self._candidates = Candidates(names, words)
        self._pools: dict[tuple[object, ...], frozenset[str]] = {}

    def judge(self, place: FilePlace, match: Match, lines: int) -> list[Resolution]:
        """`lines` is the length of the file."""
        names, candidates = self._names, self._candidates
        named = answers = candidates.named(match)
        if match.namespace:
            answers = [answer for answer in named if match.namespace in names.prefixes(answer.asset)]
            answers += candidates.flattened(match)
            if named and not answers:
                return self._under_another_prefix(place, match, named)
        if self._is_data(place, match):
            answers = [answer for answer in answers if fits_kind(answer, match)]
        if not answers:
            return self._unknown(place, match)
        written = match
        if match.form == "slash" and match.kinds == self._rules.cues.sigils.get("/"):
            match = replace(match, kinds=candidates.slash_kinds(place, match, answers))
        if len(answers) > 1 and (wrapped := candidates.wrapped(place, match, answers)):
            inner = candidates.narrowed(place, match, wrapped)[0]
            if verdict := _as_wrapper(written, inner, lines <= self._rules.wrapper_lines):
                return [verdict]
        answers = candidates.narrowed(place, match, answers) if len(answers) > 1 else answers
        near = names.is_near(place, answers[0].asset)
        if not (near and fits_kind(answers[0], match)) and self._is_built_in(place, written):
            return self._unknown(place, written)
        example = not near and self._words.is_example(match)
        caller = place.source.stem if place.source else ""
        verdicts = []
        for answer in answers:
            is_role = answer.asset.kind == "agent" and self._words.is_role(answer.text)
            if verdict := weigh(match, answer, caller, near=near, example=example, is_role=is_role):
                verdicts.append(verdict)
        kinds_differ = near and len({answer.asset.kind for answer in answers}) == len(answers)
        for verdict in verdicts if len(verdicts) > 1 else ():
            if verdict.certainty == "certain":
                verdict.certainty, verdict.reason = "possible", f"{len(verdicts)} assets have this name"
                verdict.by_repetition, verdict.by_company, verdict.warning = True, True, ""
                verdict.by_convention = verdict.is_tied = not match.doubt
            # A list of skills tells the skill from the agent, but not from another skill.
            verdict.by_company &= kinds_differ
            verdict.by_convention &= kinds_differ
        return verdicts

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
        if match.kinds == ("registry",) and (match.form == "manifest" or not match.cue):
            return [Resolution("external", FOREIGN_PLUGIN)]
        if not match.must_exist or not self._words.is_meant(match, match.name):
            return []
        if self._is_data(place, match):
            return []
        what = match.kinds[0] if match.kinds else "asset"
        reason = f"no {what} has this name"
        if match.namespace:
            if match.namespace not in self._names.own_namespaces:
                is_call = invoked or (match.cue == "verb" and not is_plain(match.name))
                return [Resolution("external", "its plugin is not in this repository")] if is_call else []
            if not invoked and (match.in_code or "_" in match.name):
                return []  # `server:get_build` is a tool of the plugin's MCP server
            reason = f"{match.namespace} has no {what} of this name"
        if not match.exact and match.name in self._names.other_files:
            return []
        nearest = self.nearest(match)
        # Which skills a plugin has is not written here. But a name much like one of ours is a slip.
        plugins = self._names.enabled_plugins
        if plugins and "skill" in match.kinds and not (match.namespace or nearest or match.in_catalogue):
            reason = f"it may belong to a plugin that the settings enable: {', '.join(sorted(plugins))}"
            return [Resolution("external", reason)]
        return [Resolution("dangling", reason, nearest=nearest)]

    def _is_data(self, place: FilePlace, match: Match) -> bool:
        """Whether it is the value of a key that points at nothing in such a file, as in a page to fill in."""
        holders = self._rules.keys.holders.get(match.key) if match.form == "key" else None
        source = place.source
        return bool(holders and source and (source.kind not in holders or source.id != place.file))

    def _under_another_prefix(
        self, place: FilePlace, match: Match, answers: list[AssetName]
    ) -> list[Resolution]:
        unknown = self._unknown(place, match)
        if is_plain(match.name) or match.namespace in self._names.declared | self._names.own_namespaces:
            return unknown
        answers = self._candidates.narrowed(place, match, answers)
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


def _as_wrapper(match: Match, inner: AssetName, is_short: bool) -> Resolution | None:
    """What an asset's own name says about `inner`, which has that name too; None if it speaks of itself."""
    asset = inner.asset
    is_word = is_plain(match.name) and not (match.cue or match.marked or match.namespace or match.set_apart)
    if is_word or match.doubt or match.quote.startswith("#"):
        return None
    # A long command shows with a slash how it is called itself. A short one does little but hand over.
    is_usage = match.form == "slash" and match.kinds[0] != asset.kind
    if is_short or (not is_usage and (match.cue or match.namespace or (match.marked and match.set_apart))):
        return Resolution(
            "certain", f"it wraps the {asset.kind} of that name", asset, inner.origin, inner.gone
        )
    if is_usage or not match.marked:
        return None
    reason = f"it may mean itself, or the {asset.kind} of that name"
    return Resolution("possible", reason, asset, inner.origin, inner.gone, by_repetition=True)
