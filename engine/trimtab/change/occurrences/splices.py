"""The edit that rewrites one hit, and which of the subject's copies it belongs to."""

import re

from trimtab.change.edits import Splice
from trimtab.change.occurrences.hit import Hit
from trimtab.change.occurrences.model import Reading
from trimtab.change.occurrences.search import WordFinder
from trimtab.change.occurrences.subject import Subject
from trimtab.change.rewrite.references import rewrite
from trimtab.change.rewrite.repeats import without_repeat
from trimtab.rules import Rules
from trimtab.stack.model import Origin, Reference


class HitEdits:
    def __init__(self, subject: Subject, rules: Rules) -> None:
        self._subject, self._successor = subject, WordFinder(subject.new_names, rules)

    def in_merge(
        self, hit: Hit, reading: Reading, splices: tuple[Splice, ...]
    ) -> tuple[Reading, tuple[Splice, ...]]:
        """A line that names the successor too must not name it twice."""
        if not self._successor.spans(hit.line) or hit.file.path.endswith(".json") or hit.file.is_link:
            return reading, splices
        offset = hit.start - len(hit.before)
        if cut := without_repeat(hit.line, len(hit.before), lambda item: bool(self._successor.spans(item))):
            return reading, ((cut[0] + offset, cut[1] + offset, cut[2]),)
        same_name = not set(self._subject.names).isdisjoint(self._subject.new_names)
        if reading.action == "rewrite" and not same_name and not (hit.file.owner and reading.path):
            return reading._replace(action="ask", reason="its line names the successor too"), splices
        return reading, splices

    def copy_meant(self, hit: Hit, reading: Reading) -> str:
        """Where nothing tells the copies apart, it goes with the last, when all the new ones exist."""
        subject, owner = self._subject, hit.file.owner
        for old in subject.olds if owner else ():
            move = subject.move_of(old.id)
            is_own = owner and owner.id in (old.id, move.new.id if move and not subject.merges else None)
            if is_own and (not reading.path or old.id in reading.assets):
                return old.id
        scanned = [found.target or found.former for found in hit.ours]
        near = [old.id for old in subject.olds if hit.file.lies_in(old)]
        fitting = reading.assets or subject.ids
        for choices in (scanned, near, fitting):
            if chosen := [asset for asset in subject.ids if asset in choices and asset in fitting]:
                return chosen[-1]
        return ""

    def reference(
        self, hit: Hit, reading: Reading, asset: str, place: tuple[int, int], quote: str
    ) -> Reference:
        """The hit as `rewrite` takes it. But in a merge, a path ends at the asset's own part."""
        source = hit.file.source.id if hit.file.source else ""
        scanned = hit.ours[0] if hit.ours else None
        start, end, target_file = hit.start, hit.end, ""
        origin: Origin = "title" if " " in hit.written else "declared"
        old = next((old for old in self._subject.olds if old.id == asset), None)
        if reading.path and old and (reading.action != "leave" or reading.assets):
            start, end, rest = reading.path
            origin, target_file = "path", old.folder if old.kind == "skill" else old.id
            inner = "/".join(filter(None, re.split(r"[/\\]", rest)))
            if self._subject.merges and inner:
                end, target_file = end + len(rest), f"{target_file}/{inner}"
        elif scanned and (scanned.start, scanned.end) == (start, end):
            origin, target_file = scanned.origin, scanned.target_file
        elif reading.path:
            origin = "stem"
        return Reference(
            source=source,
            target=asset,
            file=hit.file.path,
            line=place[0],
            column=place[1],
            start=start,
            end=end,
            name=hit.file.content[start:end],
            form=scanned.form if scanned else "name",
            certainty="certain",
            reason=reading.reason,
            quote=quote,
            origin=origin,
            namespace=hit.namespace if origin != "path" else "",
            key=scanned.key if scanned else "",
            target_file=target_file,
            cue=scanned.cue if scanned else "",
        )

    def splices(self, hit: Hit, reference: Reference) -> tuple[Splice, ...] | None:
        subject, content = self._subject, hit.file.content
        if not subject.olds:
            return ((hit.start, hit.end, subject.text),) if hit.written != subject.text else ()
        move = subject.move_of(reference.target)
        splices = rewrite(content, reference, move, hit.file.source) if move else None
        if splices is None:
            return None
        return tuple((start, end, new) for start, end, new in splices if content[start:end] != new)
