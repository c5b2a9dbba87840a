"""Where in an asset's main file something stands."""

import re

from trimtab.stack.model import Asset
from trimtab.stack.text import decode
from trimtab.stack.trees import Tree, read_or_none


def main_text(asset: Asset, tree: Tree) -> str:
    """The text of the asset's main file, or nothing if it has gone since the scan."""
    return decode(read_or_none(tree, asset.id) or b"")


def key_line(text: str, asset: Asset, key: str) -> int:
    """The line of a top-level key of the front matter; 1 if there is none."""
    keys = text[: asset.front_matter.body or None] if key in asset.front_matter.data else ""
    found = re.search(rf"""^["']?{re.escape(key)}["']?[ \t]*[:=]""", keys, re.MULTILINE)
    return line_at(text, found.start()) if found else 1


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
