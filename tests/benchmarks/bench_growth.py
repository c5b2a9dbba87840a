"""What ten times the stack costs `scan`, `health`, `check` and `plan`, without a cache.

    python -m tests.benchmarks.bench_growth [SKILLS]

All that a stack can have more of grows with it: plugins, namesakes, links, missing names, the dependents of
its most used skill, and the skills that the diff changes.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.bench_check import commit, git, reword
from tests.benchmarks.bench_scan import TRIMTAB, WORDS, measure
from tests.engine.stack.builders import write

SKILLS = 400
IN_A_PLUGIN = 10
HUB = "house-style"


def page(draw, name, lines):
    prose = (" ".join(draw.choices(WORDS, k=14)).capitalize() + "." for _ in range(12))
    description = f"Use when the {name.replace('-', ' ')} needs {' '.join(draw.choices(WORDS, k=8))}."
    return "\n".join(["---", f"name: {name}", f"description: {description}", "---", *prose, *lines, ""])


def generate(root, skills):
    """Half of the skills are a project's own, and the others lie in plugins."""
    draw = random.Random(skills)
    names = [f"{draw.choice(WORDS[18:])}-{draw.choice(WORDS[18:])}-{n}" for n in range(skills)]
    own, shipped = names[: skills // 2], names[skills // 2 :]
    files = {f".claude/skills/{HUB}/SKILL.md": page(draw, HUB, [])}
    for at, name in enumerate(own):
        lines = [
            f"Use the `{HUB}` skill, then /{draw.choice(own)}.",
            "Read [the notes](references/notes.md).",
        ]
        lines += [f"Use the `{name}-gone` skill. See [it](../lost-{at}/SKILL.md)."] * (at % 10 == 0)
        files[f".claude/skills/{name}/SKILL.md"] = page(draw, name, lines)
        files[f".claude/skills/{name}/references/notes.md"] = f"See ../../{draw.choice(own)}/SKILL.md.\n"
    plugins = {f"kit-{at}": shipped[at : at + IN_A_PLUGIN] for at in range(0, len(shipped), IN_A_PLUGIN)}
    for plugin, members in plugins.items():
        files[f"plugins/{plugin}/.claude-plugin/plugin.json"] = json.dumps({"name": plugin})
        files[f"plugins/{plugin}/agents/code-reviewer.md"] = page(draw, "code-reviewer", [])
        for name in members:
            lines = [f"Run /{plugin}:{draw.choice(members)}, then ask the `code-reviewer` agent."]
            files[f"plugins/{plugin}/skills/{name}/SKILL.md"] = page(draw, name, lines)
    entries = [{"name": plugin, "source": f"./plugins/{plugin}"} for plugin in plugins]
    files[".claude-plugin/marketplace.json"] = json.dumps({"name": "shop", "plugins": entries}, indent=2)
    files["CLAUDE.md"] = "## Skills\n\n" + "".join(f"- `{name}`\n" for name in own[::5])
    write(root, files)
    (root / ".agents/skills").mkdir(parents=True)
    for name in own[::5]:
        (root / ".agents/skills" / name).symlink_to(f"../../.claude/skills/{name}")
    git(root, "init", "-q")
    commit(root)
    for name in own[::10]:
        reword(root / f".claude/skills/{name}/SKILL.md", "every")
    for name in own[1::50]:
        (root / ".claude/skills" / name).rename(root / ".claude/skills" / f"{name}-moved")
    return root


def commands(root):
    return {
        "scan": ["scan", root],
        "health": ["health", root],
        "check": ["check", root],
        "plan": ["plan", "--rename", f"{HUB}=a-new-name", "--stack", root],
    }


def main():
    sizes = [times * int(sys.argv[1] if sys.argv[1:] else SKILLS) for times in (1, 10)]
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (commands(generate(Path(scratch, str(size)), size)) for size in sizes)
        print(f"{sizes[1]:,} skills against {sizes[0]:,}; the target is at most 12× for each")
        for name in small:
            # The first run makes the bytecode.
            _, (_, cpu, memory), (_, more_cpu, more_memory) = (
                measure([*TRIMTAB, *map(str, arguments), "--json"], tempfile.mkdtemp(dir=scratch))
                for arguments in (small[name], small[name], large[name])
            )
            print(
                f"  {name:7}{more_cpu / cpu:5.1f}× CPU ({cpu:.2f} to {more_cpu:.2f} s)"
                f"{more_memory / memory:6.1f}× memory ({memory:.0f} to {more_memory:.0f} MB)"
            )


if __name__ == "__main__":
    main()
