"""The JSON fields of every command, and the attributes of every function's result, from real runs."""

import json
import shlex
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner

import trimtab
from tests.saved_folders import copy_saved
from trimtab import Proposal
from trimtab_tui.cli.main import trimtab as command_line

TYPES = {str: "string", bool: "boolean", int: "number", float: "number"}
STUDIES = ("evals-payback", "leader", "review-pilots", "verify-rename")
FILES = {
    "ana.csv": "gap,value,speed\nweight,0.6,0.4\nA,5,1\nB,3,4\nC,1,5\nD,1,1\nE,3,4\nF,2,2\n",
    "bo.csv": "gap,value,speed\nweight,0.4,0.6\nA,1,1\nB,3,4\nC,1,5\nD,5,5\nE,2,4\nF,2,2\n",
    "circle.csv": ",a,b,c,d\na,1,5,1/5,2\nb,,1,5,\nc,,,1,3\nd,,,,1\n",
    "line.csv": ",a,b,c,d\na,1,2,4,8\nb,,1,2,4\nc,,,1,2\nd,,,,1\n",
    ".claude/skills/weak/SKILL.md": "---\nname: Weak\ndescription: Helps.\n---\nUse the `lost` skill.\n",
    ".claude/skills/twin-a/SKILL.md": "---\nname: twin-a\ndescription: Use when refunds fail twice.\n---\n",
    ".claude/skills/twin-b/SKILL.md": "---\nname: twin-b\ndescription: Use when refunds fail twice.\n---\n",
    "bands.toml": 'output = "x"\nmetric = "difference"\nbaseline.x = 1\naxes.x = {}\n'
    "bands = {low = {}, high.from = 1}\n",
    "order.toml": 'board = "ana.csv"\nbaseline_ranking = ["F", "E", "D", "C", "B", "A"]\n',
    "node_modules/other/SKILL.md": "Not ours.\n",
}


def commit():
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Work"]):
        subprocess.run(["git", *words], check=True)


def break_the_stack():
    Path(".claude/skills/log-search/SKILL.md").unlink()
    skill = Path(".claude/skills/repo-map/SKILL.md")
    skill.write_text(skill.read_text().replace("name: repo-map", "name: code-map"))


def steps():
    """A command line with the same call of the library, or an edit between two of those."""
    yield "rules", trimtab.list_rules
    yield "perturb .", lambda: trimtab.perturb_files(".")
    yield "perturb ana.csv bo.csv", lambda: trimtab.perturb_files("ana.csv", "bo.csv")
    yield "perturb ana.csv", lambda: trimtab.perturb([[5, 1], [3, 4], [1, 5]], [0.6, 0.4])
    yield "judge ana.csv A B", lambda: trimtab.judge("ana.csv", "A", "B")
    yield "ahp circle.csv", lambda: trimtab.ahp("circle.csv")
    yield "ahp circle.csv line.csv", lambda: trimtab.ahp("circle.csv", "line.csv")
    yield "compare ana.csv bo.csv", lambda: trimtab.compare("ana.csv", "bo.csv")
    for path in ("bands.toml", "order.toml", *(f".trimtab/studies/{study}.toml" for study in STUDIES)):
        yield f"assess {path}", lambda path=path: trimtab.assess(path)
    yield "export -o out.csv", lambda: trimtab.export(output="out.csv")
    yield "report ana.csv -o out.md", lambda: trimtab.report("ana.csv", output="out.md")
    yield "scan", trimtab.scan
    yield "health", trimtab.health
    yield "impact verify --magnitude structural", lambda: trimtab.impact("verify", "structural")
    yield (
        "align --trigger new-model --source news --asset review --save model",
        lambda: trimtab.align("new-model", "news", assets=["review"], save="model"),
    )
    yield "apply model", lambda: trimtab.apply("model")
    yield (
        "plan --rename repo-map=code-map --save map",
        lambda: trimtab.plan([Proposal("rename", "repo-map", successors=("code-map",))], save="map"),
    )
    yield "apply map", lambda: trimtab.apply("map")
    yield "approve map --by Ana", lambda: trimtab.approve("map", by="Ana")
    yield "status rename-verify", lambda: trimtab.status("rename-verify")
    yield "apply rename-verify --write --all", lambda: trimtab.apply("rename-verify", write=True, all=True)
    yield "undo rename-verify", lambda: trimtab.undo("rename-verify")
    yield None, commit
    yield None, break_the_stack
    yield "check", trimtab.check
    yield (
        "record --internal --accept over-budget --why urgent",
        lambda: trimtab.record(internal=True, accept=["over-budget"], why="urgent"),
    )
    yield None, commit
    yield "check --history 1", lambda: trimtab.check(history=1)
    yield "check --base HEAD~1 --each-commit", lambda: trimtab.check(base="HEAD~1", each_commit=True)


def fields_and_attributes(scratch):
    """Two lists of an owner and a word. The commands and the library each work on a folder of their own."""
    folders = [copy_saved("format_1", scratch / name) for name in ("commands", "library")]
    for folder in folders:
        for name, text in FILES.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
    fields, attributes = [], []
    for line, call in steps():
        with chdir(folders[1]):
            result = call()
        with chdir(folders[0]):
            if line is None:
                call()
                continue
            words = shlex.split(line)
            printed = CliRunner().invoke(command_line, [*words, "--json"], catch_exceptions=False).stdout
        fields += _fields(words[0], json.loads(printed), result)
        attributes += _attributes(words[0], json.loads(trimtab.to_json(result)), result)
    return fields, attributes


def _fields(owner, data, result):
    """`name[]` is a list, and `name{}` an object whose keys are the user's. A null has no type."""
    for key, value in data.items():
        for name, item, part in _opened(key, value, getattr(result, key, None)):
            yield owner, f"{name}:{TYPES[type(item)]}" if type(item) in TYPES else name
            yield owner, key
            if isinstance(item, dict) and not isinstance(part, Mapping):
                yield from _fields(f"{owner}.{name}", item, part)


def _attributes(owner, data, result):
    for key in (key for key in data if hasattr(result, key)):
        yield owner, key
        for name, item, part in _opened(key, data[key], getattr(result, key)):
            if isinstance(item, dict) and not isinstance(part, Mapping):
                yield from _attributes(f"{owner}.{name}", item, part)


def _opened(name, value, part):
    """Whatever is inside lists and mappings, each with the part of the library's result that it shows."""
    if isinstance(value, list):
        yield f"{name}[]", None, None
        parts = list(part) if isinstance(part, Iterable) else []
        for at, item in enumerate(value):
            yield from _opened(f"{name}[]", item, parts[min(at, len(parts) - 1)] if parts else None)
    elif isinstance(value, dict) and isinstance(part, Mapping):
        yield f"{name}{{}}", None, None
        for key, item in value.items():
            yield from _opened(f"{name}{{}}", item, part.get(key, next(iter(part.values()), None)))
    else:
        yield name, value, part
