"""References that may lead into a plugin of another repository.

Plugins call each other's commands by bare name, and no manifest says so.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from trimtab.checks.diff import Diff
from trimtab.stack.model import Reference
from trimtab.stack.resolve.unproven import missing

# Part of a path or a variable, such as CLAUDE_PLUGIN_ROOT, is no word.
_WORD = re.compile(r"(?<![\w./-])\w+(?![\w/-])")


@dataclass(frozen=True)
class OtherPlugins:
    diff: Diff

    def may_hold(self, reference: Reference) -> bool:
        """Whether a dangling reference is too doubtful to fail at the level in force."""
        rules, plugin = self.diff.rules.check, self._plugin_of(reference)
        if rules.level not in rules.doubt_warns_at or plugin is None:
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
