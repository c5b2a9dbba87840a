"""A conversation's diff: from the files as it found them, with others' work taken in, to the files now."""

from collections.abc import Iterator

from trimtab.api.diffs.comparer import Comparer, rules_in
from trimtab.api.inputs.rules import RulesArgument
from trimtab.checks.changes.versions import Version
from trimtab.checks.diff import Diff
from trimtab.checks.levels import level_chosen
from trimtab.errors import InputError
from trimtab.hooks.arrivals import GitPosition
from trimtab.hooks.events import HookEvent
from trimtab.hooks.messages import HookFault, faults, is_shared, tier_key
from trimtab.hooks.snapshots import RecordedTree, Snapshot, SnapshotTree
from trimtab.hooks.watch import WatchList
from trimtab.rules import Rules
from trimtab.rules.layers import TEAM_RULES
from trimtab.stack.formats import ancestors
from trimtab.stack.model import Stack
from trimtab.stack.text import decode, encode
from trimtab.stack.trees import EditedTree, Tree, entry_at, read_or_none
from trimtab.storage.conversations import ConversationFiles, ConversationState
from trimtab.storage.corrections import CORRECTIONS, read_corrections
from trimtab.storage.kinds import FOLDER
from trimtab.storage.plans import PLANS
from trimtab.storage.records import RECORDS


class Conversation:
    """Opened for one event, under its files' lock. As in `check`, the rules are those of the baseline."""

    def __init__(self, event: HookEvent, root: str, files: ConversationFiles, rules: RulesArgument) -> None:
        self._event, self._root, self._files, self._extra_rules = event, root, files, rules
        self._cache = files.load_scan_cache()
        self.paths = {event.located(edit.path, root) for edit in event.edits} - {""}
        """The files that the event's tool edits."""
        state = files.load()
        if state and event.moment in ("start", "end"):
            state = state if files.renew(state.baseline.digests() | state.last.digests()) else None
        self.is_new = state is None
        last, stamps = (state.last, state.stamps) if state else (Snapshot(), {})
        # Where a file system keeps only whole seconds, a stamp can miss an edit.
        stamps = {} if event.moment == "end" else stamps | dict.fromkeys(self.paths, 0)
        self._disk = RecordedTree(root, last, stamps, files.blob)
        self._comparer = self._comparer_for(self._tree(state.baseline) if state else self._disk)
        self.state = state or self._begun()
        self._stack_now = self.state.stack

    @property
    def rules(self) -> Rules:
        return self._comparer.rules

    @property
    def is_strict(self) -> bool:
        """Only a team that has chosen the whole method has its people interrupted."""
        return self.rules.check.level == "strict" and level_chosen(self.rules)

    def _tree(self, snapshot: Snapshot) -> Tree:
        return SnapshotTree(snapshot, self._files.blob, self._disk.name)

    def _comparer_for(self, tree: Tree) -> Comparer:
        corrections = tuple(read_corrections(tree)[0].values())
        rules = rules_in(tree, "", self._extra_rules)
        return Comparer(rules, corrections, self._cache, strict=False, mentions=False)

    def _baseline(self) -> Version:
        return Version(self._tree(self.state.baseline), self.state.stack)

    def _begun(self) -> ConversationState:
        if self._files.count_attempt() > self.rules.hook.attempts:
            # Otherwise the agent would wait for the host's whole time limit after every tool.
            nothing = WatchList(
                between_replies=False, strict=False, stamps={}, skills=[], patterns=[], unannounced=[]
            )
            self._files.save_watch_list(nothing)
            remedy = "Run trimtab scan to see why; exclude paths, or give the hook more time."
            raise InputError(
                "the stack could not be read in this conversation", file=self._root, remedy=remedy
            )
        git = GitPosition().advanced(self._root)[0]
        stack = self._comparer.version(self._disk).stack
        found, stamps = self._recorded(stack)
        self._files.sweep(self.rules.hook.keep_days)
        return ConversationState(baseline=found, stack=stack, last=found, stamps=stamps, git=git)

    def _recorded(self, stack: Stack) -> tuple[Snapshot, dict[str, int]]:
        """Store all that a later comparison may read, since by then it may be gone from the disk."""
        disk = self._disk
        folders = [f"{FOLDER}/{kind.folder}" for kind in (CORRECTIONS, PLANS, RECORDS)]
        documents = [f"{folder}/{name}" for folder in folders for name in disk.children(folder)]
        for path in (TEAM_RULES, *documents, *stack.digests, *stack.owners):
            if not ((entry := entry_at(disk, path)) and entry.digest):
                read_or_none(disk, path)
        self._files.add_blobs(disk.new_blobs)
        return disk.snapshot(), dict(disk.stamps)

    def look(self) -> tuple[Diff, list[HookFault]]:
        """The diff as it is now, and the faults in it that are the agent's."""
        state = self.state
        now = self._comparer.version(self._disk, self._baseline())
        found, state.stamps = self._recorded(now.stack)
        if arrived := self._arrived(state.last.differences(found), found):
            self._join(arrived, found)
            now = self._comparer.version(self._disk, self._baseline())
            found, state.stamps = self._recorded(now.stack)
        diff = self._comparer.compare(self._baseline(), now).diff
        broken = faults(diff)
        state.last, state.faults, self._stack_now = found, {fault.key for fault in broken}, now.stack
        state.own |= {found.state(path) for path in state.baseline.differences(found)}
        return diff, [fault for fault in broken if fault.key not in state.excused]

    def _arrived(self, changed: set[str], found: Snapshot) -> set[str]:
        """Those of the paths changed since the last look that are someone else's work."""
        state, event = self.state, self._event
        edited = self.paths if event.moment == "after" else set()
        others = changed - edited - {folder for path in edited for folder in ancestors(path)}
        if not others:
            return set()
        state.git, by_git = state.git.advanced(self._root)
        if "git " in event.command:  # a submodule or a clone has a HEAD of its own
            nested = {folder for folder, entries in found.folders.items() if folder and ".git" in entries}
            by_git |= {path for path in others if not nested.isdisjoint(ancestors(path))}
        if event.moment == "start" or state.between_replies:
            # Where a host has not said that a reply began, what its first command names is still its own.
            command = event.command if event.moment == "after" else ""
            named = {path for path in others if path in command}
            return {path for path in others if path in by_git or named.isdisjoint((path, *ancestors(path)))}
        # A file that the baseline lists and never read has only now become part of an asset.
        unread = {path for path in others if (old := state.last.entry(path)) and not old.digest}
        brought = {path for path in others & by_git if found.state(path) not in state.own}
        return brought and brought | {path for path in unread if found.entry(path)}

    def _join(self, arrived: set[str], found: Snapshot) -> None:
        """Take others' work into the baseline. A file that the agent has changed too keeps its old
        content there, so that the budget is not refilled, and what others broke in it is excused."""
        state = self.state
        untouched = arrived - state.baseline.differences(state.last)
        state.baseline = state.baseline.taking(untouched, found)
        self._comparer = self._comparer_for(self._tree(state.baseline))
        state.stack = self._comparer.version(self._tree(state.baseline)).stack
        theirs = state.last.taking(arrived, found)
        if state.baseline.differences(theirs):
            after = self._comparer.version(self._tree(theirs), self._baseline())
            diff = self._comparer.compare(self._baseline(), after).diff
            state.excused |= {fault.key for fault in faults(diff)} - state.faults

    def preview(self) -> Diff:
        """The diff as the event's edit would leave it."""
        files: dict[str, bytes | None] = {}
        for edit in self._event.edits:
            if path := self._event.located(edit.path, self._root):
                source = self._event.located(edit.moved_from or edit.path, self._root)
                data = (files[source] if source in files else read_or_none(self._disk, source)) or b""
                files[path] = None if edit.removes else encode(edit.applied(decode(data)), data)
        after = self._comparer.version(EditedTree(self._disk, files), self._baseline())
        return self._comparer.compare(self._baseline(), after).diff

    def save(self) -> None:
        state, rules = self.state, self.rules
        assets = state.stack.assets
        skills = {asset.folder for asset in (*assets, *self._stack_now.assets) if asset.kind == "skill"}
        due = (asset for asset in assets if is_shared(asset, rules) and tier_key(asset) not in state.said)
        watched = WatchList(
            between_replies=state.between_replies,
            strict=self.is_strict,
            stamps=state.stamps,
            skills=sorted(f"{folder}/" for folder in skills if folder),
            patterns=sorted(set(_patterns(rules))),
            unannounced=[file for asset in due for file in asset.files],
        )
        self._files.save(state, watched)
        # An agent waits for each tool's answer, and searching its few edited files again is quicker.
        if self.is_new or self._event.moment in ("start", "end"):
            digests = {digest: digest for digest in state.stack.digests.values()}
            self._cache.keep_only(digests | self._stack_now.digests)
            self._files.save_scan_cache(self._cache)


def _patterns(rules: Rules) -> Iterator[tuple[str, str]]:
    patterns = [pattern for row in rules.scan.formats.values() for pattern in row.paths]
    patterns += [pattern for row in rules.scan.pointers.files.values() if row.keys for pattern in row.paths]
    for pattern in patterns:
        parts = pattern.lower().replace("**/", "*").split("*")
        yield max(parts, key=len), parts[-1]
