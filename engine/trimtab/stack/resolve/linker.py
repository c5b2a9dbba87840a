"""Turn one file's matches into references."""

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.discovery import AssetLayout, FilePlace
from trimtab.stack.matches.match import Match
from trimtab.stack.matches.wordlists import Wordlists
from trimtab.stack.model import Reference, Stack
from trimtab.stack.resolve.name_resolver import NameResolver
from trimtab.stack.resolve.names import Names
from trimtab.stack.resolve.path_resolver import PathResolver
from trimtab.stack.resolve.resolution import Resolution
from trimtab.stack.resolve.support import supported


class Linker:
    def __init__(self, layout: AssetLayout, names: Names, rules: ScanRules, earlier: Stack | None) -> None:
        self._rules = rules
        words = Wordlists(rules)
        self._by_name = NameResolver(layout, names, words)
        self._by_path = PathResolver(layout, names, words, earlier)

    def link(self, place: FilePlace, matches: list[Match]) -> tuple[list[Reference], bool]:
        """The file's references, and whether it holds a catalogue."""
        judged: list[tuple[Match, Resolution]] = []
        covered = 0
        for match in matches:
            if match.is_path:
                verdicts = self._by_path.judge(place, match)
                covered = match.end if verdicts else covered
            else:
                verdicts = self._by_name.judge(place, match) if match.start >= covered else []
            judged += [(match, verdict) for verdict in verdicts]
        listed = {v.target.id for s, v in judged if s.in_catalogue and v.target and v.certainty == "certain"}
        in_block = any(s.in_catalogue and not (s.kinds or s.is_path) for s, _ in judged)
        is_catalogue = in_block or len(listed) >= self._rules.catalogue_entries
        if not is_catalogue:
            judged = [
                (s, v) for s, v in judged if s.is_path or not (s.in_catalogue and v.certainty == "dangling")
            ]
        if sum(match.name == "SKILL.md" for match in matches) >= self._rules.tutorial_mentions:
            judged = [(s, v) for s, v in judged if s.exact or not (s.is_path and v.certainty == "dangling")]
        found = (
            self._reference(place, match, verdict)
            for match, verdict in supported(judged, self._rules.company)
        )
        return [reference for reference in found if reference], is_catalogue

    def _reference(self, place: FilePlace, match: Match, verdict: Resolution) -> Reference | None:
        certainty, reason, nearest = verdict.certainty, verdict.reason, verdict.nearest
        target, former = verdict.target.id if verdict.target else "", ""
        if certainty == "latent" or (certainty != "certain" and (place.source is None or verdict.gone)):
            return None
        if verdict.gone and verdict.target:
            former = target
            if place.source:
                certainty, target = "dangling", ""
                reason = f"it meant the {verdict.target.kind} {verdict.target.name}, which is gone or renamed"
                if match.is_path:
                    nearest = self._by_path.missing.nearest(place, match.name.rstrip("/"))
                else:
                    nearest = self._by_name.nearest(match, verdict.target)
        return Reference(
            place.source.id if place.source else "",
            target,
            place.file,
            match.line,
            match.column,
            match.start,
            match.end,
            match.name,
            "display-name" if match.form == "name" and " " in match.name else match.form,
            certainty if place.source else "mention",
            reason,
            match.quote,
            verdict.origin,
            match.namespace,
            match.key,
            verdict.target_file,
            match.in_code,
            "" if former else verdict.warning,
            nearest,
            former,
            match.cue,
        )
