"""The graph as Mermaid or DOT. An arrow goes from a dependent to its asset; a possible one is dashed."""

from collections import Counter
from collections.abc import Iterator

from trimtab.stack.model import Asset, Stack
from trimtab.words import one_line


def mermaid(stack: Stack, around: Asset | None = None) -> str:
    """The whole graph, or one asset with its dependents and dependencies."""
    labels, edges = _graph(stack, around)
    nodes = {asset: f"n{index}" for index, asset in enumerate(labels)}
    lines = ["flowchart LR"]
    for asset, label in labels.items():
        escaped = (
            "".join(c if c.isalnum() or c in " -./" else f"#{ord(c)};" for c in line) for line in label
        )
        lines.append(f'  {nodes[asset]}["{"<br>".join(escaped)}"]')
    lines += [
        f"  {nodes[source]} {'-->' if sure else '-.->'} {nodes[target]}" for source, target, sure in edges
    ]
    return "\n".join(lines)


def dot(stack: Stack, around: Asset | None = None) -> str:
    """The whole graph, or one asset with its dependents and dependencies."""
    labels, edges = _graph(stack, around)
    lines = ["digraph stack {", "  rankdir=LR;", "  node [shape=box];"]
    lines += [f"  {_quoted(asset)} [label={_quoted(*label)}];" for asset, label in labels.items()]
    lines += [f"  {_quoted(s)} -> {_quoted(t)}{'' if sure else ' [style=dashed]'};" for s, t, sure in edges]
    return "\n".join([*lines, "}"])


def _quoted(*lines: str) -> str:
    escaped = (one_line(line).replace("\\", "\\\\").replace('"', '\\"') for line in lines)
    return '"' + "\\n".join(escaped) + '"'


def _edges(stack: Stack) -> Iterator[tuple[str, str, bool]]:
    for asset in stack.assets:
        yield from ((source, asset.id, True) for source in asset.dependents)
        yield from ((source, asset.id, False) for source in asset.possible_dependents)


def _graph(
    stack: Stack, around: Asset | None
) -> tuple[dict[str, tuple[str, str]], list[tuple[str, str, bool]]]:
    edges = sorted(edge for edge in _edges(stack) if around is None or around.id in edge[:2])
    shown = {end for edge in edges for end in edge[:2]}
    assets = [asset for asset in stack.assets if around is None or asset.id in shown or asset is around]
    uses = Counter((asset.kind, asset.name) for asset in assets)
    names = {asset.id: asset.name if uses[asset.kind, asset.name] == 1 else asset.id for asset in assets}
    return {asset.id: (names[asset.id], f"{asset.tier} {asset.kind}") for asset in assets}, edges
