import ast
from pathlib import Path

import msgspec

import trimtab
import trimtab_tui
from trimtab.rules.model import RuleValues


def fields(value, prefix=""):
    """Each attribute of the rules, with a key that it holds."""
    if isinstance(value, msgspec.Struct):
        for name in value.__struct_fields__:
            yield name, prefix + name
            yield from fields(getattr(value, name), f"{prefix}{name}.")
    elif isinstance(value, dict | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from fields(item, f"{prefix}*.")


def attributes_read():
    """Outside the schema, where a check of a value is no use of it."""
    for package in (trimtab, trimtab_tui):
        for path in Path(package.__file__).parent.rglob("*.py"):
            if path.parent.name != "schema":
                for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                    if isinstance(node, ast.Attribute):
                        yield node.attr
                    elif isinstance(node, ast.Constant):  # a name for getattr
                        yield node.value


def test_every_rule_is_read_by_something(rules):
    read = set(attributes_read())
    values = RuleValues(**{name: getattr(rules, name) for name in RuleValues.__struct_fields__})
    assert sorted({key for name, key in fields(values) if name not in read}) == []
