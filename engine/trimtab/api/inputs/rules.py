"""The rules that apply to a call."""

from os import PathLike
from pathlib import Path

from trimtab.rules import Rules, load_rules

__all__ = ["Location", "Rules", "RulesArgument", "home_of", "load_rules", "rules_for"]

Location = str | PathLike[str]
RulesArgument = Rules | Location | None
"""Rules to use as they are, or a file to lay over the folder's, or nothing for the folder's own."""


def rules_for(path: Location | None, rules: RulesArgument = None) -> Rules:
    """The rules of a folder; for a file, those beside it or its `.trimtab`, else the working folder's."""
    if isinstance(rules, Rules):
        return rules
    if path is None or Path(path).is_dir():
        return load_rules(path, rules)
    home = home_of(Path(path))
    beside = home if home.is_dir() else home.parent
    return load_rules(beside if (beside / ".trimtab").is_dir() else Path(), rules)


def home_of(path: Path) -> Path:
    """For a file inside a `.trimtab`, the folder that holds that; else the path itself."""
    return next((folder.parent for folder in path.parents if folder.name == ".trimtab"), path)
