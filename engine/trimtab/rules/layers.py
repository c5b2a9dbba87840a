"""Lay a team's rules over the packaged ones, and refuse what does not fit."""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from trimtab.errors import RulesError
from trimtab.rules import ladders
from trimtab.rules.ladders import Table
from trimtab.rules.model import Rule, Rules, RuleValues
from trimtab.rules.schema.base import Family, Fault
from trimtab.rules.schema.check import check_rule_named
from trimtab.toml_files import convert, is_finite, leaves, parse_toml, read_bytes
from trimtab.words import suggestion

PACKAGED = "packaged rules.toml"
TEAM_RULES = ".trimtab/rules.toml"

Layer = tuple[str, Table]
"""A source's name and its tables."""

_Keys = tuple[str, ...]


def packaged_text() -> str:
    """The commented defaults. An editable install has no copy of its own and reads the checkout's."""
    here = Path(__file__).resolve().parent
    copy = here / "rules.toml"
    return (copy if copy.exists() else here.parents[2] / "rules.toml").read_text(encoding="utf-8")


@cache
def _packaged() -> Table:
    return parse_toml(packaged_text().encode(), PACKAGED)


@cache
def _defaults() -> Rules:
    return _build(())


def load_rules(folder: str | PathLike[str] | None = None, extra: str | PathLike[str] | None = None) -> Rules:
    """The rules in force: the packaged ones, then the folder's, then an extra file's.

    Parameters
    ----------
    folder
        The folder whose `.trimtab/rules.toml` applies, if it has one. Default: no folder.
    extra
        A file to lay on top. Tables merge, and lists replace.

    Returns
    -------
    Rules
        For the `rules` argument of any function.

    Raises
    ------
    InputError
        A file cannot be read, or has an unknown key or a value that is not allowed.
    """
    return layer_rules(read_layers(folder, extra))


def read_layers(folder: str | PathLike[str] | None, extra: str | PathLike[str] | None) -> list[Layer]:
    """The layers that lie over the packaged rules, lowest first."""
    paths = [Path(folder, TEAM_RULES)] if folder is not None and Path(folder, TEAM_RULES).exists() else []
    if extra is not None:
        paths.append(Path(extra))
    most = _packaged()["workspace"]["max_file_bytes"]
    return [parse_layer(_shown(path), read_bytes(path, most=most, error=RulesError)) for path in paths]


def parse_layer(source: str, data: bytes) -> Layer:
    """A layer from bytes that need not be on disk, such as a git revision's."""
    return source, parse_toml(data, source, error=RulesError)


def layer_rules(layers: Sequence[Layer]) -> Rules:
    """The packaged rules with these layers on top: tables merge, and lists replace."""
    return _build(layers) if layers else _defaults()


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _merge(below: Table, above: Table) -> Table:
    # A band begins either `from` or `above` a bound, so stating one withdraws the other.
    moved = any(bound in above for bound in ladders.BOUNDS)
    merged = {key: value for key, value in below.items() if not (moved and key in ladders.BOUNDS)}
    for key, value in above.items():
        both_tables = isinstance(value, dict) and isinstance(below.get(key), dict)
        merged[key] = _merge(below[key], value) if both_tables else value
    return merged


def _at(table: Any, keys: _Keys) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _build(layers: Sequence[Layer]) -> Rules:
    packaged = _packaged()
    merged = reduce(_merge, (table for _, table in layers), _merge({}, packaged))
    sources = {".".join(keys): source for source, table in layers for keys, _ in leaves(table)}

    def refuse(fault: Fault, *others: str) -> RulesError:
        """Blame the file that set the key, or else the key that it clashes with."""
        key, cause, remedy = fault
        for suspect in (key, *others):
            for known, source in reversed(sources.items()):
                if f"{known}.".startswith(f"{suspect}.") or suspect.startswith(f"{known}."):
                    return RulesError(cause, file=source, place=suspect, remedy=remedy)
        return RulesError(cause, file=layers[-1][0] if layers else PACKAGED, place=key, remedy=remedy)

    for _, table in layers:
        for fault in _layer_faults(table, packaged):
            raise refuse(fault)
    for keys in ladders.ladders(packaged):
        ladder, family = _at(merged, keys), ".".join(keys)
        if isinstance(ladder, dict):
            for (key, cause, remedy), other in ladders.faults(ladder, _at(packaged, keys)):
                raise refuse((f"{family}.{key}", cause, remedy), f"{family}.{other}")
            merged = _replaced(merged, keys, ladders.arranged(ladder, _at(packaged, keys)))
    try:
        values = convert(merged, RuleValues, PACKAGED, error=RulesError)
    except RulesError as error:
        raise refuse((error.place, error.cause, error.remedy), error.place.rpartition(".")[0]) from None
    listed, dotted = {}, {}
    for keys, value in leaves(merged):
        key = ".".join(keys)
        listed[key] = Rule(key, value, sources.get(key, PACKAGED))
        if key.count(".") >= len(keys):
            dotted[key] = keys
    rules = Rules(**msgspec.structs.asdict(values), listed=listed, _paths=dotted)
    for fault in _family_faults(values, "") if layers else ():  # a test holds the packaged ones to this
        raise refuse(fault, fault[0].rpartition(".")[0])
    return rules


def _replaced(table: Table, keys: _Keys, value: Table) -> Table:
    return table | {keys[0]: _replaced(table[keys[0]], keys[1:], value) if keys[1:] else value}


def _layer_faults(table: Table, packaged: Table) -> Iterator[Fault]:
    for keys, value in leaves(table):
        if not is_finite(value):
            yield ".".join(keys), "nan and inf are not allowed", "Give a finite number."
        if (rule := check_rule_named(keys)) is not None and rule not in packaged["severity"]:
            yield ".".join(keys), "there is no such rule", suggestion(rule, packaged["severity"])


def _family_faults(value: object, prefix: str) -> Iterator[Fault]:
    if isinstance(value, Family):
        for key, cause, remedy in value.faults():
            yield f"{prefix}{key}", cause, remedy
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _family_faults(item, f"{prefix}{key}.")
