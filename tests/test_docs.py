"""The manual is true: its commands run, its code runs, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import trimtab
from trimtab.api.inputs.demo import copy_demo
from trimtab_tui.cli.main import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXIT = re.compile(r"#.*\bexits? (\d)")


def blocks(page, *languages):
    return re.findall(
        rf"^```({'|'.join(languages)})\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S
    )


def pages_with(*languages):
    return [pytest.param(page, id=page.stem) for page in PAGES if blocks(page, *languages)]


def run_line(cli, line):
    """`trimtab` runs in this process. What else a page types, such as git, runs in a shell."""
    words = shlex.split(line, comments=True)
    if words[0] == "trimtab" and not {"|", ">", ">>", "&&", "<"} & set(words):
        return cli(*words[1:])
    defined = f'trimtab() {{ {shlex.quote(sys.executable)} -m trimtab_tui "$@"; }}; {line}'
    done = subprocess.run(["bash", "-c", defined], capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("page", pages_with("console", "python"))
def test_the_examples_run_in_a_copy_of_the_demo(page, cli, tmp_path, monkeypatch):
    """A line after a command is its output, in which … stands for anything."""
    monkeypatch.chdir(copy_demo(tmp_path / "example"))
    names = {}
    for language, block in blocks(page, "console", "python"):
        if language == "python":
            exec(block, names)
            continue
        for step in block.replace("\\\n", "").removeprefix("$ ").split("\n$ "):
            line, *shown = step.splitlines()
            code, out, err = run_line(cli, line)
            assert code == int(stated[1] if (stated := EXIT.search(line)) else 0), f"{line}\n{out}{err}"
            printed = " ".join(f"{out} {err}".split())
            for part in re.split(r"…|\n", "\n".join(shown)):
                assert " ".join(part.split()) in printed, f"{line}\n{out}{err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_command_and_public_name_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    library = (ROOT / "docs/library.md").read_text(encoding="utf-8")
    assert [name for group in COMMANDS.values() for name in group if f"trimtab {name}" not in manual] == []
    assert [name for name in trimtab.__all__ if f"`{name}" not in library] == []
    assert set(re.findall(r"(?<![\w./])trimtab\.(\w+)\(", manual)) <= set(trimtab.__all__)
