"""Tell, without the rules or a scan, that an event cannot matter. A full answer leaves a list for this."""

import json
import os
from typing import TypedDict
from zlib import crc32

from trimtab.cache_folder import cache_folder
from trimtab.hooks.events import HookEvent

_READABLE = 64
LAST_FOLDER = ""
"""Stands for whichever folder of a stack the conversation was in last."""


class WatchList(TypedDict):
    """Paths are counted from the stack's root."""

    between_replies: bool
    strict: bool
    stamps: dict[str, int]
    """Every folder, and the files that the stack was read from, as last seen."""
    skills: list[str]
    """Any file below one of these belongs to an asset."""
    patterns: list[tuple[str, str]]
    """A path that holds the first and ends in the second may be a new asset or settings. In lower case."""
    unannounced: list[str]
    """The files of the shared assets that nothing has been said about yet."""


def hooks_folder() -> str:
    return os.path.join(cache_folder(), "hooks")


def file_name(text: str) -> str:
    """A name for anything that a host may send."""
    plain = "".join(letter for letter in text[-_READABLE:] if letter.isascii() and letter.isalnum())
    return f"{plain}-{crc32(text.encode(errors='replace')):08x}"


def state_file(event: HookEvent, folder: str, ending: str) -> str:
    """One of the files that a conversation keeps about a folder."""
    return os.path.join(hooks_folder(), file_name(event.conversation), f"{file_name(folder)}.{ending}")


def stamp(root: str, path: str) -> int:
    """A number that changes when a file or a folder's list of names does; 0 if there is none."""
    try:
        status = os.lstat(f"{root}/{path}")
    except OSError:
        return 0
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_mode, status.st_ino))


def known_root(event: HookEvent, folder: str) -> str:
    """The root that was found for a folder earlier in the conversation, or nothing."""
    try:
        with open(state_file(event, folder, "root"), "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""


def cannot_matter(event: HookEvent) -> bool:
    if event.moment in ("start", "end") or not (root := known_root(event, event.folder)):
        return False
    try:
        with open(state_file(event, root, "json"), "rb") as file:
            watched: WatchList = json.load(file)
    except (OSError, ValueError):
        return False
    if watched["between_replies"]:
        return False
    paths = [event.located(edit.path, root) for edit in event.edits]
    counts = any(_may_count(path, watched) for path in paths if path)
    if event.moment == "before":
        if watched["strict"] and event.host.asks:
            return not counts
        return not event.host.tells_before or set(paths).isdisjoint(watched["unannounced"])
    if (
        paths and not counts and not any(edit.removes for edit in event.edits)
    ):  # an asset may link to any file
        return True
    if "chmod" in event.command:
        return False  # a hook's script is not read, and so has no stamp
    return all(stamp(root, path) == last for path, last in watched["stamps"].items())


def _may_count(path: str, watched: WatchList) -> bool:
    lower = path.lower()
    return (
        path in watched["stamps"]
        or path.startswith(tuple(watched["skills"]))
        or any(run in lower and lower.endswith(ending) for run, ending in watched["patterns"])
    )
