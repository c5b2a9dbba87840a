"""Small stacks for tests."""

import json
import subprocess
from functools import cache

from trimtab.rules import load_rules
from trimtab.stack.scanner import scan_tree
from trimtab.stack.trees import MemoryTree

packaged_rules = cache(load_rules)


def page(name, body="", keys=""):
    return f"---\nname: {name}\ndescription: Use when it is needed.\n{keys and keys + chr(10)}---\n\n{body}\n"


def skill(name, body="", keys="", at=".claude/skills"):
    return {f"{at}/{name}/SKILL.md": page(name, body, keys)}


def agent(name, body="", keys="", at=".claude/agents"):
    return {f"{at}/{name}.md": page(name, body, keys)}


def plugin(name, **keys):
    return {f"plugins/{name}/.claude-plugin/plugin.json": json.dumps({"name": name, **keys}, indent=2)}


def scanned(files, links=None, rules=None, **options):
    return scan_tree(MemoryTree(files, links), rules or packaged_rules(), **options)


def named(stack, name, kind=None):
    (asset,) = [a for a in stack.assets if a.name == name and kind in (None, a.kind)]
    return asset


def certainty(stack, name, kind=None):
    """How surely anything depends on the asset: certain, possible or None."""
    asset = named(stack, name, kind)
    return "certain" if asset.dependents else "possible" if asset.possible_dependents else None


def write(root, files):
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data.encode() if isinstance(data, str) else data)
    return root


def commit(root):
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Change"]):
        subprocess.run(["git", "-C", root, *command], check=True)
