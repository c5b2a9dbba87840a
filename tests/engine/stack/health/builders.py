"""Small stacks of skills, and their health."""

import json
from datetime import date

from trimtab.stack.health.summary import examine
from trimtab.stack.scanner import scan_tree
from trimtab.stack.trees import MemoryTree

TODAY = date(2026, 3, 2)


def skill(name, description=None, body="", folder=".claude/skills"):
    described = f"Use when {name.replace('-', '')} is needed." if description is None else description
    line = f"description: {described}\n" if described else ""
    return {f"{folder}/{name}/SKILL.md": f"---\nname: {name}\n{line}---\n{body}\n"}


def skills(number, folder=".claude/skills"):
    return {path: text for at in range(number) for path, text in skill(f"job-{at}", folder=folder).items()}


def scanned(files, rules):
    tree = MemoryTree(files)
    return scan_tree(tree, rules), tree


def health_of(files, rules, alignments=(), today=TODAY):
    return examine(*scanned(files, rules), alignments, rules, today=today)


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder


def log_line(content, day="2026-02-01", kind="assistant", cwd=None):
    """A line of Claude Code's log, as text."""
    place = {"cwd": str(cwd)} if cwd else {}
    line = {"type": kind, "timestamp": f"{day}T10:00:00.000Z", **place, "message": {"content": content}}
    return json.dumps(line) + "\n"


def call(tool, **given):
    return [{"type": "tool_use", "name": tool, "input": given}]
