"""What each step writes, and what it leaves to a person."""

from collections.abc import Iterable, Sequence
from itertools import islice

import msgspec

from trimtab.change.edits import Content, fingerprint, overlaid, spliced
from trimtab.change.occurrences.files import is_risky
from trimtab.change.occurrences.model import NO_SUCCESSOR, Found, Leftover
from trimtab.change.occurrences.own_files import splices_by_file
from trimtab.change.plan.model import ABSENT, Change, Session, Step
from trimtab.change.plan.new_names import taken
from trimtab.change.plan.progress import Progress
from trimtab.change.rewrite import manifests, registries, settings
from trimtab.change.rewrite.deprecation_notice import marking, unmarking
from trimtab.change.rewrite.draft import EditDraft, ManualStep
from trimtab.change.rewrite.outward_links import left_behind
from trimtab.change.rewrite.references import AssetMove
from trimtab.change.rewrite.successors import copies, move_to, own_paths
from trimtab.change.rewrite.symlinks import broken_links, host_link_copies, host_links, link_to
from trimtab.rules import Rules
from trimtab.stack import text
from trimtab.stack.model import Reference
from trimtab.stack.trees import Tree
from trimtab.words import listing

_NAMED = 4


class VerifyChoices(msgspec.Struct, frozen=True):
    """What a person has asked VERIFY to rewrite: all mentions, and possible references by their places."""

    mentions: bool = False
    places: tuple[str, ...] = ()


def draft_in_place(progress: Progress, session: Session, steps: Sequence[Step], rules: Rules) -> EditDraft:
    """A change of content is a person's; only the notice on an old interface is Trimtab's."""
    draft = EditDraft(progress.stack, progress.tree)
    for step in steps:
        change = progress.changes[step.subject]
        tasks = {
            "change": f"make the planned edit to {change.name}",
            "bridge": f"add the new interface of {change.name} beside the old one",
            "migrate": f"move {progress.name_of(step.asset)} to the new interface of {change.name}",
            "remove": f"take the old interface out of {change.name}",
        }
        if step.action in tasks and not progress.has_had_its_edit(step, session):
            places = ((left.file, left.line) for left in progress.left_in(step) if left.line)
            file, line = next(places, (step.asset, 1))
            draft.waits.append(
                ManualStep(step=step, file=file, line=line, task=tasks[step.action], can_check=True)
            )
        asset = progress.stack.by_id.get(change.asset)
        if asset and step.action == "mark" and not progress.is_done(step, session):
            draft.splice(asset.id, [marking(draft.text(asset.id), asset, change, rules)])
        elif asset and step.action == "remove":
            draft.splice(asset.id, unmarking(draft.text(asset.id)))
    return draft


class DeprecationSteps:
    """Drafts the steps of an asset that is renamed, replaced, split or removed."""

    def __init__(self, progress: Progress, change: Change, asked: VerifyChoices, rules: Rules) -> None:
        self.progress, self.change, self.asked, self.rules = progress, change, asked, rules
        self.stack, self.tree = progress.stack, progress.tree
        self.old = self.stack.by_id[change.asset]
        self.moves = [move_to(self.stack, self.tree, self.old, successor) for successor in change.successors]
        self.draft = EditDraft(self.stack, self.tree)
        self.leftovers: list[Leftover] = []
        self._copies: dict[str, tuple[str, Content]] = {}
        self.carried: list[str] = []
        """The old asset's files whose later edits this draft takes over to the successor."""
        self.rewritten: set[tuple[str, int]] = set()
        """The occurrences that it rewrites, by file and position."""
        self._found = progress.occurrences_of(change, copied=True)
        self._due = [found for found in self._found if found.action == "rewrite"]
        self._at = {(found.file, found.reference.start): found for found in self._found}

    def take(self, steps: Sequence[Step]) -> None:
        actions = {step.action for step in steps}
        if "verify" in actions:
            self._verify()
        for step in steps:
            if step.action == "mark" and "remove" not in actions and not self.progress.is_marked(self.change):
                notice = marking(self.draft.text(self.old.id), self.old, self.change, self.rules)
                self.draft.splice(self.old.id, [notice])
            elif step.action == "bridge":
                self._bridge(step)
                if "remove" not in actions:
                    registries.gain(self.draft, self._entries(), self.moves)
                    if self.change.kind != "replace":
                        settings.gain(
                            self.draft, [found for found in self._due if found.is_setting], self.rules
                        )
            elif step.action == "migrate":
                self._point(step, self.progress.left_in(step))
            elif step.action == "remove":
                self._remove(step, marked="bridge" not in actions and "mark" not in actions)

    def _wait(self, step: Step, file: str, task: str, *, line: int = 1, can_check: bool = False) -> None:
        self.draft.waits.append(ManualStep(step=step, file=file, line=line, task=task, can_check=can_check))

    def _bridge(self, step: Step) -> None:
        change, name = self.change, self.change.name
        if not change.successors:
            self.draft.notes.append(f"{name} has no successor, so there is nothing to bridge.")
        for successor, move in zip(change.successors, self.moves, strict=True):
            if successor.id in self.stack.by_id:
                ours = self.progress.is_marked(change) or step.checked_by or not change.is_copied
                if not ours and self._drift()[1]:
                    task = f"{successor.name} has appeared since planning and is no copy of {name}"
                    self._wait(step, successor.id, f"{task}: move it away, or accept it", can_check=True)
            elif change.kind == "split":
                self._wait(step, successor.id, f"write {successor.name}, one part of {name}")
            elif change.kind == "replace":
                self._wait(step, successor.id, f"{successor.name} is gone: restore it, or plan again")
            elif reason := taken(self.stack, self.tree, self.old, successor):
                self._wait(step, successor.id, f"{reason}: move that away, or plan again")
            else:
                made = copies(self.stack, self.tree, self.old, successor, splices_by_file(self._due))
                for path, (twin, content) in made.items():
                    self.draft.put(twin, content, like=path)
                self.rewritten.update((found.file, found.start) for found in self._due if found.file in made)
                if move.changes_plugin:
                    self._change_plugin(step, move)
            # A link to a moved asset keeps its name, and is repointed at REMOVE.
            named_anew = change.kind in ("rename", "split")
            for path, link in host_link_copies(self.tree, move).items() if named_anew else ():
                if self.draft.content(path) is None:
                    self.draft.put(path, self._like_original(path, link))

    def _change_plugin(self, step: Step, move: AssetMove) -> None:
        manifests.join(self.draft, move)
        for file in () if step.checked_by else self.old.files:
            for line, path in islice(left_behind(self.draft.text(file), move, self.tree), 1):
                task = (
                    f"{self.old.name} uses {path} of its plugin, which its new place lacks: copy that there"
                )
                self._wait(step, file, f"{task}, or do without it", line=line, can_check=True)

    def _like_original(self, path: str, link: Content) -> Content:
        """A link to the successor is spelled as the one to the old asset that it stands beside."""
        for found in self._due:
            if found.is_link and path.replace(self.moves[0].new.stem, self.old.stem) == found.file:
                return self._followed(found.file)
        return link

    def _followed(self, link: str) -> Content:
        target = spliced(self.tree.link(link), splices_by_file(self._due)[link])
        return Content(text.encode(target), link=True)

    def _in_registries(self) -> list[Reference]:
        named = self.progress.references_left(self.change)
        return [reference for reference in named if self.stack.by_id[reference.source].kind == "registry"]

    def _entries(self) -> list[Reference]:
        """Those in registries that stand beside the successor's for a while. A move keeps a catalogue's."""
        listed = self._in_registries()
        if self.change.kind != "move":
            return listed
        return [] if self.moves[0].changes_plugin else [one for one in listed if one.form == "manifest"]

    def _point(self, step: Step, references: Iterable[Reference]) -> None:
        """Point references at the successor, or ask a person where there is none or no way to."""
        asked_for: set[str] = set()
        for reference in references:
            if self._rewritten(reference) or reference.file in asked_for:
                continue
            asked_for.add(reference.file)
            source, names = (
                self.progress.name_of(reference.source),
                [successor.name for successor in self.change.successors],
            )
            task = f"make {source} do without {self.change.name}"
            if names:
                task = f"point {source} at {listing(names, last='or')} instead of {self.change.name}"
            file, line = reference.file or reference.source, reference.line
            self._wait(step, file, task, line=line or 1, can_check=not line)

    def _rewritten(self, reference: Reference) -> bool:
        found = self._at.get((reference.file, reference.start))
        if found is None or not reference.line or found.splices is None:
            return False
        content, move, splices = self.draft.text(reference.file), self.moves[0], found.splices
        if content[found.start : found.end] != found.written:
            return False
        if splices and reference.key and (entry := self.draft.entry(reference)):
            # A merge must not leave a list with the successor in it twice.
            twice = any(
                (other.key, other.target) == (reference.key, move.new.id)
                for other in self.draft.neighbours(reference)
            )
            if twice and content[entry.start : entry.end].strip("-\"' \t").endswith(reference.name):
                splices = (entry.replaced_by([]),)
        self.draft.splice(reference.file, splices)
        self.rewritten.add((found.file, found.start))
        return True

    def _verify(self) -> None:
        """List what may still name the asset, and add what was asked for to what is due."""
        for found in self._found:
            doubtful = found.action == "ask" or found.scanned in ("possible", "mention")
            if (
                found.action == "rewrite"
                or found.has_copy
                or found.decided
                or found.splices == ()
                or not (doubtful or found.mention)
            ):
                continue
            offered = bool(found.splices) and not found.history
            asked = any(map(found.is_at, self.asked.places)) or (self.asked.mentions and found.mention)
            if offered and asked:
                self._due.append(found)
            self.leftovers.append(
                Leftover(
                    file=found.file,
                    place=found.place,
                    certainty="mention" if found.mention else "possible",
                    quote=found.quote,
                    risky=not found.history and is_risky(found.file, self.rules),
                    offered=offered,
                    rewritten=offered and asked,
                )
            )

    def _rewrite_the_rest(self, step: Step) -> None:
        """What no migration takes: registries, settings, the successor's text, and what the scan missed."""
        listed = self._in_registries()
        entries = self._entries()
        leaves = self.moves and self.moves[0].changes_plugin
        dropped = [one for one in listed if one.form == "manifest"] if leaves else []
        self._point(step, registries.lose(self.draft, entries, self.moves))
        self._point(step, manifests.leave(self.draft, dropped))
        self._point(step, (one for one in listed if one not in (*entries, *dropped)))
        self.rewritten.update((found.file, found.start) for found in self._due if found.reference in listed)
        moved = {
            reference
            for session in self.progress.plan.sessions
            for other in session.steps
            if other.of == self.change.asset
            for reference in self.progress.left_in(other)
        }
        going, moved = set(self.old.files), moved.union(listed)
        rest = [
            found
            for found in self._due
            if not (found.reference in moved or found.file in going or found.is_link or found.has_copy)
        ]
        in_settings = [found for found in rest if found.is_setting and found.splices]
        settings.lose(self.draft, in_settings, self.rules, merges=self.change.kind == "replace")
        self.rewritten.update((found.file, found.start) for found in in_settings)
        self._point(step, (found.reference for found in rest if found not in in_settings))
        successors = {successor.id for successor in self.change.successors}
        if self.change.successor is None:
            self._point(
                step, (found.reference for found in self._found if self._needs_a_person(found, successors))
            )
        elif self.change.kind == "replace" and any(found.source in successors for found in rest):
            name = self.change.successor.name
            self.draft.notes.append(f"{name} named {self.change.name} and now names itself: read it.")

    @staticmethod
    def _needs_a_person(found: Found, successors: set[str]) -> bool:
        """Without one successor, nothing can be put in a setting, or in a part that names the whole."""
        return (
            found.form[1] == NO_SUCCESSOR
            and not found.decided
            and (found.is_setting or found.source in successors)
        )

    def _repoint_links(self, step: Step, after: Tree) -> None:
        kept = {found.file for found in self._found if found.is_link and found.decided} - {
            found.file for found in self._due
        }
        for link, target in broken_links(self.stack, self.tree, after):
            twin = self.change.successor and self.moves[0].counterpart(target)
            if link in kept:
                continue
            if twin and any(found.file == link and found.splices for found in self._due):
                self.draft.put(link, self._followed(link))
            elif twin:
                self.draft.put(link, link_to(twin, at=link))
            else:
                self._wait(step, link, f"the link {link} leads into {self.change.name}: repoint or delete it")
        self.rewritten.update((found.file, found.start) for found in self._due if found.is_link)

    def _remove(self, step: Step, *, marked: bool) -> None:
        change, old = self.change, self.old
        for successor in change.successors if marked else ():
            if successor.id not in self.stack.by_id:
                self._wait(step, successor.id, f"{successor.name} is gone: restore it")
        if marked and not self.draft.waits:
            unsettled = self.carry_over() if change.is_copied else self.progress.edited_files(old.id)
            names = listing([successor.name for successor in change.successors])
            for path in unsettled:
                task = f"{path} has changed since {change.name} was marked, and would be deleted"
                task += f": carry the edit over to {names}" if names else ": make sure that nobody needs it"
                self._wait(
                    step, (self.moves and self.moves[0].counterpart(path)) or path, task, can_check=True
                )
        self._rewrite_the_rest(step)
        links = () if change.kind == "move" else host_links(self.tree, old)
        for path in (*own_paths(self.stack, self.tree, old), *links):
            self.draft.put(path, None)
        after = overlaid(self.tree, self.draft.edits())
        self._repoint_links(step, after)
        if old.kind == "skill" and (staying := after.children(old.folder)):
            names = listing(sorted(staying), most=_NAMED)
            self.draft.notes.append(
                f"Ignored files, empty folders and other assets stay in {old.folder}: {names}."
            )

    def carry_over(self) -> list[str]:
        """Take later edits of the marked asset to its untouched copy. Returns those that need a person."""
        fresh, unsettled = self._drift()
        for path, twin in fresh.items():
            made = self._copies.get(path)
            self.draft.put(twin, made[1] if made else None, like=path)
            self.carried.append(path)
        if fresh:
            name = self.change.successors[0].name
            self.draft.notes.append(f"The edits to {listing(list(fresh))} are carried over to {name}.")
        return unsettled

    def _drift(self) -> tuple[dict[str, str], list[str]]:
        """The old asset's files that its successor lags behind: those safe to copy again, and the rest."""
        seen, old, new = self.progress.plan.seen, self.old, self.moves[0].new
        self._copies = copies(
            self.stack, self.tree, old, self.change.successors[0], splices_by_file(self._due)
        )
        bridged = new.id in seen
        fresh, unsettled = {}, []
        for path in self.progress.edited_files(old.id) if bridged else self._copies:
            twin = new.id if path == old.id else new.folder + path.removeprefix(old.folder)
            made, now = self._copies.get(path), self.draft.content(twin)
            if fingerprint(made[1].data if made else None) == fingerprint(now.data if now else None):
                continue
            if bridged and old.id in seen and self.progress.fingerprint(twin) == seen.get(twin, ABSENT):
                fresh[path] = twin
            else:
                unsettled.append(path)
        return fresh, unsettled
