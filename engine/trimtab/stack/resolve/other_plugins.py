"""Calls from a plugin that is meant to be installed with plugins of other repositories."""

from collections.abc import Mapping

from msgspec.structs import replace

from trimtab.stack.model import Asset, Reference

FOREIGN_PLUGIN = "this plugin is not in this repository"


def with_other_plugins(references: list[Reference], assets: Mapping[str, Asset]) -> list[Reference]:
    """Make a bare call external where its plugin names such a plugin, unless it is much like a name here."""
    named: dict[str | None, set[str]] = {}
    for reference in references:
        if reference.reason == FOREIGN_PLUGIN and (source := assets.get(reference.source)):
            named.setdefault(source.plugin, set()).add(reference.name)
    named.pop(None, None)
    if not named:
        return references

    def judged(call: Reference) -> Reference:
        if call.form != "slash" or call.namespace or call.nearest or call.former:
            return call
        plugins = ", ".join(sorted(named.get(assets[call.source].plugin, ())))
        reason = f"it may belong to a plugin that this one names: {plugins}"
        return replace(call, certainty="external", reason=reason) if plugins else call

    return [judged(found) if found.certainty == "dangling" else found for found in references]
