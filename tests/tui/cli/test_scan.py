import pytest

from tests.engine.stack.builders import page, skill, write

A, B, VERIFY = (f".claude/skills/{name}/SKILL.md" for name in ("a", "b", "verify"))


@pytest.fixture
def root(tmp_path):
    files = (
        skill("verify")
        | skill("a", "Run /verify.\nUse the `verfy` skill.")
        | skill("b", "Keep `verify` near.")
    )
    return write(tmp_path, files | {"README.md": "Run /verify.", "node_modules/x/SKILL.md": ""})


def having(record, **fields):
    return {key: record[key] for key in fields} == fields


def test_json_has_the_promised_fields(cli, root):
    result = cli("scan", root, "--json").json
    assert having(
        result["assets"][2],
        id=VERIFY,
        kind="skill",
        name="verify",
        tier="T2",
        dependents=[A],
        possible_dependents=[B],
    )
    assert having(
        result["references"][0], source=A, target=VERIFY, file=A, line=6, form="slash", certainty="certain"
    )
    assert [reference["certainty"] for reference in result["references"]] == [
        "certain",
        "possible",
        "mention",
    ]
    assert having(result["dangling"][0], source=A, file=A, line=7, name="verfy", nearest="verify")
    assert having(
        result, files_read=4, skipped=[{"path": "node_modules", "reason": "left out by the rules"}], notes=[]
    )


def test_the_summary_says_what_was_found_read_and_skipped(cli, root):
    outcome = cli("scan", root)
    assert (outcome.code, outcome.err) == (0, "")
    for part in (
        "3 assets: 3 skills.",
        "T2↑",
        "Did you mean verify?",
        f"{A}:7",
        "Read 4 files",
        "node_modules",
    ):
        assert part in outcome.out


def test_one_assets_evidence_quotes_each_line(cli, root):
    out = cli("scan", root, "--asset", "verify").out
    for part in ("one tier higher because", "│ Run /verify.", "│ Keep `verify` near.", "README.md:1"):
        assert part in out


def test_the_graph_is_drawn_with_possible_edges_dashed(cli, root):
    assert cli("scan", root, "--format", "mermaid").out.splitlines()[-2:] == ["  n0 --> n2", "  n1 -.-> n2"]
    drawn = cli("scan", root, "--format", "dot", "--asset", "b").out
    assert f'"{B}" -> "{VERIFY}" [style=dashed];' in drawn
    assert A not in drawn


def test_a_name_cannot_break_out_of_a_drawing_or_steer_the_terminal(cli, tmp_path):
    write(tmp_path, {"a.agent.md": page('"x\\"] --> <b>\\e[2J"')})
    assert (
        '["x#34;#93; --#62; #60;b#62;#27;#91;2J<br>T1 agent"]'
        in cli("scan", tmp_path, "--format", "mermaid").out
    )
    assert 'label="x\\"] --> <b>␛[2J\\nT1 agent"' in cli("scan", tmp_path, "--format", "dot").out
    assert "\x1b" not in cli("scan", tmp_path, "--all").out


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("missing", "there is no such folder"),
        ("README.md", "it is not a folder"),
        ("empty", "no assets were found"),
    ],
)
def test_a_folder_without_assets_is_bad_input(cli, root, path, message):
    (root / "empty").mkdir()
    outcome = cli("scan", root / path)
    assert (outcome.code, outcome.out) == (2, "")
    assert f"{root / path}: {message}" in outcome.err


def test_what_fits_nothing_without_evidence_is_counted_and_listed_but_no_fault(cli, tmp_path):
    pages = {f".claude/skills/a/{number}.md": "" for number in range(30)}
    root = write(tmp_path, skill("a", "Use the `slides` skill.") | pages)
    brief, full = (" ".join(cli("scan", root, *more).out.split()) for more in ([], ["--all"]))
    assert "Nothing dangles. Not found, but maybe an example or kept elsewhere: 1 name or path" in brief
    assert f"kept elsewhere slides {A}:6" in full
