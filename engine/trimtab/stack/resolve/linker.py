"""Turn one file's matches into references."""

from collections import Counter

from msgspec.structs import replace

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.discovery import AssetLayout, FilePlace
from trimtab.stack.matches.match import ARGUMENT_OF, OTHER_FILE, TITLE, WORD, FileMatches, Match, is_plain
from trimtab.stack.matches.wordlists import Wordlists
from trimtab.stack.model import Asset, Reference, Stack
from trimtab.stack.resolve.evidence import Evidence
from trimtab.stack.resolve.name_resolver import NameResolver
from trimtab.stack.resolve.names import Names
from trimtab.stack.resolve.path_resolver import PathResolver
from trimtab.stack.resolve.resolution import Resolution
from trimtab.stack.resolve.samples import without_samples
from trimtab.stack.resolve.support import Judged, supported
from trimtab.stack.resolve.usage import (
    ANY_STYLE,
    BARE,
    FILE_NAME,
    IN_WORDS,
    SET_APART,
    Doubtful,
    Usage,
)


class Linker:
    def __init__(self, layout: AssetLayout, names: Names, rules: ScanRules, earlier: Stack | None) -> None:
        self._names, self._rules = names, rules
        words = Wordlists(rules)
        self._by_name = NameResolver(layout, names, words)
        self._by_path = PathResolver(layout, names, words, earlier)

    def link(self, place: FilePlace, found: FileMatches) -> tuple[list[Reference], bool, Usage]:
        """The file's references, whether it holds a catalogue, and how it writes them."""
        matches = found.found
        judged: list[tuple[Match, Resolution]] = []
        covered = 0
        elsewhere = set()
        for match in matches:
            if match.is_path:
                verdicts = self._by_path.judge(place, match)
                covered = match.end if verdicts else covered
                if not verdicts and "/" in match.name:
                    elsewhere.add(match.name.rpartition("/")[2])
            else:
                verdicts = self._by_name.judge(place, match, found.lines) if match.start >= covered else []
            for verdict in verdicts:
                judged.append((match, verdict))
        for match, verdict in judged if elsewhere else ():
            if match.form == FILE_NAME and match.name in elsewhere and verdict.certainty == "certain":
                verdict.certainty, verdict.reason = "possible", "the file also names one in another folder"
        listed = {v.target.id for s, v in judged if s.in_catalogue and v.target and v.certainty == "certain"}
        in_block = any(s.in_catalogue and not (s.kinds or s.is_path) for s, _ in judged)
        is_catalogue = in_block or len(listed) >= self._rules.catalogue_entries
        if not is_catalogue:
            judged = [
                (s, v) for s, v in judged if s.is_path or not (s.in_catalogue and v.certainty == "dangling")
            ]
        if any(verdict.certainty == "dangling" for _, verdict in judged):
            judged = without_samples(place, judged, matches, self._rules)
            Evidence(place, matches, judged, self._by_path, self._names.declared, self._rules).mark_unproven()
        judged = supported(judged, self._rules.company)
        references = (self._reference(place, match, verdict) for match, verdict in judged)
        return list(filter(None, references)), is_catalogue, self._usage(place, judged, found.counts)

    def _usage(self, place: FilePlace, judged: Judged, counts: dict[str, int]) -> Usage:
        """Only assets' files teach the conventions, but a README follows them too."""
        doubtful, styles = [], set()
        titles: set[str] = set()
        targets: dict[str, list[str]] = {}
        candidates = Counter(match.start for match, verdict in judged if verdict.certainty != "certain")
        for match, verdict in judged:
            asset, traits = verdict.target, match.traits
            if asset and verdict.certainty == "certain":
                if asset.stem.isalnum() and counts.get(word := WORD + asset.stem.lower()):
                    counts[word] -= 1
                if asset.kind == "agent":
                    styles.add((ANY_STYLE, asset.id))
            if asset is None or match.exact or (match.is_path and match.form != FILE_NAME):
                continue  # a key, a call or a path has no style to learn from
            if verdict.certainty == "certain":
                if self._shows_style(asset, match):
                    styles.add((_style(match), asset.id))
            elif verdict.by_convention:
                style = _style(match)
                is_noun = (
                    asset.kind == "agent"
                    and style != IN_WORDS
                    and not (match.in_compound or match.in_code or match.is_entry)
                )
                has_hope = style != BARE or traits or is_noun or verdict.is_role or verdict.is_tied
                sure = replace(verdict, certainty="certain", reason="")
                if has_hope and (reference := self._reference(place, match, sure)):
                    doubt = Doubtful(
                        reference, asset.id, style, traits, verdict.is_role, verdict.is_tied, is_noun
                    )
                    doubtful.append(doubt)
                # One word beside several marked names is no coincidence, though none is certain yet.
                # One list of them may be, as of the kinds of commit, so only its first entry counts.
                if style in (BARE, IN_WORDS) or candidates[match.start] > 1:
                    traits = tuple(trait for trait in traits if trait[0] == ARGUMENT_OF)
                traits = tuple(t for t in traits if t[0] != TITLE or (match.marked and t not in titles))
                titles.update(traits)
            else:
                continue
            for trait in traits:
                targets.setdefault(trait, []).append(asset.id)
        return Usage(sorted(styles), targets, doubtful, counts) if place.source else Usage(doubtful=doubtful)

    def _shows_style(self, asset: Asset, match: Match) -> bool:
        """Whether the marks of a certain reference can bear on a doubtful one."""
        if is_plain(match.name):
            # "The `django` skill" does not show that `django` alone means the skill.
            return match.cue not in ("word", "verb")
        return asset.kind != "skill" or len(self._names.answers.get(match.name.lower(), ())) > 1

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
        form = "display-name" if match.form == "name" and " " in match.name else match.form
        if verdict.with_namespace:
            name = f"{match.namespace}:{match.name}"
            shift = len(name) - len(match.name)
            match = replace(
                match, name=name, namespace="", start=match.start - shift, column=match.column - shift
            )
        return Reference(
            place.source.id if place.source else "",
            target,
            place.file,
            match.line,
            match.column,
            match.start,
            match.end,
            match.name,
            "path" if form == OTHER_FILE else form,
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


def _style(match: Match) -> str:
    if " " in match.name:
        return IN_WORDS
    if match.form in ("name", "aside", "phrase"):
        return SET_APART if match.set_apart else BARE
    return match.form
