"""The fields that say what kind of change it is, for every form that scores one."""

from collections.abc import Mapping

from trimtab.api.inputs.rules import Rules
from trimtab.words import capitalized
from trimtab_tui.dialogs.form import Field


def magnitude_field(rules: Rules, value: str = "", others: Mapping[str, str] | None = None) -> Field:
    """`others` are further choices with their hints, which come first."""
    meanings = {name: magnitude.meaning for name, magnitude in rules.magnitudes.items()}
    return _one_of("magnitude", value or rules.plans.migration_magnitude, meanings, others)


def direction_field(rules: Rules, value: str = "", others: Mapping[str, str] | None = None) -> Field:
    meanings = {name: direction.meaning for name, direction in rules.directions.items()}
    return _one_of("direction", value or rules.plans.default_direction, meanings, others)


def source_field(value: str = "") -> Field:
    return Field("source", "Source", value, "The guidance or practice that it follows. A discount needs one.")


def _one_of(name: str, value: str, meanings: Mapping[str, str], others: Mapping[str, str] | None) -> Field:
    hints = {
        **(others or {}),
        **{choice: words and f"{capitalized(words)}." for choice, words in meanings.items()},
    }
    return Field(name, name.title(), value, lambda values: hints.get(values[name], ""), tuple(hints))
