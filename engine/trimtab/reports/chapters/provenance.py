"""What a report rests on: its command, its inputs and the rules in force."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from trimtab.reports.document import Aside, Block, Chapter, Code, Folded, Heading, listed, points, table
from trimtab.rules import Rule, Rules
from trimtab.rules.layers import PACKAGED
from trimtab.words import count, one_line

INPUTS_AND_RULES = "Inputs and rules"
_DIGITS = 16


class Input(msgspec.Struct, frozen=True):
    """A file by its path from the report's folder, or a group of files."""

    name: str
    sha256: str


class Provenance(NamedTuple):
    command: str
    inputs: Sequence[Input]
    families: Sequence[str]
    """The families of rules behind the report's results."""
    layers: Mapping[str, str]
    """What to call each rules file, so that no path of this machine is shown."""


def digest_of(pairs: Iterable[tuple[str, str]]) -> str:
    """One hash for many named values."""
    return hashlib.sha256(ascii(sorted(pairs)).encode()).hexdigest()


def provenance_chapter(provenance: Provenance, rules: Rules) -> Chapter:
    most, inputs = (
        rules.reports.long_rows,
        [(source.name, source.sha256[:_DIGITS]) for source in provenance.inputs],
    )
    blocks: list[Block] = [
        "To make this report again, run this in the folder that holds the inputs:",
        Code(one_line(provenance.command), "sh"),
        *listed(("Input", "SHA-256 begins"), inputs, most, see="trimtab report --json"),
    ]
    if len(inputs) > most:
        together = digest_of((source.name, source.sha256) for source in provenance.inputs)
        blocks.append(Aside(f"All the inputs together have the hash {together[:_DIGITS]}."))
    blocks.append(Heading("Rules in force"))
    changed = [
        (rule.key, rule.shown, provenance.layers.get(rule.source, rule.source))
        for rule in rules.listed.values()
        if rule.source != PACKAGED
    ]
    if changed:
        blocks += ["The rules are the defaults, but for these:", table(("Rule", "Value", "Set in"), changed)]
    else:
        blocks.append("The rules are the defaults.")
    numbers = [
        (family, ", ".join(f"{rule.key} = {rule.shown}" for rule in behind))
        for family in provenance.families
        if (behind := [rule for rule in rules.listed.values() if _is_setting_of(rule, family)])
    ]
    blocks.append(Folded("The settings behind these results", (table(("Family", "Values"), numbers),)))
    everything = digest_of((rule.key, rule.shown) for rule in rules.listed.values())[:_DIGITS]
    blocks.append(
        Aside(f"trimtab rules lists all {count(len(rules.listed), 'value')}. Their hash is {everything}.")
    )
    return Chapter(INPUTS_AND_RULES, tuple(blocks))


def _is_setting_of(rule: Rule, family: str) -> bool:
    """A number, or a choice at the family's top. Labels, flags and word lists are left to `trimtab rules`."""
    is_number = isinstance(rule.value, int | float) and not isinstance(rule.value, bool)
    is_choice = isinstance(rule.value, str) and rule.key.count(".") == 1
    return rule.key.startswith(f"{family}.") and (is_number or is_choice)


def notes_chapter(notes: Sequence[str], rules: Rules) -> Chapter:
    return Chapter("Notes on reading", tuple(points(notes, rules.reports.rows)))
