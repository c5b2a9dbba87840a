"""Load the rules in force."""

from trimtab.rules import Rules, load_rules

__all__ = ["Rules", "load_rules"]
