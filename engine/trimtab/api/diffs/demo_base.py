"""The bundled example's branch. It needs no git: each commit is the next one with an edit taken back."""

from pathlib import Path

from trimtab.api.inputs.demo import demo_files
from trimtab.checks.revisions import Commit
from trimtab.stack.text import digest
from trimtab.stack.trees import FolderTree, MemoryTree, Tree, read_or_none

BASE, BRANCH = "main", "tidy-agents"

_TELLING_FILE = "README.md"
_AGENTS, _SKILLS = ".claude/agents", ".claude/skills"
# Oldest first: a subject, and for each file what it says now and what it said before.
_COMMITS = {
    "Rename logs-search to log-search": (
        (f"{_SKILLS}/log-search/SKILL.md", "log-search", "logs-search"),
        (f"{_AGENTS}/rca.md", "log-search", "logs-search"),
    ),
    "Let only the ledger write to its tables": (
        (f"{_SKILLS}/repo-map/SKILL.md", "Only the ledger service writes", "Any service may write"),
        (f"{_SKILLS}/release-notes/SKILL.md", "the last tag", "teh last tag"),
    ),
    "Give the agents what they need": (
        (f"{_AGENTS}/rca.md", "Read, Grep, Bash", "Read, Grep"),
        (f"{_AGENTS}/plan.md", "model: opus", "model: sonnet"),
        (f"{_AGENTS}/review.md", "model: opus", "model: sonnet"),
        (
            _TELLING_FILE,
            "five engineers: Ana, Bo, Chen, Dara and Eli",
            "four engineers: Ana, Bo, Chen and Dara",
        ),
    ),
}


def example_history(root: Path) -> tuple[list[Commit], dict[str, Tree]] | None:
    """The branch's commits, and the trees of those and of their base. None unless the folder is a copy."""
    files = demo_files()
    if read_or_none(FolderTree(root), _TELLING_FILE) != files[_TELLING_FILE]:
        return None
    ids = [digest(name.encode()) for name in (BASE, *_COMMITS)]
    commits = [
        Commit(own, parent, subject) for own, parent, subject in zip(ids[1:], ids, _COMMITS, strict=False)
    ]
    trees: dict[str, Tree] = {ids[-1]: MemoryTree(files)}
    for commit in reversed(commits):
        for path, now, before in _COMMITS[commit.subject]:
            start, _, end = files.pop(path).rpartition(now.encode())
            files[path.replace(f"/{now}/", f"/{before}/")] = start + before.encode() + end
        trees[commit.parent] = MemoryTree(files)
    return commits, trees
