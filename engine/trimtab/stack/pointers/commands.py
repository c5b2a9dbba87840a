"""The paths in a hook's command line, and which of them it runs."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from trimtab.rules.schema.stack import PointerRules
from trimtab.stack.pointers.targets import PointerTarget, Root

_WORD = r"""(?:"(?:\$\([^()]*+\)|[^"\\]|\\.)*+"|'[^']*+'|\$\([^()]*+\)|\\.|[^\s;&|()<>"'\\])++"""
_TOKEN = re.compile(rf"#.*|\d*[<>]+&?[ \t]*(?:{_WORD})?|(?P<end>[;&|()\n])|(?P<word>{_WORD})")
_VARIABLE = re.compile(
    r"""["']?(?:\$\{\{\s*([\w.]+)\s*\}\}|\$\{(\w+)[^}]*\}|\$(?:env:)?(\w+)|%(\w+)%|\$\(([^()2|]*)[^()]*\))"""
    r"""["']?(?:[/\\]|\$\{/\}|$)"""
)
_LEADING = re.compile(r"""(?:["']|\.[/\\])*""")
_ASSIGNMENT = re.compile(r"-{0,2}\w[\w-]*=")
_PATTERN = re.compile(r"[*?$`\[{]")
_ELSEWHERE = re.compile(r"[/~%]|\w+:")
_SHELL_TEXT = re.compile(r"-[a-z]*c")


def path_in(word: str, start: int, form: str, rules: PointerRules) -> PointerTarget | None:
    """The path that a word holds, up to its first wildcard. None if that lies outside the repository."""
    root: Root = ""
    at = 0
    if variable := _VARIABLE.match(word):
        name = variable[variable.lastindex or 0].strip()
        if name in rules.project_variables:
            root = "project"
        elif name in rules.plugin_variables:
            root = "plugin"
        elif name in rules.home_variables and form == "hook":
            root = "home"
        else:
            return None
        at = variable.end()
    elif word.startswith("~/") and form == "hook":
        root, at = "home", len("~/")
    at = leading.end() if (leading := _LEADING.match(word, at)) else at
    written = word[at:].rstrip("\"'")
    if _ELSEWHERE.match(written):
        return None
    if pattern := _PATTERN.search(written):
        written = written[: pattern.start()].rpartition("/")[0]
    value = re.sub(r"""["']|\\(?= )""", "", written).replace("\\", "/")
    if not (value or root):
        return None
    return PointerTarget(value, start + at, start + at + len(written), form, not pattern, root=root)


def command_paths(command: str, rules: PointerRules, offset: int = 0) -> Iterator[PointerTarget]:
    """Every path in a shell's command line. What it runs is `required`, unless it tests for it first."""
    folder: PointerTarget | None = PointerTarget("", 0, 0, "")
    for words in _simple_commands(command, offset):
        if words[0][0] == "cd":
            folder = path_in(*words[-1], "hook", rules) if len(words) > 1 else None
            yield from [replace(folder, required=False)] if folder else []
            continue
        for path in word_paths(words, rules):
            tested = command.count(posixpath.basename(path.value)) > 1 and any(
                test in command for test in rules.file_tests
            )
            found = replace(path, required=False) if tested else path
            if path.root:
                yield found
            elif folder:
                yield replace(found, value=posixpath.join(folder.value, path.value), root=folder.root)


def word_paths(words: list[tuple[str, int]], rules: PointerRules) -> Iterator[PointerTarget]:
    """The paths among the words of one command, each given with its place."""
    expecting, previous = "program", ""
    for word, start in words:
        bare = word.strip("\"'")
        after_flag, previous = previous if previous.startswith("-") else "", bare
        if expecting == "script" and _SHELL_TEXT.fullmatch(after_flag) and word != bare:
            yield from command_paths(word[1:-1], rules, start + 1)
            return
        if assigned := _ASSIGNMENT.match(word):
            path = path_in(word[assigned.end() :], start + assigned.end(), "hook", rules)
            yield from [replace(path, required=False)] if path else []
            continue
        if bare.startswith("-") or bare.isdigit() or (expecting == "program" and bare in rules.wrappers):
            continue
        if expecting and re.sub(r".*/|(?<=\w)[\d.]+$", "", bare) in rules.interpreters:
            expecting = "script"
            continue
        path = path_in(word, start, "hook", rules)
        is_script = bare.endswith(rules.script_endings)
        if path and expecting == "program":
            # Without a slash, the shell looks for a program on its search path.
            if path.root or "/" in bare:
                yield replace(path, form="hook-program") if path.required else path
        elif path and (path.root or is_script or "/" in bare):
            is_run = expecting == "script" and (is_script or (bool(path.root) and not after_flag))
            yield replace(path, required=path.required and (is_run or (is_script and bool(path.root))))
        if is_script or not after_flag:
            expecting = ""


def _simple_commands(command: str, offset: int) -> Iterator[list[tuple[str, int]]]:
    words: list[tuple[str, int]] = []
    for token in _TOKEN.finditer(f"{command}\n"):
        if token["word"]:
            words.append((token["word"], offset + token.start()))
        elif token["end"] and words:
            yield words
            words = []
