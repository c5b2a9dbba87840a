"""How often Claude Code called each asset, from its logs. Only counts and dates leave this module."""

# ruff: noqa: PTH110, PTH113 - pathlib would raise in a closed folder

import datetime
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from trimtab.errors import InputError
from trimtab.rules.schema.health import UsageRules
from trimtab.stack.health.listings import Listing
from trimtab.stack.health.scopes import Member, Scope
from trimtab.words import count

_TYPED = re.compile(r"<command-name>\s*([^<\s]{1,200})\s*</command-name>")
_DATE = re.compile(r"\s*(\d{4})(?:\D(\d\d?)\D(\d\d?)|(\d\d)(\d\d))(?!\d)")
USUAL_LOGS = "~/.claude/projects"
_WHERE = f"Claude Code keeps them in {USUAL_LOGS}."
_LINES_BETWEEN_REPORTS = 5_000


class AssetUsage(msgspec.Struct, frozen=True, kw_only=True):
    """The calls of one skill, command or agent."""

    asset: str
    name: str
    calls: int
    last: datetime.date | None
    characters: int
    """What it adds to every conversation; 0 if only people can call it."""
    calls_elsewhere: int = 0
    """Calls of its name in other folders, which may be another asset's or another clone's."""


class UsageLogs(msgspec.Struct, frozen=True, kw_only=True):
    """What was read, and the period that it covers."""

    files: int
    lines: int
    skipped: int
    first: datetime.date | None
    last: datetime.date | None

    @property
    def period(self) -> str:
        if self.first is None or self.last is None:
            return "in logs without dates"
        return f"from {self.first} to {self.last} ({count((self.last - self.first).days + 1, 'day')})"


class UsageResult(msgspec.Struct, frozen=True):
    assets: tuple[AssetUsage, ...]
    logs: UsageLogs
    never_called: tuple[str, ...]
    notes: tuple[str, ...]


class _ToolInput(msgspec.Struct, gc=False):
    skill: Any = None
    subagent_type: Any = None


class _ContentBlock(msgspec.Struct, gc=False):
    type: str = ""
    name: str = ""
    text: str = ""
    input: _ToolInput | None = None


class _LogMessage(msgspec.Struct, gc=False):
    content: str | list[_ContentBlock]
    role: str = ""


class _LogLine(msgspec.Struct, gc=False):
    type: str = ""
    timestamp: str = ""
    cwd: str = ""
    message: _LogMessage | None = None


class _CallCount:
    def __init__(self) -> None:
        self.calls: Counter[str] = Counter()
        self.last_call: dict[str, datetime.date] = {}
        self.first: datetime.date | None = None
        self.last: datetime.date | None = None

    def add(self, day: datetime.date | None, assets: Sequence[str]) -> None:
        self.calls.update(assets)
        if day:
            self.first, self.last = min(self.first or day, day), max(self.last or day, day)
            for asset in assets:
                self.last_call[asset] = max(self.last_call.get(asset, day), day)


def read_usage(
    logs: Path,
    scopes: Sequence[Scope],
    listings: Iterable[Listing],
    project: Path | None,
    rules: UsageRules,
    progress: Callable[[int, int], None],
) -> UsageResult:
    """Count the calls of the scopes' assets. Those of a `project` count only in conversations held there."""
    members = [member for scope in scopes for member in scope.members]
    names, files = _names(members), _log_files(logs)
    anywhere, here = _CallCount(), _CallCount()
    lines = skipped = undated = unreadable = held_here = 0
    for done, file in enumerate(files):
        progress(done, len(files))
        try:
            with file.open("rb") as stream:
                for line in _lines(stream, rules.line_bytes):
                    lines += 1
                    if not lines % _LINES_BETWEEN_REPORTS:
                        progress(done, len(files))
                    if line is None:
                        skipped += 1
                        continue
                    day = _day(line.timestamp)
                    undated += bool(line.timestamp) and day is None
                    called = [asset for call in _calls(line, rules) for asset in _meant(call, names)]
                    anywhere.add(day, called)
                    inside = project is not None and f"{line.cwd}{os.sep}".startswith(f"{project}{os.sep}")
                    held_here += inside
                    if inside or not line.cwd:
                        here.add(day, called)
        except OSError:
            unreadable += 1
    if lines == skipped:
        cause = f"none of its {count(lines, 'line')} is in the form of Claude Code's logs"
        cause = cause if lines else "its logs are empty, or cannot be read"
        raise InputError(cause, file=logs, remedy=f"Name a folder of conversation logs. {_WHERE}")

    own = {m.asset.id for scope in scopes if scope.is_project for m in scope.members if not m.in_plugin}
    local = own if held_here else set()
    found = _by_asset(members, listings, lambda asset: here if asset in local else anywhere, anywhere)
    covered = here if local else anywhere
    notes = []
    if skipped:
        notes.append(
            f"Skipped {count(skipped, 'line')} of the logs, of {lines:,}: too long, or in no known form."
        )
    if undated:
        notes.append(
            f"Skipped the date of {count(undated, 'line')} of the logs, as it is no year, month and day. "
            "Calls there count, but not toward the period."
        )
    if unreadable:
        notes.append(f"{count(unreadable, 'log')} could not be read.")
    if project and own and not held_here:
        notes.append("No conversation in the logs was held in this folder, so calls from any folder count.")
    if not members:
        notes.append("The logs are Claude Code's, and it loads none of these assets.")
    return UsageResult(
        found,
        UsageLogs(files=len(files), lines=lines, skipped=skipped, first=covered.first, last=covered.last),
        tuple(use.asset for use in found if use.characters and not (use.calls or use.calls_elsewhere)),
        tuple(notes),
    )


def _by_asset(
    members: Iterable[Member],
    listings: Iterable[Listing],
    counted: Callable[[str], _CallCount],
    anywhere: _CallCount,
) -> tuple[AssetUsage, ...]:
    """The least called first, and of those the one that costs most."""
    costs: dict[str, int] = {}
    for listing in listings:
        costs |= {entry.asset: entry.characters for entry in listing.largest}
        costs |= {loaded.file: loaded.characters for loaded in listing.always_loaded}
    found = [
        AssetUsage(
            asset=asset,
            name=name,
            calls=counted(asset).calls[asset],
            last=counted(asset).last_call.get(asset),
            characters=costs.get(asset, 0),
            calls_elsewhere=anywhere.calls[asset] - counted(asset).calls[asset],
        )
        for asset, name in {member.asset.id: member.name for member in members}.items()
    ]
    return tuple(sorted(found, key=lambda use: (use.calls, -use.characters, use.asset)))


def _names(members: Sequence[Member]) -> dict[tuple[str, str], set[str]]:
    """The assets by kind and by each name that calls them. A full name wins over a plugin's bare one."""
    full: dict[tuple[str, str], set[str]] = {}
    short: dict[tuple[str, str], set[str]] = {}
    for asset, name, path, _ in members:
        full.setdefault((asset.kind, name), set()).add(asset.id)
        route = path.rpartition("commands/")[2].removesuffix(".md").replace("/", ":")
        nested = f"{path.partition('/.claude/')[0]}:{name}"
        prefix = f"{asset.namespace}:" if asset.namespace else ""
        for other in (*asset.names, nested, prefix + asset.stem, prefix + route):
            short.setdefault((asset.kind, other), set()).add(asset.id)
    return short | full


def _meant(call: tuple[Sequence[str], object], names: Mapping[tuple[str, str], set[str]]) -> Iterable[str]:
    kinds, written = call
    name = written.strip().removeprefix("/") if isinstance(written, str) else ""
    return next((names[kind, name] for kind in kinds if name and (kind, name) in names), ())


def _log_files(logs: Path) -> list[Path]:
    """At any depth, since a subagent's log lies in a folder below its conversation's."""
    below = (Path(folder, name) for folder, _, names in os.walk(logs) for name in names)
    files = [file for file in (logs, *below) if file.suffix.lower() == ".jsonl" and os.path.isfile(file)]
    if not files:
        cause = "it holds no logs (*.jsonl)" if os.path.exists(logs) else "there is no such folder"
        raise InputError(cause, file=logs, remedy=f"Name a folder of conversation logs. {_WHERE}")
    return files


def _lines(stream: BinaryIO, most: int) -> Iterator[_LogLine | None]:
    """Each line, or None for one that does not fit. No more than `most` bytes are held at a time."""
    decoder = msgspec.json.Decoder(_LogLine)
    while data := stream.readline(most):
        if len(data) == most and not data.endswith(b"\n"):
            while data and not data.endswith(b"\n"):
                data = stream.readline(most)
            yield None
        elif not data.isspace():
            try:
                line = decoder.decode(data.removeprefix(b"\xef\xbb\xbf"))
            except (msgspec.DecodeError, ValueError, RecursionError):
                yield None
            else:
                # The host's own records, such as summaries, have a type and no message.
                yield line if line.message or line.type not in ("", "user", "assistant") else None


def _calls(line: _LogLine, rules: UsageRules) -> Iterator[tuple[Sequence[str], object]]:
    """The kinds and the name of each call."""
    if line.message is None:
        return
    content, typed = line.message.content, "user" in (line.type, line.message.role)
    for block in [_ContentBlock("text", text=content)] if isinstance(content, str) else content:
        if block.type == "tool_use" and block.input and (kinds := rules.tools.get(block.name)):
            yield kinds, block.input.subagent_type if "agent" in kinds else block.input.skill
        elif block.type == "text" and typed and (command := _TYPED.search(block.text)):
            yield ("skill", "command"), command[1]


def _day(timestamp: str) -> datetime.date | None:
    """The year must come first: in any other order, day and month cannot be told apart."""
    found = _DATE.match(timestamp)
    try:
        return datetime.date(*map(int, filter(None, found.groups()))) if found else None
    except ValueError:
        return None
