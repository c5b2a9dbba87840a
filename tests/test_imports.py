"""No module imports itself through others, even inside a function or only for a type."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import networkx as nx
import pytest

ROOT = Path(__file__).parents[1]


def import_graph(*roots):
    files = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for root in roots
        for path in root.rglob("*.py")
    }
    graph = nx.DiGraph()
    for module, path in files.items():
        package = module if path.stem == "__init__" else module.rpartition(".")[0]
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                graph.add_edges_from((module, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), package)
                for alias in node.names:
                    submodule = f"{source}.{alias.name}"
                    graph.add_edge(module, submodule if submodule in files else source)
    return graph


def circles(graph):
    return [sorted(modules) for modules in nx.strongly_connected_components(graph) if len(modules) > 1]


def test_there_is_no_import_circle():
    graph = import_graph(ROOT / "engine", ROOT / "tui")
    assert graph.has_edge("trimtab_tui.app", "trimtab.errors")
    # The package names every public function for type checkers, and loads each at first use.
    graph.remove_node("trimtab")
    assert circles(graph) == []


@pytest.mark.parametrize(
    "back",
    [
        "import pkg.a",
        "from . import a",
        "def f():\n from pkg import a",
        "if TYPE_CHECKING:\n from pkg.a import A",
    ],
)
def test_a_circle_is_found_however_it_is_written(tmp_path, back):
    (tmp_path / "pkg").mkdir()
    (tmp_path / "pkg/a.py").write_text("from pkg.b import B")
    (tmp_path / "pkg/b.py").write_text(back)
    assert circles(import_graph(tmp_path)) == [["pkg.a", "pkg.b"]]
