import pytest

import trimtab
from tests.engine.stack.health.builders import TODAY, scanned, skill, write
from trimtab.app_model.health import health_findings
from trimtab.stack.health.findings import dangling_finding, findings, minor_findings
from trimtab.stack.health.summary import examine

PLAIN = "Draws charts of the weekly sales."
ALIKE = "Use when checking risks, attacks, flaws and fixes in code"


def tasks(files, rules):
    """Those of the findings, and those of the minor ones."""
    stack, tree = scanned(files, rules)
    health = examine(stack, tree, (), rules, today=TODAY)
    lists = findings(stack, health, {}, rules), minor_findings(stack, health, rules)
    return [[finding.task for finding in found if finding.kind != "alignment"] for found in lists]


def test_a_skill_that_only_its_description_leads_to_needs_a_trigger_and_not_removal(rules):
    assert tasks(skill("plot", PLAIN), rules) == [["Say when to use plot"], ["Retire plot"]]


@pytest.mark.parametrize(
    "files",
    [
        skill("plot", PLAIN) | skill("report", body="Use the `plot` skill."),
        skill("plot", PLAIN) | {"README.md": "Type `/plot` for a chart."},
        skill("plot", f"{PLAIN}\nargument-hint: week"),
        skill("plot", f"{PLAIN}\npaths: sales/**"),
        skill("plot", "Draws charts of the sales after each week."),
        skill("plot", 'Draws the charts, as in "show me the sales".'),
    ],
)
def test_a_trigger_is_minor_where_something_else_may_lead_to_the_skill(rules, files):
    found, minor = tasks(files, rules)
    assert found == [] and "Say when to use plot" in minor


def test_a_table_of_contents_is_a_finding_though_the_skill_is_called(rules):
    files = skill("plot", "Covers bars and lines.") | skill("report", body="Use the `plot` skill.")
    assert tasks(files, rules)[0] == ["Say when to use plot"]


def test_an_unreferenced_skill_that_says_it_is_retired_is_to_be_removed(rules):
    assert tasks(skill("plot", "DEPRECATED. It drew the charts of our sales."), rules)[0] == ["Retire plot"]
    assert tasks(skill("plot", "Use when replacing deprecated charts."), rules)[0] == []


@pytest.mark.parametrize(
    ("names", "body", "expected"),
    [
        (("audit", "vet"), "", ["Merge audit and vet"]),
        (("audit", "vet"), "Use the `audit` skill.", ["Merge audit and vet", "Retire vet"]),
        (("audit", "vet"), "Use the `audit` skill, then the `vet` skill.", []),
        (("audit2", "audit3"), "", []),
    ],
)
def test_skills_in_use_or_for_two_versions_are_not_to_be_merged(rules, names, body, expected):
    files = skill(names[0], f"{ALIKE}.") | skill(names[1], f"{ALIKE} today.") | skill("boss", body=body)
    assert tasks(files, rules)[0] == expected


def test_a_listing_far_over_its_budget_has_only_its_ten_longest_as_findings(rules):
    files = {}
    for at in range(45):
        files |= skill(f"s{at}", "Use when ".ljust(600 + at, "x"))
    shortened = [task for task in tasks(files, rules)[0] if task.startswith("Shorten")]
    assert shortened == [f"Shorten s{at}'s description" for at in range(44, 34, -1)]


def test_the_missing_paths_of_one_asset_are_one_finding(rules):
    stack, tree = scanned(skill("a", body="Read [one](docs/one.md).\nRead [two](docs/two.md)."), rules)
    found = findings(stack, examine(stack, tree, (), rules, today=TODAY), {}, rules)
    (finding,) = [finding for finding in found if finding.kind == "dangling"]
    assert finding.title == "a refers to 2 paths that do not exist" and "two.md" in finding.evidence
    assert [dangling_finding(stack, reference) for reference in stack.dangling] == [finding, finding]


def test_the_missing_names_of_one_plugin_are_one_finding(rules):
    files = skill("a", body="Run /kit:build, then /kit:ship.", folder="skills")
    files[".claude-plugin/plugin.json"] = '{"name": "kit"}'
    assert tasks(files, rules)[0] == ["Relink the names of kit"]


@pytest.mark.parametrize(
    ("manifest", "trims"), [({}, 0), ({".claude-plugin/plugin.json": '{"name": "kit"}'}, 1)]
)
def test_no_trim_is_a_finding_where_people_may_install_only_some_of_the_skills(rules, manifest, trims):
    files = dict(manifest)
    for at in range(8):
        files |= skill(f"s{at}", "Use when ".ljust(1000 + at, "abcdefgh"[at]), folder="skills")
    stack, tree = scanned(files, rules)
    first, *more = findings(stack, examine(stack, tree, (), rules, today=TODAY), {}, rules)
    assert ("with all its skills installed" in first.title) is not bool(manifest)
    assert sum(finding.kind == "description" for finding in more) == trims


@pytest.mark.parametrize(("length", "is_minor"), [(20, False), (160, True)])
def test_the_count_of_skills_is_minor_beside_a_listing_that_is_over(rules, length, is_minor):
    files = {}
    for at in range(51):
        files |= skill(f"s{at}", f"Use when {at}".ljust(length, "x"))
    assert ["Load fewer skills in .claude" in some for some in tasks(files, rules)] == [
        not is_minor,
        is_minor,
    ]


def test_faulty_calls_of_one_name_are_one_finding(rules):
    body = 'Call the Task tool with subagent_type="chart-maker".'
    stack, tree = scanned(skill("chart-maker") | skill("a", body=body) | skill("b", body=body), rules)
    found = findings(stack, examine(stack, tree, (), rules, today=TODAY), {}, rules)
    assert [(len(f.assets), f.occurrences) for f in found if f.kind == "fault"] == [(2, 2)]


@pytest.mark.parametrize(
    ("description", "is_minor"),
    [
        ("Convert the weekly sales to charts of bars and lines.", True),
        ("Simplifies the charts of the weekly sales for the board.", True),
        ("Conventions for the charts of the weekly sales and costs.", False),
        ("Convert the sales to charts.", False),
    ],
)
def test_a_description_that_names_a_task_in_full_needs_no_trigger(rules, description, is_minor):
    listed = ["Say when to use plot" in some for some in tasks(skill("plot", description), rules)]
    assert listed == [not is_minor, is_minor]


@pytest.mark.parametrize(("folder", "is_minor"), [("_archive/skills", True), ("charts/skills", False)])
def test_an_archived_skill_is_not_worth_an_edit(rules, folder, is_minor):
    listed = ["Say when to use old" in some for some in tasks(skill("old", PLAIN, folder=folder), rules)]
    assert listed == [not is_minor, is_minor]


def test_assets_that_miss_the_same_path_are_one_finding(rules):
    body = "Read [the guide](../guide.md)."
    files = skill("a", body=body) | skill("b", body=body) | skill("c", body="Read [it](../rates.md).")
    assert tasks(files, rules)[0] == ["Relink guide.md", "Relink rates.md"]


@pytest.mark.parametrize(("file", "is_minor"), [("SKILL.md", False), ("examples.md", True)])
def test_a_faulty_call_in_a_further_page_is_minor(rules, file, is_minor):
    files, path = skill("chart-maker") | skill("a"), f".claude/skills/a/{file}"
    files[path] = files.get(path, "") + '\nCall the Task tool with subagent_type="chart-maker".'
    assert ["Repair a" in some for some in tasks(files, rules)] == [not is_minor, is_minor]


@pytest.mark.parametrize(("folder", "is_minor"), [("skills", True), (".github/skills", False)])
def test_a_name_against_the_standard_is_minor_where_no_host_is_known(rules, folder, is_minor):
    files = {f"{folder}/plot/SKILL.md": "---\nname: chart\ndescription: Use when drawing.\n---\n"}
    assert ["Repair chart" in some for some in tasks(files, rules)] == [not is_minor, is_minor]


def test_one_command_mends_the_scripts_of_a_skill(rules, tmp_path):
    files = skill("a", body="```sh\n./scripts/up.sh\n./scripts/down.sh\n```", folder="my skills")
    files |= {f"my skills/a/scripts/{name}.sh": "#!/bin/sh\n" for name in ("up", "down")}
    (write(tmp_path, files | {"run.sh": "#!/bin/sh\n"}) / "run.sh").chmod(0o755)
    found = health_findings(tmp_path, trimtab.scan(tmp_path), {}, rules, TODAY).findings
    assert [finding.remedy for finding in found if finding.kind == "fault"] == [
        "Run chmod +x 'my skills/a/scripts/up.sh' 'my skills/a/scripts/down.sh'."
    ]


@pytest.mark.parametrize(
    ("first", "second", "is_minor"),
    [
        (("bugs", "Files bugs, all bugs."), ("wishes", "Files wishes, all wishes."), True),
        (("bugs", "Files bugs."), ("defects", "Files defects."), False),
        (("vet", "Files them."), ("auto-vet", "Files them automatically."), True),
        (("vet", "Files them."), ("vet-copy", "Files them all."), False),
    ],
)
def test_skills_with_a_subject_of_their_own_are_alike_on_purpose(rules, first, second, is_minor):
    files = {}
    for name, text in (first, second):
        files |= skill(name, f"{ALIKE}, tests, plans and logs. {text}")
    merged = [any(task.startswith("Merge") for task in some) for some in tasks(files, rules)]
    assert merged == [not is_minor, is_minor]


def test_a_nested_listing_is_minor_while_that_of_the_root_is_over(rules):
    files = skill("inner", folder="apps/web/.claude/skills")
    for at in range(8):
        files |= skill(f"s{at}", "Use when ".ljust(1000 + at, "abcdefgh"[at]))
    assert [[task for task in some if task.startswith("Trim")] for some in tasks(files, rules)] == [
        ["Trim the listing of Claude Code"],
        ["Trim the listing of apps/web in Claude Code"],
    ]


def test_assets_with_the_same_faulty_links_are_one_finding(rules):
    body = "Read [one](./first/SKILL.md) and [two](./second/SKILL.md)."
    files = skill("first") | skill("second") | skill("a", body=body) | skill("b", body=body)
    stack, tree = scanned(files, rules)
    found = findings(stack, examine(stack, tree, (), rules, today=TODAY), {}, rules)
    assert [(len(f.assets), f.occurrences) for f in found if f.kind == "fault"] == [(2, 4)]


def test_the_count_is_minor_where_the_host_lists_few_of_the_skills(rules):
    files = skill("top")
    for at in range(51):
        files |= skill(f"s{at}", f"Use when {at}", folder=".claude/skills/parts")
    assert ["Load fewer skills in .claude" in some for some in tasks(files, rules)] == [False, True]


def test_a_family_of_skills_in_another_language_is_alike_on_purpose(rules):
    rest = "einen Kunden in der Liste, mit Anschrift, Konto, Vertrag und allen Rechnungen"
    files = skill("client-add", f"Erfasst {rest}.") | skill("client-drop", f"Entfernt {rest}.")
    assert ["Merge client-add and client-drop" in some for some in tasks(files, rules)] == [False, True]


def test_calls_that_lack_one_prefix_are_one_finding(rules):
    files = {".claude-plugin/plugin.json": '{"name": "kit"}'}
    for name in ("chart-maker", "sales-reader"):
        files[f"agents/{name}.md"] = f"---\nname: {name}\ndescription: Helps.\n---\n"
        files |= skill(f"{name[0]}", body=f'Call Task with subagent_type="{name}".', folder="skills")
    stack, tree = scanned(files, rules)
    found = findings(stack, examine(stack, tree, (), rules, today=TODAY), {}, rules)
    assert [finding.occurrences for finding in found if finding.kind == "fault"] == [2]
