"""Faults that may well be none, and so only warn at the levels of `check.doubt_warns_at`."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property

from trimtab.change.coherence import Fault
from trimtab.checks.diff import Diff
from trimtab.stack.model import Reference
from trimtab.stack.resolve.unproven import missing
from trimtab.stack.trees import entry_at

# Part of a path or a variable, such as CLAUDE_PLUGIN_ROOT, is no word.
_WORD = re.compile(r"(?<![\w./-])\w+(?![\w/-])")


def warns_in_doubt(diff: Diff) -> bool:
    return diff.rules.check.level in diff.rules.check.doubt_warns_at


def may_be_a_word(reference: Reference) -> bool:
    """Whether a gone asset's name stands as plain words, which only the stack's habits made a reference."""
    is_plain = reference.form in ("name", "display-name") and reference.name.replace(" ", "").isalnum()
    return is_plain and reference.cue == "learned"


def is_called_as_before(reference: Reference, diff: Diff) -> bool:
    """Whether a command or a skill has become the other, or a workflow, of its name. Hosts call all alike."""
    old, alike = diff.before.stack.by_id.get(reference.former), ("skill", "command")
    if old is None or old.kind not in alike or reference.origin == "path" or reference.pointer:
        return False
    for folder in (posixpath.join(old.tree, name) for name in diff.rules.scan.runnable_folders):
        added = diff.after.tree.children(folder).keys() - diff.before.tree.children(folder).keys()
        if any(posixpath.splitext(name)[0] == old.name for name in added):
            return True
    return any(
        asset.kind in alike and asset.kind != old.kind and asset.id not in diff.before.stack.by_id
        for asset in diff.after.stack.assets
        if (asset.name, asset.namespace, asset.tree) == (old.name, old.namespace, old.tree)
    )


def may_be_an_example(reference: Reference, diff: Diff) -> bool:
    """Whether a skill's side file names what the stack never had, in a quoted sentence or as a new page."""
    skill = diff.after.stack.by_id.get(reference.source)
    if skill is None or skill.id == reference.file or reference.former or reference.nearest:
        return False
    first = reference.name.partition("/")[0]
    is_own = (
        first in (".", "..")
        or reference.form == "link"
        or entry_at(diff.after.tree, f"{skill.folder}/{first}")
    )
    if reference.origin == "path" and is_own:
        return False
    line = diff.after.text(reference.file).split("\n")[reference.line - 1]
    is_quoted = reference.form == "phrase" and line[: reference.column - 1].count("`") % 2 == 1
    return is_quoted or not entry_at(diff.before.tree, reference.file)


def is_only_misworded(fault: Fault, diff: Diff) -> bool:
    """Whether prose takes an asset for another kind, which it never was. The name still finds it."""
    target = diff.before.stack.by_id.get(fault.about)
    here = (one for one in diff.after.references_in(fault.file) if one.line == fault.line and one.warning)
    cues = {
        reference.cue for reference in here if reference.target == fault.about and not reference.namespace
    }
    if target is None or cues != {"word"}:
        return False
    namesakes = (asset for asset in diff.before.stack.assets if asset.name == target.name)
    return all(asset.id in diff.after.stack.by_id for asset in namesakes)


@dataclass(frozen=True)
class OtherPlugins:
    """Plugins call each other's commands by bare name, and no manifest says so."""

    diff: Diff

    def may_hold(self, reference: Reference) -> bool:
        """Whether a dangling reference may lead into a plugin of another repository."""
        plugin = self._plugin_of(reference)
        if plugin is None:
            return False
        if reference.origin == "path":
            return self._speaks_of_plugins(reference.quote)
        return plugin in self._calling_out

    def _plugin_of(self, reference: Reference) -> str | None:
        """The plugin that it stands in, unless there is a sign that it means something of this stack."""
        source = self.diff.after.stack.by_id.get(reference.source)
        is_own = reference.former or reference.nearest or reference.namespace or reference.pointer
        return source.plugin if source and not is_own else None

    @cached_property
    def _calling_out(self) -> set[str | None]:
        """The plugins with a file that speaks of plugins and calls a name that is not here."""
        after = self.diff.after
        calls = {(call.file, self._plugin_of(call)) for call in missing(after.stack) if call.origin != "path"}
        return {plugin for file, plugin in calls if self._speaks_of_plugins(after.text(file))}

    def _speaks_of_plugins(self, text: str) -> bool:
        return not set(self.diff.rules.check.plugin_words).isdisjoint(_WORD.findall(text.casefold()))
