"""Take a repository from nothing to guarded."""

import os
import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

from trimtab.api.diffs.checkout import opened
from trimtab.api.diffs.commits import history_by_level
from trimtab.api.diffs.comparer import Progress
from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, Rules, RulesArgument, load_rules, rules_for
from trimtab.api.scan import scan
from trimtab.change.edits import Content, Edit, as_diff
from trimtab.checks.levels import level_chosen, with_level
from trimtab.checks.results import CheckResult
from trimtab.errors import InputError, TrimtabError
from trimtab.hooks.hosts import HOSTS
from trimtab.rules.layers import TEAM_RULES
from trimtab.setup import pre_commit, workflow
from trimtab.setup.host_settings import with_hooks
from trimtab.setup.recommendation import (
    BreakingCommit,
    LevelCount,
    breaking_commits,
    level_counts,
    recommend,
)
from trimtab.setup.source import given_source, installed_source
from trimtab.stack.git import Repository
from trimtab.stack.model import Stack
from trimtab.stack.text import decode, encode, valid
from trimtab.storage import setup_files
from trimtab.storage.team_rules import RulesText, with_rule
from trimtab.toml_files import parse_toml
from trimtab.words import listing, suggestion

__all__ = ["PARTS", "InitFile", "InitResult", "init"]

PARTS = ("ci", "pre-commit", *HOSTS)


class InitFile(msgspec.Struct, frozen=True, kw_only=True):
    """`path` is counted from the stack's root."""

    path: str
    action: Literal["create", "update", "keep"]
    diff: str


class InitResult(msgspec.Struct, frozen=True, kw_only=True):
    """`level` is the one given, else the team's own, else the one `recommended` for the `reason`."""

    levels: tuple[LevelCount, ...]
    level: str
    files: tuple[InitFile, ...]
    recommended: str
    reason: str
    replayed: int
    breaking: tuple[BreakingCommit, ...]
    suggested: tuple[str, ...]
    """The parts that the repository has a use for, and that are neither set up nor asked for."""
    written: bool
    notes: tuple[str, ...]


@at_stack_root
def init(
    folder: Location = ".",
    *,
    level: str | None = None,
    with_: Iterable[str] = (),
    from_: str | None = None,
    write: bool = False,
    rules: RulesArgument = None,
    progress: Progress | None = None,
) -> InitResult:
    """Replay a stack's history at each level, recommend one, and set up the check.

    Parameters
    ----------
    folder
        The stack's root.
    level
        The level to write. Default: the team's own, else the recommended one.
    with_
        What else to set up: ci, pre-commit, claude, codex, gemini, cursor or copilot.
    from_
        `URL@REV`, where CI and pre-commit install Trimtab from. Default: where this copy came from.
    write
        Make the changes. Otherwise they are only shown.
    rules
        `Rules` to use as they are, or a file to lay over the folder's.
    progress
        Called with the commits replayed and their total. It may raise `CancelledError` to stop.

    Returns
    -------
    InitResult
        What each of the `levels` would have failed, the `level`, and the `files` with their diffs.

    Raises
    ------
    InputError
        The folder has no assets, a name is unknown, or a file cannot be merged into.
    StorageError
        A file cannot be written, or leads outside the repository. Then none is changed.
    """
    parts = list(dict.fromkeys([with_] if isinstance(with_, str) else with_))
    if unknown := [part for part in parts if part not in PARTS]:
        raise InputError(
            f"{unknown[0]} cannot be set up", place="--with", remedy=suggestion(unknown[0], PARTS)
        )
    in_force, own = rules_for(folder, rules), load_rules(folder)
    with_level(own, level)  # refuses an unknown one
    stack = scan(folder, rules=in_force)
    draft = _draft_in(Path(folder), in_force)
    # What cannot be merged is refused before the replay, which takes a while.
    _add_parts(draft, parts, from_)

    histories, obstacle = _histories(folder, in_force, progress)
    counts = level_counts(histories, in_force)
    recommended, reason = recommend(counts, in_force)
    chosen = level or (own.check.level if level_chosen(own) else recommended)
    draft.merge(draft.in_stack(TEAM_RULES), lambda text, file: _with_level(text, file, chosen))
    draft.edits.insert(0, draft.edits.pop())

    changed = draft.changed
    if write:
        setup_files.write(draft.top, changed, draft.most)
    mildest = next(iter(histories.values()), None)
    return InitResult(
        levels=counts,
        level=chosen,
        files=tuple(map(draft.shown, draft.edits)),
        recommended=recommended,
        reason=obstacle or reason,
        replayed=len(mildest.commits) if mildest else 0,
        breaking=breaking_commits(mildest) if mildest else (),
        suggested=tuple(part for part in _missing_parts(draft, stack) if part not in parts),
        written=write and bool(changed),
        notes=(*draft.notes, *(_commit_notes(draft, changed) if changed else ())),
    )


def _histories(
    folder: Location, rules: Rules, progress: Progress | None
) -> tuple[dict[str, CheckResult], str]:
    """The history at each level, or else why there is none."""
    try:
        with opened(folder, None, rules) as checkout:
            if checkout.revisions.shallow:
                return (
                    {},
                    "this is a shallow clone, so its history cannot be replayed (git fetch --unshallow)",
                )
            return history_by_level(checkout, min(rules.init.commits, rules.check.max_commits), progress), ""
    except InputError as error:
        return {}, f"there is no history to replay: {error.cause.partition(', so ')[0]}"


@dataclass
class _SetupDraft:
    """The edits so far, with paths counted from the top of the repository, in which the stack is `within`."""

    top: Path
    within: str
    rules: Rules
    edits: list[Edit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def most(self) -> int:
        return self.rules.scan.limits.file_bytes

    @property
    def changed(self) -> list[Edit]:
        return [edit for edit in self.edits if edit.before != edit.after]

    def in_stack(self, path: str) -> str:
        return posixpath.join(self.within, path)

    def merge(self, path: str, merged: Callable[[str, str], str]) -> str:
        """`merged` gives the new text from the old one and the file's name."""
        old = setup_files.read(self.top, path, self.most)
        text = merged(decode(old or b""), posixpath.relpath(path, self.within or "."))
        self.edits.append(
            Edit(path, None if old is None else Content(old), Content(encode(text, old or b"")))
        )
        return text

    def shown(self, edit: Edit) -> InitFile:
        path = posixpath.relpath(edit.path, self.within or ".")
        if edit.before == edit.after:
            return InitFile(path=path, action="keep", diff="")
        diff = as_diff([msgspec.structs.replace(edit, path=path)])
        return InitFile(path=path, action="update" if edit.before else "create", diff=diff)


def _draft_in(folder: Path, rules: Rules) -> _SetupDraft:
    root = top = folder.resolve()
    with suppress(InputError):
        top = Path(os.fsdecode(Repository(root).run("rev-parse", "--show-toplevel")).rstrip("\n")).resolve()
    return _SetupDraft(top, "" if top == root else root.relative_to(top).as_posix(), rules)


def _add_parts(draft: _SetupDraft, parts: list[str], address: str | None) -> None:
    source, within = installed_source() if address is None else given_source(address), draft.within
    if "ci" in parts:
        path = next(_checking_workflows(draft), workflow.FILE)
        given = address is not None and path == workflow.FILE
        job = draft.merge(path, lambda text, file: workflow.with_job(text, file, within, source, given=given))
        if workflow.PLACEHOLDER in job:
            draft.notes.append(
                f"The CI job fails until it knows where to install Trimtab from: fill in the placeholder in "
                f"{path}, or run this again with --from URL@REV."
            )
    if "pre-commit" in parts:
        draft.merge(pre_commit.FILE, lambda text, file: pre_commit.with_entry(text, file, within, source))
        if draft.edits[-1].before != draft.edits[-1].after:
            own_copy = "" if source else " Without --from, it runs the trimtab on their PATH."
            draft.notes.append(f"Each person switches the check on with pre-commit install.{own_copy}")
    for edit in draft.edits if address else ():
        if source and edit.after and not all(part in decode(edit.after.data) for part in source):
            draft.notes.append(
                f"{edit.path} already runs Trimtab from elsewhere. To use --from, edit it there."
            )
    for name in (part for part in parts if part in HOSTS):
        _add_host(draft, name)


def _missing_parts(draft: _SetupDraft, stack: Stack) -> Iterator[str]:
    signs = {"ci": ".git", "pre-commit": pre_commit.FILE}
    useful = [part for part, sign in signs.items() if (draft.top / sign).exists()]
    useful += [name for name in HOSTS if any(asset.host == name for asset in stack.assets)]
    for part in useful:
        trial = _SetupDraft(draft.top, draft.within, draft.rules)
        with suppress(TrimtabError):
            _add_parts(trial, [part], None)
        if trial.changed:
            yield part


def _add_host(draft: _SetupDraft, name: str) -> None:
    host = HOSTS[name]
    draft.merge(draft.in_stack(host.file), lambda text, file: with_hooks(text, file, name, draft.rules))
    draft.notes += [host.note] if host.note else []


def _checking_workflows(draft: _SetupDraft) -> Iterator[str]:
    for file in sorted((draft.top / workflow.FOLDER).glob("*.y*ml")):
        with suppress(OSError):
            text = decode(file.read_bytes()) if file.is_file() else ""
            if workflow.runs_check(text) and draft.within in text:
                yield f"{workflow.FOLDER}/{file.name}"


def _with_level(text: str, file: str, level: str) -> str:
    mark, body = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
    old = parse_toml(valid(body).encode(), file)
    wanted = old | {"check": old.get("check", {}) | {"level": level}}
    if old == wanted:
        return text
    with suppress(ValueError):
        edited = with_rule(RulesText(body) if text else None, ("check", "level"), level).text
        if parse_toml(edited.encode(), file) == wanted:
            return mark + edited
    remedy = f'Write level = "{level}" under [check] by hand, and run this again.'
    raise InputError("the level cannot be merged into it", file=file, remedy=remedy)


def _commit_notes(draft: _SetupDraft, changed: list[Edit]) -> Iterator[str]:
    yield "A diff is held to the rules of its base, so the level counts once it is committed and merged."
    with suppress(InputError):  # which also means that none is ignored
        ignored = Repository(draft.top).run("check-ignore", "--", *(edit.path for edit in changed))
        names = listing(os.fsdecode(ignored).splitlines())
        yield f"git ignores {names}. Use git add --force, or nobody else gets it."
