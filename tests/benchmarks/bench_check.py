"""The time of `trimtab check` beside a first scan, and how often a replay parses each version of a file.

python -m tests.benchmarks.bench_check
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from tests.benchmarks.bench_scan import FILES, ROUNDS, generate, measure
from trimtab.api.check import check
from trimtab.stack.matches.finder import MatchFinder

COMMITS = 100
REPLAYED_FILES = 400


def git(root, *arguments):
    settings = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *settings, *arguments], cwd=root, check=True, capture_output=True).stdout


def commit(root):
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Change")


def committed_stack(root, files):
    git(generate(root, files), "init", "-q")
    commit(root)
    git(root, "gc", "-q")
    return sorted(root.glob(".claude/skills/*/SKILL.md"))


def reword(file, word):
    file.write_text(file.read_text().replace(" the ", f" {word} ", 1))


def add_skill(root, name):
    (root / ".claude/skills" / name).mkdir()
    (root / ".claude/skills" / name / "SKILL.md").write_text(
        f"---\nname: {name}\ndescription: Use when new.\n---\nGo.\n"
    )


def beside_a_scan(title, root, scratch):
    trimtab = [sys.executable, "-m", "trimtab_tui"]
    runs = {"first scan": [], "first check": [], "next check": []}
    for _ in range(ROUNDS):
        runs["first scan"].append(
            measure([*trimtab, "scan", str(root), "--json"], tempfile.mkdtemp(dir=scratch))
        )
        cache = tempfile.mkdtemp(dir=scratch)
        for name in ("first check", "next check"):
            runs[name].append(measure([*trimtab, "check", str(root), "--json"], cache))
    best = {name: [min(column) for column in zip(*found, strict=True)] for name, found in runs.items()}
    print(f"{title}, in {FILES:,} files (best of {ROUNDS}; git's time included)")
    for name, (wall, cpu, megabytes) in best.items():
        ratios = f"{wall / best['first scan'][0]:.2f}× wall, {cpu / best['first scan'][1]:.2f}× CPU"
        print(f"  {name:12}{wall:6.2f} s wall {cpu:6.2f} s CPU {megabytes:5.0f} MB  {ratios}")


def replay(root, scratch):
    skills = committed_stack(root, REPLAYED_FILES)
    for number in range(COMMITS):
        reword(skills[number % 40], f"word{number}")
        if number % 10 == 0:
            add_skill(root, f"added-{number}")
        commit(root)
    objects = git(root, "rev-list", "--objects", "HEAD").splitlines()
    versions = sum(line.endswith(b".md") for line in objects)
    parsed, search = Counter(), MatchFinder.search

    def counting(self, text, *rest):
        parsed[text] += 1
        return search(self, text, *rest)

    began = time.process_time()
    with (
        patch.object(MatchFinder, "search", counting),
        patch.dict(os.environ, XDG_CACHE_HOME=scratch, HOME=scratch),
    ):
        check(root, history=COMMITS)
    print(f"Replaying {COMMITS} commits of {REPLAYED_FILES} files: {time.process_time() - began:.1f} s CPU")
    print(f"  {versions:,} versions, {parsed.total():,} parses, at most {max(parsed.values())} of any one")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "large")
        for file in committed_stack(root, FILES)[:2]:
            reword(file, "every")
        beside_a_scan("Two edited skills", root, scratch)
        add_skill(root, "one-more")
        beside_a_scan("Those and a new skill", root, scratch)
        replay(Path(scratch, "history"), scratch)


if __name__ == "__main__":
    main()
