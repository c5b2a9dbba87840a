"""Turn one file's sightings into references."""

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.discovery import Layout, Place
from trimtab.stack.judging.name_judge import NameJudge
from trimtab.stack.judging.names import Names
from trimtab.stack.judging.path_judge import PathJudge
from trimtab.stack.judging.support import supported
from trimtab.stack.judging.verdict import Verdict
from trimtab.stack.model import Reference, Stack
from trimtab.stack.sightings.sighting import Sighting
from trimtab.stack.sightings.wordlists import Wordlists


class Linker:
    def __init__(self, layout: Layout, names: Names, rules: ScanRules, earlier: Stack | None) -> None:
        self._rules = rules
        words = Wordlists(rules)
        self._by_name = NameJudge(layout, names, words)
        self._by_path = PathJudge(layout, names, words, earlier)

    def link(self, place: Place, sightings: list[Sighting]) -> tuple[list[Reference], bool]:
        """The file's references, and whether it holds a catalogue."""
        judged: list[tuple[Sighting, Verdict]] = []
        covered = 0
        for sighting in sightings:
            if sighting.is_path:
                verdicts = self._by_path.judge(place, sighting)
                covered = sighting.end if verdicts else covered
            else:
                verdicts = self._by_name.judge(place, sighting) if sighting.start >= covered else []
            judged += [(sighting, verdict) for verdict in verdicts]
        listed = {v.target.id for s, v in judged if s.in_catalogue and v.target and v.certainty == "certain"}
        in_block = any(s.in_catalogue and not (s.kinds or s.is_path) for s, _ in judged)
        is_catalogue = in_block or len(listed) >= self._rules.catalogue_entries
        if not is_catalogue:
            judged = [
                (s, v) for s, v in judged if s.is_path or not (s.in_catalogue and v.certainty == "dangling")
            ]
        if sum(sighting.name == "SKILL.md" for sighting in sightings) >= self._rules.tutorial_mentions:
            judged = [(s, v) for s, v in judged if s.exact or not (s.is_path and v.certainty == "dangling")]
        found = (
            self._reference(place, sighting, verdict)
            for sighting, verdict in supported(judged, self._rules.company)
        )
        return [reference for reference in found if reference], is_catalogue

    def _reference(self, place: Place, sighting: Sighting, verdict: Verdict) -> Reference | None:
        certainty, reason, nearest = verdict.certainty, verdict.reason, verdict.nearest
        target, former = verdict.target.id if verdict.target else "", ""
        if certainty == "latent" or (certainty != "certain" and (place.source is None or verdict.gone)):
            return None
        if verdict.gone and verdict.target:
            former = target
            if place.source:
                certainty, target = "dangling", ""
                reason = f"it meant the {verdict.target.kind} {verdict.target.name}, which is gone or renamed"
                if sighting.is_path:
                    nearest = self._by_path.missing.nearest(place, sighting.name.rstrip("/"))
                else:
                    nearest = self._by_name.nearest(sighting, verdict.target)
        return Reference(
            place.source.id if place.source else "",
            target,
            place.file,
            sighting.line,
            sighting.column,
            sighting.start,
            sighting.end,
            sighting.name,
            "display-name" if sighting.form == "name" and " " in sighting.name else sighting.form,
            certainty if place.source else "mention",
            reason,
            sighting.quote,
            verdict.origin,
            sighting.namespace,
            sighting.key,
            verdict.target_file,
            sighting.in_code,
            "" if former else verdict.warning,
            nearest,
            former,
            sighting.cue,
        )
