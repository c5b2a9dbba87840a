"""A JSON object with weights and a matrix, in which position may stand in for the names."""

from typing import Any

from trimtab.errors import InputError
from trimtab.tables.cells import CellReader
from trimtab.tables.normalize import fold, is_one_of, mentions
from trimtab.words import count

Record = dict[str, Any]
ID = "id"


def is_flat(item: Any) -> bool:
    return isinstance(item, list) and not any(isinstance(part, list | dict) for part in item)


class MatrixRecord:
    """`value` is the object without what names its criteria, which are `names` if it has any."""

    def __init__(self, value: Record, names: list[str], weighted: bool, file: str, cells: CellReader) -> None:
        self._value, self._file, self._words, self._cells = value, file, cells.rules.headings, cells
        self._listed = next(
            (key for key, item in value.items() if mentions(key, self._words.weight) and is_flat(item)), None
        )
        self._names, self._key = names, ""
        self._weighted = weighted or self._listed is not None

    def labelled(self) -> tuple[Record, Record] | None:
        """The weights that a list gave, by name, and the object with records in place of the matrix.

        None if there is no matrix, or it has all its names.
        """
        if not self._names and self._listed is None:
            return None
        for key, matrix in self._value.items():
            self._key = key
            rows = list(matrix.values()) if isinstance(matrix, dict) else matrix
            if isinstance(rows, list) and rows and (records := self._records(matrix, rows)):
                return self._weights(), self._with_gaps(records)
        return None

    def _records(self, matrix: Any, rows: list[Any]) -> list[Record] | None:
        keys = list(matrix) if isinstance(matrix, dict) else []
        by_criterion = bool(keys) and set(map(fold, keys)) == set(map(fold, self._names))
        if all(map(is_flat, rows)):
            if by_criterion:
                return self._from_columns(matrix)
            return self._from_rows(keys, rows)
        if not all(isinstance(row, dict) for row in rows):
            return None
        if by_criterion and not set(map(fold, rows[0])) & set(map(fold, keys)):
            gaps = dict.fromkeys(gap for row in rows for gap in row)
            return [{ID: gap, **{name: matrix[name].get(gap) for name in keys}} for gap in gaps]
        records = [{ID: key, **row} for key, row in zip(keys, rows, strict=True)] if keys else rows
        return self._from_mappings(records)

    def _from_columns(self, columns: dict[str, list[Any]]) -> list[Record]:
        if len(lengths := set(map(len, columns.values()))) > 1:
            cause = f"its criteria have between {min(lengths):,} and {max(lengths):,} scores"
            raise self._refusal(cause, "Give each criterion one score for each gap.")
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def _from_rows(self, keys: list[str], rows: list[list[Any]]) -> list[Record] | None:
        if not any(map(self._is_score, rows[0])):
            return None  # Its first row has the headings.
        if not keys and all(row and self._is_text(row[0]) for row in rows):
            keys, rows = [row[0] for row in rows], [row[1:] for row in rows]
        elif not self._weighted and not keys and self._is_square(rows):
            return None
        if keys:
            return [{ID: key, **self._by_name(row, key)} for key, row in zip(keys, rows, strict=True)]
        return [self._by_name(row, f"row {at}") for at, row in enumerate(rows, 1)]

    def _is_square(self, rows: list[list[Any]]) -> bool:
        """Whether the criteria are compared with each other."""
        return all(len(row) == len(rows) and row[at] == 1 for at, row in enumerate(rows))

    def _from_mappings(self, records: list[Record]) -> list[Record] | None:
        first, words = records[0], self._words
        for key, item in first.items():
            is_scores = is_flat(item) and mentions(key, (*words.score, "ratings", "values"))
            if is_scores and item and all(self._is_score(cell) or cell is None for cell in item):
                return [self._spread(record, key, at) for at, record in enumerate(records, 1)]
        nested = next((item for key, item in first.items() if mentions(key, words.score)), None)
        columns = [
            key
            for key, cell in (nested if isinstance(nested, dict) else first).items()
            if not is_one_of(key, words.id + words.title) and (self._is_score(cell) or cell is None)
        ]
        is_matrix = mentions(self._key, ("matrix",))
        if not columns or not (is_matrix or not self._names or len(columns) == len(first)):
            return None
        self._names = self._names or columns
        if is_matrix and len(columns) > len(self._names):
            raise self._miscount(len(columns), len(self._names), "")
        return records

    def _spread(self, record: Record, key: str, at: int) -> Record:
        scores = record.get(key)
        rest = {name: item for name, item in record.items() if name != key}
        return rest | self._by_name(scores, f"record {at}") if is_flat(scores) else record

    def _by_name(self, row: Any, place: str) -> Record:
        if not self._names and self._listed is not None:
            self._names = [f"criterion_{at + 1}" for at in range(len(self._value[self._listed]))]
        if len(row) != len(self._names):
            raise self._miscount(len(row), len(self._names), place)
        return dict(zip(self._names, row, strict=True))

    def _weights(self) -> Record:
        if len(set(self._names)) < len(self._names):
            raise self._refusal("two criteria have the same name", "Rename one.")
        if self._listed is None:
            return {}
        if len(weights := self._value[self._listed]) != len(self._names):
            raise self._miscount(len(self._names), len(weights), "")
        return dict(zip(self._names, weights, strict=True))

    def _with_gaps(self, records: list[Record]) -> Record:
        """The records with the names or the fields that a list beside them gives, or else numbered."""
        rest = {key: item for key, item in self._value.items() if key != self._listed}
        beside = next(
            (key for key, item in rest.items() if key != self._key and self._lists_gaps(item, key)), ""
        )
        gaps = [gap if isinstance(gap, dict) else {ID: gap} for gap in rest.pop(beside, ())]
        if any(is_one_of(key, self._words.id + self._words.title) for key in records[0]):
            known = {str(gap.get(ID)): gap for gap in gaps}
            records = [known.pop(str(record.get(ID)), {}) | record for record in records]
            records += [gap for gap in known.values() if ID in gap and len(known) < len(gaps)]
        elif gaps and len(gaps) != len(records):
            cause = f"it has {count(len(records), 'row')}, and {beside} has {count(len(gaps), 'name')}"
            raise self._refusal(cause, "Give one row for each gap.")
        elif gaps or not any(map(self._is_text, records[0].values())) or list(records[0]) == self._names:
            gaps = gaps or [{ID: f"gap_{at + 1}"} for at in range(len(records))]
            records = [gap | record for gap, record in zip(gaps, records, strict=True)]
        return rest | {self._key: records}

    def _lists_gaps(self, item: Any, key: str) -> bool:
        if not isinstance(item, list) or not item or not all(isinstance(gap, str | dict) for gap in item):
            return False
        words = (*self._words.id, *self._words.title, "row", "label", "index")
        is_keyed = all(isinstance(gap, dict) and ID in gap for gap in item)
        return is_keyed or mentions(key, words) or mentions(key.removesuffix("s"), words)

    def _is_score(self, cell: Any) -> bool:
        return type(cell) in (int, float) or (isinstance(cell, str) and self._cells.is_score(cell))

    def _is_text(self, cell: Any) -> bool:
        return isinstance(cell, str) and not self._cells.is_number(cell)

    def _miscount(self, columns: int, weights: int, place: str) -> InputError:
        cause = f"it has {count(columns, 'score')} for {count(weights, 'weight')}"
        return self._refusal(cause, "Give one weight for each column of scores.", place)

    def _refusal(self, cause: str, remedy: str, place: str = "") -> InputError:
        return InputError(
            cause, file=self._file, place=", ".join(filter(None, (self._key, place))), remedy=remedy
        )
