"""List the rules in force."""

import msgspec

from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.rules import Rule

__all__ = ["Rule", "RuleListing", "list_rules"]


class RuleListing(msgspec.Struct, frozen=True):
    """The rules in force, and where each value comes from."""

    rules: tuple[Rule, ...]
    notes: tuple[str, ...]


def list_rules(folder: Location = ".", *, rules: RulesArgument = None) -> RuleListing:
    """Every rule in force in a folder."""
    return RuleListing(tuple(rules_for(folder, rules).listed.values()), ())
