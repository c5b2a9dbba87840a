"""List the rules in force."""

import msgspec

from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.rules import Rule

__all__ = ["Rule", "RuleListing", "list_rules"]


class RuleListing(msgspec.Struct, frozen=True):
    """The rules in force, and where each value comes from."""

    rules: tuple[Rule, ...]
    notes: tuple[str, ...]


@at_stack_root
def list_rules(folder: Location = ".", *, rules: RulesArgument = None) -> RuleListing:
    """Every rule in force in a folder.

    Parameters
    ----------
    folder
        The folder whose `.trimtab/rules.toml` lies over the packaged rules.
    rules
        `Rules` to use as they are, or a file to lay over the folder's own.

    Returns
    -------
    RuleListing
        The `rules`, each with its `key`, its `value` and the `source` that set it.

    Raises
    ------
    InputError
        A rules file cannot be read, or has an unknown key or a value that is not allowed.
    """
    return RuleListing(tuple(rules_for(folder, rules).listed.values()), ())
