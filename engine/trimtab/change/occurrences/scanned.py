"""What the scan made of each place. It helps to tell assets of one name apart, and proves nothing alone."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache

from trimtab.stack.model import Reference, Stack

_BLOCK = 256


class ScannedPlaces:
    def __init__(self, stack: Stack, ids: Collection[str]) -> None:
        self._by_file: dict[str, list[Reference]] = defaultdict(list)
        self.naming: dict[str, list[Reference]] = defaultdict(list)
        """By file, the references to these assets. A skill's paths within its own folder are none."""
        self.pointer_rows: dict[str, str] = {}
        named = (stack.references, stack.pointers, stack.internal, stack.mentions)
        for references in (*named, stack.dangling, stack.external):
            for reference in references:
                self._by_file[reference.file].append(reference)
                if reference.pointer:
                    self.pointer_rows[reference.file] = reference.pointer
                meant = reference.target or reference.former
                if (
                    meant in ids
                    and reference.line
                    and reference.form != "symlink"
                    and (reference.origin != "path" or reference.source != meant)
                ):
                    self.naming[reference.file].append(reference)
        self._rejected = [
            reference for reference in stack.rejected if (reference.target or reference.former) in ids
        ]
        self._blocks = cache(self._in_blocks)

    def at(self, file: str, start: int, end: int, content: str) -> list[Reference]:
        """The references that cover a span, if the file still reads as the scan says."""
        return [
            found
            for found in self._blocks(file).get(start // _BLOCK, ())
            if found.start <= start and end <= found.end and content[found.start : found.end] == found.name
        ]

    def is_rejected(self, file: str, position: int) -> bool:
        return any(found.file == file and found.start <= position < found.end for found in self._rejected)

    def _in_blocks(self, file: str) -> dict[int, list[Reference]]:
        blocks: dict[int, list[Reference]] = defaultdict(list)
        for found in self._by_file.get(file, ()):
            for block in range(found.start // _BLOCK, found.end // _BLOCK + 1):
                blocks[block].append(found)
        return blocks
