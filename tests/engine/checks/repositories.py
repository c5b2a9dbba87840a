"""Small stacks in real git repositories."""

import shlex
import subprocess

from trimtab.api.check import check
from trimtab_tui.cli.main import run

BODY = "Gather the evidence.\nThen report it.\n"


def skill(name, body=BODY, keys=""):
    return f"---\nname: {name}\ndescription: Use when {len(name)} things need doing.\n{keys}---\n\n{body}"


def skill_path(name):
    return f".claude/skills/{name}/SKILL.md"


def agent_path(number):
    return f".claude/agents/caller-{number}.md"


def agent(number, callee="fact-check"):
    return f"---\nname: caller-{number}\ndescription: Does job {number}.\n---\n\nUse the `{callee}` skill.\n"


def stack_files(dependents=2, leaves=0):
    """The skill fact-check, the agents that call it, and skills that nothing calls."""
    return {
        skill_path("fact-check"): skill("fact-check"),
        **{agent_path(n): agent(n) for n in range(dependents)},
        **{
            skill_path(f"leaf-{n}"): skill(f"leaf-{n}", f"Do task {n}.\nStop at {n}.\n")
            for n in range(leaves)
        },
    }


class Repo:
    """`root` is the stack's folder, which may lie within the repository."""

    def __init__(self, top, files, within=""):
        self.top, self.root = top, top / within
        self.root.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "--template=", str(top))
        if files:
            self.write(files).commit("Start")

    def git(self, *arguments):
        return subprocess.run(
            ["git", *arguments], cwd=self.root, check=True, capture_output=True, text=True
        ).stdout

    def write(self, files):
        for path, text in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(text if isinstance(text, bytes) else text.encode())
        return self

    def read(self, path):
        return (self.root / path).read_text()

    def edit(self, path, old, new):
        assert old in self.read(path)
        return self.write({path: self.read(path).replace(old, new)})

    def modify(self, *names):
        for name in names:
            self.edit(
                skill_path(name),
                ".\n" if name != "fact-check" else "report it",
                "!\n" if name != "fact-check" else "show it",
            )
        return self

    def rename(self, callers):
        """Rename fact-check to proof-read by hand, in so many of its callers too."""
        self.git("mv", ".claude/skills/fact-check", ".claude/skills/proof-read")
        for path in (skill_path("proof-read"), *map(agent_path, range(callers))):
            self.edit(path, "fact-check", "proof-read")
        return self

    def commit(self, subject="Change"):
        self.git("add", "-A")
        self.git("commit", "-qm", subject)
        return self

    def check(self, **options):
        return check(self.root, **options)

    def broken(self, **options):
        """Each broken rule with its worst severity."""
        return {
            violation.rule: violation.severity for violation in reversed(self.check(**options).violations)
        }

    def trimtab(self, *words):
        return run([*words, "--stack", str(self.root)])

    def paste(self, remedy):
        """Run a remedy as a shell would. Trimtab's own commands run in this process, which is quicker."""
        for command in remedy.replace("--why REASON", "--why 'they belong together'").split(" && "):
            if command.startswith("trimtab "):
                assert run(shlex.split(command)[1:]) == 0, command
            else:
                subprocess.run(command, shell=True, check=True, capture_output=True)
