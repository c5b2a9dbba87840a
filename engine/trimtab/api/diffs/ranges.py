"""A range of revisions, opened for reading as a whole or commit by commit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from trimtab.api.diffs import demo_base
from trimtab.api.diffs.checkout import SHORT, Checkout, opened
from trimtab.api.diffs.commits import replayed
from trimtab.api.diffs.comparer import Comparer, Progress, TreeComparison, rules_in
from trimtab.api.inputs.corrections import corrections_in
from trimtab.api.inputs.rules import RulesArgument
from trimtab.checks.revisions import Commit
from trimtab.checks.rules.remedies import CheckCall
from trimtab.errors import InputError
from trimtab.stack.cache import ScanCache
from trimtab.stack.trees import FolderTree, Tree

UNCOMMITTED = Commit("", "", "Not yet committed")


@dataclass(frozen=True, kw_only=True)
class RevisionRange:
    """Only one thread at a time may call its functions or read its trees, and must then `close` it."""

    title: str
    branch: str
    checked_out: bool
    whole: TreeComparison
    call: CheckCall
    committed: Tree
    commits: Callable[[], list[Commit]]
    """Oldest first, and `UNCOMMITTED` last if the work tree is a part of the range."""
    one: Callable[[Commit], tuple[TreeComparison, CheckCall]]
    close: Callable[[], None] = lambda: None
    git_files: tuple[Path, ...] = ()
    """Those that change with a commit or a checkout."""
    example: bool = False


def open_range(
    root: Path, base: str | None, head: str | None, rules: RulesArgument, progress: Progress | None = None
) -> RevisionRange:
    """What `check` sees with this base and head. A copy of the bundled example has a branch without git."""
    try:
        with opened(root, base, rules, head=head) as checkout:
            return _of_checkout(checkout, progress)
    except InputError:
        named = base not in (None, demo_base.BASE) or head not in (None, demo_base.BRANCH)
        if named or (root / ".git").exists() or (history := demo_base.example_history(root)) is None:
            raise
    return _of_example(root, *history, rules)


def _of_checkout(checkout: Checkout, progress: Progress | None) -> RevisionRange:
    revisions, whole = checkout.revisions, checkout.current(progress)
    repository = revisions.repository
    git_folder, branch = (
        repository.run("rev-parse", "--absolute-git-dir", "--abbrev-ref", "HEAD")
        .decode(errors="replace")
        .splitlines()[-2:]
    )
    if checkout.head not in (None, "HEAD"):
        branch = checkout.head or branch
    title = f"{checkout.base or 'HEAD'}..{branch}" if checkout.base or checkout.head else "Not yet committed"

    def commits() -> list[Commit]:
        made = revisions.since(checkout.base_commit, whole.diff.rules.check.max_commits)
        return [*made, UNCOMMITTED] if checkout.head is None else made

    def one(commit: Commit) -> tuple[TreeComparison, CheckCall]:
        comparer = checkout.comparer(checkout.after_tree(), [])
        if commit.id:
            call = replace(checkout.call(commit), folder=".", base_commit=commit.parent[:SHORT])
            return next(replayed(checkout, comparer, [commit], None))[1], call
        before = comparer.version(checkout.committed_tree)
        after = comparer.version(checkout.after_tree(), before)
        return comparer.compare(before, after, checkout.converted), CheckCall()

    return RevisionRange(
        title=title,
        # Notes made on a fetched branch are still there once it is checked out.
        branch=branch.removeprefix("origin/"),
        checked_out=revisions.head == revisions.checked_out,
        whole=whole,
        # The summary is for other people, who have the stack at another path.
        call=replace(checkout.call(), folder="."),
        committed=checkout.head_tree,
        commits=commits,
        one=one,
        close=repository.close,
        git_files=tuple(Path(git_folder, name) for name in ("HEAD", "logs/HEAD", "FETCH_HEAD")),
    )


def _of_example(
    root: Path, commits: list[Commit], trees: dict[str, Tree], rules: RulesArgument
) -> RevisionRange:
    base, head = trees[commits[0].parent], trees[commits[-1].id]
    comparer = Comparer(rules_in(base, "", rules), corrections_in(base), ScanCache())

    def compared(before: Tree, after: Tree) -> TreeComparison:
        earlier = comparer.version(before)
        return comparer.compare(earlier, comparer.version(after, earlier))

    def one(commit: Commit) -> tuple[TreeComparison, CheckCall]:
        sides = (trees[commit.parent], trees[commit.id]) if commit.id else (head, FolderTree(root))
        return compared(*sides), CheckCall()

    return RevisionRange(
        title=f"{demo_base.BASE}..{demo_base.BRANCH}",
        branch=demo_base.BRANCH,
        checked_out=True,
        whole=compared(base, FolderTree(root)),
        call=CheckCall(base=demo_base.BASE),
        committed=head,
        commits=lambda: [*commits, UNCOMMITTED],
        one=one,
        example=True,
    )
