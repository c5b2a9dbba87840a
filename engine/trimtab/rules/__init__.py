"""The rules engine: load, layer and validate the rules; find a value's band and say why."""

from trimtab.rules.layers import load_rules
from trimtab.rules.model import BandMatch, Rule, Rules, exact

__all__ = ["BandMatch", "Rule", "Rules", "exact", "load_rules"]
