"""What a report is about, the files that it names, and the command that makes it again."""

import hashlib
import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import msgspec

from trimtab.api.inputs.rules import Location, Rules, RulesArgument, home_of, rules_for
from trimtab.api.inputs.study_sources import Sources
from trimtab.api.inputs.tables import TableOptions, table_kind
from trimtab.app_model.open_path import open_path
from trimtab.errors import InputError, StorageError
from trimtab.reports.chapters.provenance import Input
from trimtab.rules.layers import PACKAGED
from trimtab.storage.boards import BOARDS, ORIGINS, table_board_name
from trimtab.storage.kinds import FOLDER, Kind
from trimtab.storage.studies import STUDIES
from trimtab.studies.method_names import is_study
from trimtab.tables.formats.sources import read_json_value
from trimtab.words import figure

T = TypeVar("T", bound=msgspec.Struct)


def _absolute(path: Location) -> Path:
    """Without `..`, but with its links, so that a file is cited by the name that it was given."""
    return Path(os.path.abspath(path))  # noqa: PTH100


class ReportSubject:
    """A folder, a table or a study. Every path that it shows is counted from its `root`."""

    def __init__(self, path: Path, options: TableOptions, rules: RulesArgument) -> None:
        if not os.path.isdir(path) and not os.path.isfile(path):  # noqa: PTH112, PTH113 (these never raise)
            remedy = "Name a folder, or a table that is saved in a file: a report cites its inputs."
            raise InputError("there is no such file or folder", file=path, remedy=remedy)
        self.path, self.options = _absolute(path), options
        home = home_of(self.path) if self.path.is_file() else self.path
        self.root = home if home.is_dir() else home.parent
        # Beside a table without a `.trimtab`, the working folder's rules apply, as they do for `perturb`.
        self.rules = rules_for(self.path, rules)
        self._extra_rules = None if rules is None or isinstance(rules, Rules) else _absolute(rules)
        self.is_folder = self.path.is_dir()
        is_stored = self.path.parent == self.root / FOLDER / BOARDS.folder and self.path.suffix == ".toml"
        state = open_path(self.path if is_stored else self.root, read_only=True).state
        self.is_table = not (self.is_folder or is_stored)
        self.is_study = self.is_table and self._holds_study()
        name = table_board_name(self.path) if self.is_table else state.board_name
        self.state = replace(state, rules=self.rules, board_name=name)
        self.is_whole = self.is_folder or (is_stored and name not in state.names(ORIGINS))
        """Whether the report covers the folder. That on a table, edited or not, keeps to its board."""
        self.problems: list[str] = []
        """The parts that could not be read."""
        self.notes: list[str] = []
        self._files: dict[Path, None] = {}
        for file in (self.path, *map(self._rules_file, self.rules.files)):
            self.cite(file)

    def _holds_study(self) -> bool:
        if self.path.suffix == ".toml":
            try:
                BOARDS.decode(self.path.read_bytes(), str(self.path))
            except (InputError, OSError):
                return True
            return False
        if is_study(read_json_value(self.path, self.options, self.rules.tables)):
            return True
        return table_kind(self.path, options=self.options, rules=self.rules) == "trials"

    @contextmanager
    def or_note(self, what: str) -> Iterator[None]:
        """A part that cannot be read leaves a note, and the rest go on."""
        try:
            yield
        except (InputError, StorageError) as error:
            self.problems.append(f"{what}: {error}")

    def sources(self) -> Sources:
        return Sources(self.root, self.root / FOLDER / STUDIES.folder, self.rules, self.options)

    def stored(self, kind: Kind[T]) -> dict[str, T]:
        """A kind's readable documents. A damaged one is noted."""
        self.problems += (f"Left out: {error}" for error in self.state.damaged(kind).values())
        return self.state.all(kind)

    def cite(self, file: Path | str) -> None:
        """Count a file, by its path from the root, among the inputs."""
        if os.path.isfile(self.root / file):  # noqa: PTH113
            self._files[_absolute(self.root / file)] = None

    def named_files(self) -> list[Path]:
        return list(self._files)

    def inputs(self) -> Iterator[Input]:
        for path in self._files:
            try:
                with path.open("rb") as file:
                    yield Input(self.shown(path), hashlib.file_digest(file, "sha256").hexdigest())
            except OSError:  # Whatever tried to read it has left a note.
                continue

    def shown(self, path: Path) -> str:
        """A file outside the root goes by its name alone: the rest is this machine's business."""
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else path.name

    def localized(self, text: str) -> str:
        """A message without the path to the root."""
        return (
            text.replace(f"{self.root}{os.sep}", "").replace(f"{self.root}:", ".:")
            if self.root.name
            else text
        )

    def layers(self) -> dict[str, str]:
        return {source: self.shown(self._rules_file(source)) for source in self.rules.files}

    def _rules_file(self, source: str) -> Path:
        return self.root if source == PACKAGED else _absolute(source)

    def command(self, review: str | None, output: str) -> str:
        """The output's name is always the same, so that it changes no byte of the report."""
        name = self.shown(self.path)
        words = ["trimtab", "report", f"./{name}" if name.startswith("-") else name]
        words += ["--review", review] if review else []
        for field, value in msgspec.to_builtins(self.options).items():
            flag = f"--{field.replace('_', '-')}"
            if isinstance(value, dict):
                words += [flag, ",".join(f"{name}={figure(weight)}" for name, weight in value.items())]
            elif value is True:
                words.append(flag)
            else:
                values = value if isinstance(value, list | tuple) else [value]
                words += (word for value in values for word in (flag, "tab" if value == "\t" else str(value)))
        words += ["--rules", self.shown(self._extra_rules)] if self._extra_rules else []
        return shlex.join([*words, "--output", output])
