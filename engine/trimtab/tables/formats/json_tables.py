"""The tables in a JSON document: records, a mapping by name, rows or columns, and their weights."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from trimtab.rules.schema.tables import TableRules
from trimtab.tables.cells import CellReader
from trimtab.tables.formats.json_matrices import ID, MatrixRecord, Record, is_flat
from trimtab.tables.formats.json_values import parse_json
from trimtab.tables.grid import RAISE_LIMIT, Grid, check_size, collect, stored_number
from trimtab.tables.normalize import fold, is_one_of, matching, mentions
from trimtab.words import listing

Described = dict[str, Record]
"""What the document says of the criteria: the rows `weight`, `direction` and `scale`, each by criterion."""


def read_json(text: str, file: str, rules: TableRules) -> list[Grid]:
    return list(_Document(file, rules).grids(parse_json(text, file, rules.limits), "", {}, {}))


class _Document:
    def __init__(self, file: str, rules: TableRules) -> None:
        self._file, self._rules, self._words = file, rules, rules.headings
        self._found, self._cells = 0, CellReader(rules)

    def grids(
        self, value: Any, key: str, described: Described, labels: dict[str, list[Any]]
    ) -> Iterator[Grid]:
        """The tables in a value. `labels` are the lists of names that stand beside it."""
        if isinstance(value, list) and value:
            if all(isinstance(item, list) for item in value):
                yield self._from_rows(value, key, described, labels)
            elif any(isinstance(item, dict) for item in value):
                records = [item if isinstance(item, dict) else {ID: item} for item in value]
                yield self._from_records(records, key, described)
            else:
                yield self._grid(key, enumerate(([item] for item in value), 1), kind="list")
        elif isinstance(value, dict) and value:
            yield from self._from_object(value, key, described, labels)

    def _from_object(
        self, value: Record, key: str, described: Described, labels: dict[str, list[Any]]
    ) -> Iterator[Grid]:
        outer = described
        described, rest = self._criteria(value, outer)
        criteria = self._labels(value).get("columns", [])
        if described != outer and set(criteria) != set(described.get("weight", criteria)):
            criteria = list(described["weight"])
        matrix = MatrixRecord(rest, criteria, bool(described), self._file, self._cells).labelled()
        if matrix:
            weights, rest = matrix
            described |= {"weight": weights} if weights else {}
            rest = {name: item for name, item in rest.items() if item != criteria}
        rest = self._with_criteria(self._gathered(self._joined(rest)), criteria)
        items = list(rest.values())
        names = list(described.get("weight", ())) or labels.get("columns")
        if len(items) > 1 and all(map(self._is_record, items)):
            # pandas writes {column: {"0": cell, "1": cell}}.
            if all(list(item) == list(map(str, range(len(item)))) for item in items):
                yield self._from_columns(
                    {name: list(item.values()) for name, item in rest.items()}, key, described
                )
            else:
                yield self._from_records([{ID: name, **item} for name, item in rest.items()], key, described)
        elif len(items) > 1 and all(is_flat(item) and len(item) == len(items[0]) for item in items):
            if names and len(names) == len(items[0]) and not set(names) & set(rest):
                rows = [[name, *item] for name, item in rest.items()]
                yield self._from_rows([[ID, *names], *rows], key, described, {})
            else:
                yield self._from_columns(rest, key, described)
        elif len(items) > 1 and all(type(item) in (int, float) for item in items):
            yield self._grid(key, enumerate([[ID, key or "value"], *map(list, rest.items())]))
        else:
            labels = {**labels, **self._labels(value)}
            plain = [name for name, item in rest.items() if not isinstance(item, list | dict)]
            settings = {name: rest[name] for name in plain if name in ("method", "per", "title")}
            settings |= {"criteria_in": "columns"} if matrix else {}
            unread = [name for name in plain if name not in settings]
            for name, item in rest.items():
                for grid in self.grids(item, name, described, labels):
                    grid = msgspec.structs.replace(grid, settings={**settings, **grid.settings})
                    yield grid.noting(f"Skipped the keys {listing(unread, most=6)}.") if unread else grid

    def _joined(self, value: Record) -> Record:
        """Records, and a matrix beside them that has their scores by id, as one table."""
        lists = [
            k for k, v in value.items() if v and isinstance(v, list) and all(isinstance(r, dict) for r in v)
        ]
        maps = [
            k for k, v in value.items() if v and isinstance(v, dict) and all(map(self._is_record, v.values()))
        ]
        if len(lists) != 1 or len(maps) != 1:
            return value
        matrix = value[maps[0]]
        records = {_text(record.get(ID)): record for record in value[lists[0]]}
        if len(records) < len(value[lists[0]]) or not records.keys() & matrix.keys():
            return value
        joined = [{ID: key, **records.get(key, {}), **matrix.get(key, {})} for key in records | matrix]
        return {key: item for key, item in value.items() if key != maps[0]} | {lists[0]: joined}

    def _gathered(self, value: Record) -> Record:
        """Gaps under keys of their own, such as `gap_a` and `gap_b`, as one list beside the plain values."""
        gaps = {key: item for key, item in value.items() if isinstance(item, dict) and ID in item}
        rest = {key: item for key, item in value.items() if key not in gaps}
        if len(gaps) < 2 or not rest or not all(map(self._is_record, gaps.values())):
            return value
        return rest | {next(iter(gaps)): list(gaps.values())}

    def _with_criteria(self, value: Record, criteria: list[str]) -> Record:
        """A list of records takes the criteria that are named beside it, if it has no scores for them."""
        lists = [k for k, v in value.items() if v and isinstance(v, list) and all(map(self._is_record, v))]
        if len(lists) != 1 or not criteria or criteria not in value.values():
            return value
        records = value[lists[0]]
        known = {fold(key) for record in records for key in self._flattened(record)}
        blanks = {} if known & set(map(fold, criteria)) else dict.fromkeys(criteria)
        rest = {key: item for key, item in value.items() if item != criteria}
        return rest | {lists[0]: [record | blanks for record in records]}

    def _is_record(self, item: Any) -> bool:
        """Whether it describes one gap, rather than holding a table of its own."""
        if not isinstance(item, dict) or not item:
            return False
        nested = [
            name for name, inner in item.items() if isinstance(inner, dict) and not self._is_cell(inner)
        ]
        return all(is_one_of(name, self._words.score + self._words.criteria) for name in nested) or (
            len(nested) < len(item)
        )

    def _is_cell(self, inner: Record) -> bool:
        known = (*self._words.score, *self._words.rationale, *self._words.weighted, "value")
        return all(is_one_of(name, known) and not isinstance(part, dict) for name, part in inner.items())

    def _criteria(self, value: Record, described: Described) -> tuple[Described, Record]:
        """What this object says of the criteria, and its other keys."""
        found, rest = {row: dict(cells) for row, cells in described.items()}, {}
        names = self._labels(value).get("columns", [])
        for key, item in value.items():
            about_weights = mentions(key, self._words.weight)
            if not about_weights and not is_one_of(key, self._words.criteria):
                rest[key] = item
            elif about_weights and is_flat(item) and len(item) == len(names):
                found["weight"] = dict(zip(map(str, names), item, strict=True))
            elif isinstance(item, dict) and not any(isinstance(part, list | dict) for part in item.values()):
                found["weight"] = item
            elif not self._describe(item, found):
                rest[key] = item
        return found, rest

    def _describe(self, item: Any, found: Described) -> bool:
        """Take in criteria that are given as records, unless those hold the scores too."""
        if isinstance(item, dict):
            item = [{"name": name, **part} for name, part in item.items() if isinstance(part, dict)]
        if not isinstance(item, list) or not item or not all(isinstance(part, dict) for part in item):
            return False
        if any(isinstance(inner, dict) for part in item for inner in part.values()):
            return False
        words = self._words
        for part in item:
            named = [key for key in part if is_one_of(key, words.id + words.title + words.criteria)]
            name = _text(part[min(named, key=lambda key: not is_one_of(key, words.id))]) if named else ""
            for key, inner in part.items():
                if is_one_of(key, words.weight):
                    found.setdefault("weight", {})[name] = inner
                elif is_one_of(key, words.direction):
                    found.setdefault("direction", {})[name] = inner
                elif is_one_of(key, words.scale):
                    scale = " to ".join(map(_text, inner)) if isinstance(inner, list) else inner
                    found.setdefault("scale", {})[name] = scale
                elif isinstance(inner, bool) and is_one_of(key, self._rules.marks.cost):
                    found.setdefault("direction", {})[name] = key if inner else ""
                elif isinstance(inner, bool) and is_one_of(key, self._rules.marks.benefit):
                    found.setdefault("direction", {})[name] = key if inner else "cost"
        return True

    def _labels(self, value: Record) -> dict[str, list[Any]]:
        labels: dict[str, list[Any]] = {}
        for key, item in value.items():
            if is_flat(item) and all(isinstance(part, str) for part in item):
                across = is_one_of(key, (*self._words.criteria, "columns", "headers", "header"))
                labels.setdefault("columns" if across else "rows", item)
        return labels

    def _from_rows(
        self, rows: list[list[Any]], key: str, described: Described, labels: dict[str, list[Any]]
    ) -> Grid:
        names = labels.get("rows", [])
        columns = labels.get("columns") or list(described.get("weight", ())) or names
        if not names and not described and all(row[at : at + 1] == [1] for at, row in enumerate(rows)):
            names = columns  # The criteria are compared with each other.
        if len(columns) == len(rows[0]) and columns != rows[0]:
            if len(names) == len(rows):
                columns, rows = (
                    [ID, *columns],
                    [[name, *row] for name, row in zip(names, rows, strict=True)],
                )
            rows = [columns, *rows]
        header = list(map(_text, rows[0]))
        about = [(0, [row, *(_of(cells, name) for name in header[1:])]) for row, cells in described.items()]
        return self._grid(key, [(1, header), *about, *enumerate(rows[1:], 2)], unit="row")

    def _from_columns(self, columns: dict[str, list[Any]], key: str, described: Described) -> Grid:
        records: list[Record] = [{} for _ in range(max(map(len, columns.values())))]
        for name, cells in columns.items():
            for record, cell in zip(records, cells, strict=False):
                record[name] = cell
        return self._from_records(records, key, described)

    def _from_records(self, records: list[Record], key: str, described: Described) -> Grid:
        flat = [self._flattened(record) for record in records]
        spelled: dict[str, str] = {}
        heading_of: dict[str, str] = {}
        for shape in dict.fromkeys(map(tuple, flat)):
            for name in shape:
                same = spelled.setdefault(fold(name), name)
                heading_of.setdefault(name, name if same in shape else same)
        header = list(dict.fromkeys(heading_of.values()))
        check_size(Grid(file=self._file, rows=[], lines=[]), len(flat), len(header), self._rules.limits)
        known = set(map(fold, header))
        header += [name for name in described.get("weight", ()) if fold(name) not in known]
        if any(name != heading for name, heading in heading_of.items()):
            flat = [{heading_of[name]: cell for name, cell in record.items()} for record in flat]
        # The rows about the criteria are labelled in a column of their own, since any key may come first.
        about = [(0, [row, *(_of(cells, name) for name in header)]) for row, cells in described.items()]
        rows = ((at, ["", *map(record.get, header)]) for at, record in enumerate(flat, 1))
        return self._grid(key, [(0, ["", *header]), *about, *rows])

    def _flattened(self, record: Record, under: str = "") -> Record:
        """`scores: {a: 3}`, `a: {score: 3, why: ...}` and `[{criterion: a, score: 3}]` all give `a: 3`."""
        if not under and not {list, dict} & set(map(type, record.values())):
            return record
        words, flat = self._words, dict[str, Any]()
        for key, item in record.items():
            if is_one_of(key, self._rules.trackers.named):
                item = list(map(_name_of, item)) if isinstance(item, list) else _name_of(item)
            if isinstance(item, list) and item and all(isinstance(part, dict) for part in item):
                item = self._by_criterion(item) or item
            if not isinstance(item, dict):
                flat[f"{key} {under}".strip()] = item
            elif self._is_cell(item):
                for name, part in item.items():
                    flat[key if is_one_of(name, (*words.score, "value")) else f"{key} {name}"] = part
            else:
                scores = mentions(key, (*words.score, *words.criteria, "ratings", "values", "fields"))
                for name, part in self._flattened(item, "" if scores else key.removesuffix("s")).items():
                    flat[f"{name} {key}" if name in record else name] = part
        return flat

    def _by_criterion(self, parts: list[Record]) -> Record:
        keys = [key for key in parts[0] if is_one_of(key, (*self._words.criteria, "name"))]
        if not keys or not all(keys[0] in part for part in parts):
            return {}
        found = {_text(part[keys[0]]): {k: v for k, v in part.items() if k != keys[0]} for part in parts}
        return found if len(found) == len(parts) else {}

    def _grid(
        self, key: str, rows: Iterable[tuple[int, list[Any]]], kind: str = "table", unit: str = "record"
    ) -> Grid:
        blank = Grid(
            file=self._file, rows=[], lines=[], name=key, kind=kind, unit=unit, headed=unit == "record"
        )
        self._found += 1
        if self._found > self._rules.limits.tables:
            raise blank.refusal(f"it has more than {self._found - 1:,} tables", RAISE_LIMIT.format("tables"))
        return collect(blank, ((line, list(map(_text, row))) for line, row in rows), self._rules.limits)


def _name_of(item: Any) -> Any:
    keys = [key for key in ("name", "login", "title") if item.get(key)] if isinstance(item, dict) else []
    return item[keys[0]] if keys else item


def _of(cells: Record, heading: str) -> Any:
    if heading in cells:
        return cells[heading]
    found = [name for name in matching(heading, cells) if fold(name) == fold(heading)]
    return cells[found[0]] if found else None


def _text(value: Any) -> str:
    if isinstance(value, str):
        # A lone surrogate could not be saved or printed.
        return value if value.isascii() else value.encode(errors="replace").decode()
    if type(value) is int:
        return str(value)
    if isinstance(value, float):
        return stored_number(value)
    if value is None:
        return ""
    return "; ".join(map(_text, value)) if is_flat(value) else json.dumps(value)
