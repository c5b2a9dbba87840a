"""What apply writes: each reference in its own form, and no other byte."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.change.stacks import (
    NEW,
    OLD,
    agent_at,
    asset,
    edges,
    finished,
    hub,
    picture,
    read,
    rename,
    saved,
    skill_at,
    step,
    using,
    write,
)
from trimtab.api.inputs import corrections
from trimtab.api.plan import Proposal, plan
from trimtab.api.scan import scan
from trimtab.api.undo import undo
from trimtab.errors import InputError

FORMS = [
    "Use the `{}` skill.",
    "Run /{} first.",
    "Then hand over to {}.",
    "See [the steps](../skills/{}/SKILL.md#steps).",
    "See [{0}](../skills/{0}/SKILL.md).",
    "Read `.claude/skills/{}/SKILL.md`, twice.",
    "Use **{0}** and then `{0}` again.",
    "```sh\ncat .claude/skills/{}/SKILL.md\n```",
]
KEYS = ["skills: [{}]\n", "skills:\n  - '{}'  # keep this\n", 'skills: "{}"\n']
UNTOUCHED = f"A {OLD}er, pre-{OLD} and {OLD}-later are other words.\n"


def test_every_form_is_kept(tmp_path):
    def caller(name):
        body = "\n\n".join(form.format(name) for form in FORMS)
        return asset("caller", f"{body}\n{UNTOUCHED}", KEYS[1].format(name))

    finished(write(tmp_path, hub(0) | {agent_at("caller"): caller(OLD)}))
    assert read(tmp_path, agent_at("caller")) == caller(NEW)
    assert read(tmp_path, skill_at(NEW)) == asset(NEW, "Check it.")
    assert not (tmp_path / skill_at(OLD)).parent.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_line_ends_marks_and_modes_stay_at_every_step(tmp_path, encoding):
    def files(name):
        return {p: t.replace("\n", "\r\n").rstrip().encode(encoding) for p, t in hub(4, name).items()}

    write(tmp_path, files(OLD))
    (tmp_path / agent_at("user-0")).chmod(0o751)
    saved(tmp_path)
    step(tmp_path)
    marked = (tmp_path / skill_at(OLD)).read_bytes().decode(encoding)
    assert marked.startswith("---\r\n") and f"use `{NEW}` instead" in marked
    assert marked.count("\n") == marked.count("\r\n")
    step(tmp_path, all=True)
    assert {path: data for path, (data, _) in picture(tmp_path).items() if data} == files(NEW)
    assert picture(tmp_path)[agent_at("user-0")][1] == 0o751


def test_a_whole_skill_folder_moves_with_its_links(tmp_path):
    def folder(name):
        body = f"Read [more](notes/more.md) and `.claude/skills/{name}/notes/more.md`. Run /{name} again."
        return {
            skill_at(name): asset(name, body),
            f".claude/skills/{name}/notes/more.md": f"Back to [it](../../{name}/SKILL.md).\n",
            f".claude/skills/{name}/run.sh": "echo\n",
            f".claude/skills/{name}/logo.png": b"\x89PNG\0\xff",
            f".claude/skills/{name}/tests/empty.txt": "",
        }

    def build(root, name):
        write(root, hub(2, name) | folder(name))
        (root / f".claude/skills/{name}/run.sh").chmod(0o755)
        (root / f".claude/skills/{name}/latest.md").symlink_to("notes/more.md")
        (root / ".agents/skills").mkdir(parents=True)
        (root / f".agents/skills/{name}").symlink_to(f"../../.claude/skills/{name}")
        return root

    root = build(tmp_path / "stack", OLD)
    before = picture(root)
    finished(root)
    assert picture(root) == picture(build(tmp_path / "expected", NEW))
    assert undo("p", stack=root).blocked is None
    assert picture(root) == before


def test_an_ignored_file_is_neither_copied_nor_deleted(tmp_path):
    secret = f".claude/skills/{OLD}/.env"
    outcome = finished(write(tmp_path, hub(1) | {".gitignore": f"/{secret}\n", secret: "KEY=1"}))
    assert read(tmp_path, secret) == "KEY=1"
    assert not (tmp_path / f".claude/skills/{NEW}/.env").exists()
    assert any(".env" in note for note in outcome.notes)


def test_a_same_named_asset_of_another_plugin_is_left_alone(tmp_path):
    def plugin(name, skill):
        return {
            f"plugins/{name}/.claude-plugin/plugin.json": json.dumps({"name": name}),
            skill_at(skill, f"plugins/{name}"): asset(skill),
            agent_at("helper-one", f"plugins/{name}"): asset("helper-one", using(skill)),
        }

    def both(skill):
        return (
            {"plugins/b/commands/go.md": f"Use `a:{skill}`, then `b:{OLD}`.\n"}
            | plugin("a", skill)
            | plugin("b", OLD)
        )

    finished(write(tmp_path, both(OLD)), rename(f"a:{OLD}"))
    assert {path: data.decode() for path, (data, _) in picture(tmp_path).items() if data} == both(NEW)


def test_a_display_name_and_its_file_each_keep_their_form(tmp_path):
    def copilot(name, stem):
        keys = f"handoffs:\n  - label: Go\n    agent: {name}\n"
        return {
            f".github/agents/{stem}.agent.md": asset(name),
            ".github/agents/lead.agent.md": asset(
                "Team Lead", f"Ask `{name}`: #file:./{stem}.agent.md or `agents/{stem}.md`", keys
            ),
            ".github/prompts/go.prompt.md": f"---\nagent: '{name}'\n---\nGo.\n",
        }

    finished(
        write(tmp_path, copilot("ADR Creator", "adr-creation")), rename("ADR Creator", "Decision Writer")
    )
    found = {path: data.decode() for path, (data, _) in picture(tmp_path).items() if data}
    assert found == copilot("Decision Writer", "decision-writer")


def json_list(names, indent):
    return json.dumps(
        {"name": "kit", "skills": [f"./.claude/skills/{name}" for name in names]}, indent=indent
    )


def catalogue(row, head="", foot=""):
    return lambda names: f"# Skills\n\n{head}{''.join(row.format(name) for name in names)}{foot}"


REGISTRIES = {
    "json": ("plugin.json", lambda names: json_list(names, 2)),
    "json on a line": ("plugin.json", lambda names: json_list(names, None)),
    "table": ("CLAUDE.md", catalogue("| `{}` | Checks. |\n", "| Skill | Use |\n|---|---|\n")),
    "links": (
        "CLAUDE.md",
        catalogue("| [{0}](.claude/skills/{0}/SKILL.md) | x |\n", "| Skill | Use |\n|---|---|\n"),
    ),
    "tags": (
        "AGENTS.md",
        catalogue(
            "<skill>\n  <name>{0}</name>\n  <file>.claude/skills/{0}/SKILL.md</file>\n</skill>\n",
            "<skills>\n",
            "</skills>\n",
        ),
    ),
}


@pytest.mark.parametrize("place", [0, 2])
@pytest.mark.parametrize("shape", REGISTRIES)
def test_a_registry_gains_at_bridge_and_loses_at_remove(tmp_path, shape, place):
    path, form = REGISTRIES[shape]

    def listing(*names):
        return form([*["one-more", "two-more"][:place], *names, *["one-more", "two-more"][place:]])

    write(tmp_path, hub(3) | hub(0, "one-more") | hub(0, "two-more") | {path: listing(OLD)})
    assert len(saved(tmp_path).sessions) == 2 + 2  # The registry is a dependent, but takes no migration.
    step(tmp_path)
    assert read(tmp_path, path) == listing(OLD, NEW)
    assert step(tmp_path, all=True).blocked is None
    assert read(tmp_path, path) == listing(NEW)


@pytest.mark.parametrize("shape", REGISTRIES)
def test_a_removed_asset_leaves_its_registry(tmp_path, shape):
    path, form = REGISTRIES[shape]
    others = ["one-more", "two-more", "three-more"]
    write(
        tmp_path,
        {k: v for name in (OLD, *others) for k, v in hub(0, name).items()} | {path: form([*others, OLD])},
    )
    finished(tmp_path, Proposal("remove", OLD))
    assert read(tmp_path, path) == form(others)


def test_a_merge_points_paths_and_names_at_the_successor_and_lists_it_once(tmp_path):
    kept = ".claude/skills/deep/kept-one/SKILL.md"
    body = "Use `{}`, at [here](../skills/{}/SKILL.md)."
    caller = asset("caller", body.format(OLD, OLD), f"skills: [{OLD}, kept-one]\n")
    write(tmp_path, hub(1) | {kept: asset("kept-one"), agent_at("caller"): caller})
    finished(tmp_path, Proposal("replace", OLD, successors=("kept-one",)), checked=[OLD])
    merged = asset("caller", body.format("kept-one", "deep/kept-one"), "skills: [kept-one]\n")
    assert (read(tmp_path, agent_at("caller")), read(tmp_path, kept)) == (merged, asset("kept-one"))


def test_possible_references_and_mentions_are_rewritten_only_when_asked(tmp_path):
    def files(name, first, mention):
        return hub(2, name) | {
            agent_at("maybe"): asset("maybe", f"Then `{first}` it.\nOr `inspect` that."),
            "README.md": using(mention),
            "tests/run.py": f"load('.claude/skills/{mention}/SKILL.md')\n",
            "CHANGELOG.md": using("inspect"),
        }

    write(tmp_path, files("inspect", "inspect", "inspect"))
    unasked = finished(tmp_path, rename("inspect"))
    assert {
        (leftover.place.split(":")[0], leftover.risky, leftover.offered) for leftover in unasked.leftovers
    } == {
        (agent_at("maybe"), False, True),
        ("README.md", False, True),
        ("tests/run.py", True, True),
        ("CHANGELOG.md", False, False),
    }
    assert all(read(tmp_path, p) == text for p, text in files(NEW, "inspect", "inspect").items())
    undo("p", stack=tmp_path)
    with pytest.raises(InputError, match=r"nothing to rewrite at nowhere\.md"):
        step(tmp_path, possible=["nowhere.md:1"])
    step(tmp_path, mentions=True, possible=[f"{agent_at('maybe')}:6"])
    assert all(read(tmp_path, p) == text for p, text in files(NEW, NEW, NEW).items())


def test_a_teams_rules_word_the_notice_and_say_what_is_history(tmp_path, rules_with):
    rules = rules_with('plans.changelogs = ["readme.*"]\nplans.notices.successor = "Go to {successor}."')
    saved(write(tmp_path, hub(4) | {"README.md": using(OLD)}))
    step(tmp_path, rules=rules)
    assert f"> Go to `{NEW}`." in read(tmp_path, skill_at(OLD))
    step(tmp_path, all=True, mentions=True, rules=rules)
    assert read(tmp_path, "README.md") == using(OLD)


def test_corrections_follow_the_asset(tmp_path):
    write(
        tmp_path, hub(1) | {agent_at("quiet"): asset("quiet"), agent_at("aside"): asset("aside", using(OLD))}
    )
    corrections.add_edge(tmp_path, agent_at("quiet"), skill_at(OLD))
    corrections.reject(tmp_path, scan(tmp_path).references_from(agent_at("aside"))[0], reason="an example")
    expected = edges(tmp_path, {skill_at(OLD): skill_at(NEW)})
    saved(tmp_path)
    assert "--checked" in step(tmp_path).blocked
    assert step(tmp_path, checked=["quiet"]).blocked is None
    assert edges(tmp_path) == expected
    assert read(tmp_path, agent_at("aside")) == asset("aside", using(OLD))


@pytest.mark.parametrize(
    ("proposals", "message"),
    [
        ([rename(new="user-0")], "taken by the agent"),
        ([rename(new="squatter")], "already exists"),
        ([rename(new=OLD)], "taken"),
        ([rename(new="Bad_Name")], "lower-case letters"),
        ([rename(new="a--b")], "single hyphens"),
        ([rename(new="a" * 65)], "at most 64"),
        ([rename(new="../../out")], "cannot be the name"),
        ([rename(new="null")], "something else"),
        ([rename("user-0", "Two Words")], "cannot be the name"),
        ([rename("CLAUDE.md", "other")], "only under that name"),
        ([rename("pr-template", "pr-form")], "would not be found"),
        ([rename(), Proposal("remove", OLD)], "changed twice"),
        ([rename("user-0", "same"), rename("user-1", "same")], "given twice"),
        ([Proposal("split", OLD, successors=("one-part",))], "at least two"),
        ([Proposal("replace", OLD, successors=(OLD,))], "cannot replace itself"),
        (
            [Proposal("replace", "user-0", successors=("user-1",)), Proposal("remove", "user-1")],
            "goes away too",
        ),
        ([rename("fact-chek")], "Did you mean fact-check"),
        ([], "no change to plan"),
    ],
)
def test_what_cannot_be_made_is_refused_and_nothing_is_saved(tmp_path, proposals, message):
    write(
        tmp_path, hub(2) | {".claude/skills/Squatter/x.txt": "", "CLAUDE.md": "Hi.", "pr-template.md": "# PR"}
    )
    with pytest.raises(InputError, match=message):
        plan(proposals, save="p", stack=tmp_path)
    assert not (tmp_path / ".trimtab").exists()


def test_a_team_can_allow_other_names(tmp_path, rules_with):
    rules = rules_with("plans.names.skill.pattern = '[a-z_]+'")
    assert plan([rename(new="snake_case")], stack=write(tmp_path, hub(1)), rules=rules).gate == "proceed"


@settings(max_examples=25)
@given(st.data())
def test_a_finished_rename_leaves_the_same_graph_under_the_new_names(tmp_path_factory, data):
    count = data.draw(st.integers(2, 8))
    index, ending = st.integers(0, count - 1), data.draw(st.sampled_from(["\n", "\r\n"]))
    line = st.tuples(st.sampled_from(FORMS), st.one_of(st.just(0), index))
    bodies = [data.draw(st.lists(line, max_size=3)) for _ in range(count)]
    keys = [data.draw(st.lists(st.tuples(st.sampled_from(KEYS), index), max_size=1)) for _ in range(count)]
    renamed = data.draw(st.sets(st.one_of(st.just(0), index), min_size=1, max_size=3))

    def files(names):
        found = {"plugin.json": json_list(names[::2], 1)}
        for name, body, key in zip(names, bodies, keys, strict=True):
            text = "\n\n".join(form.replace("../skills", "..").format(names[n]) for form, n in body)
            found[skill_at(name)] = asset(name, text, "".join(form.format(names[n]) for form, n in key))
        return {path: text.replace("\n", ending) for path, text in found.items()}

    old = [f"old-{letter}" for letter in "abcdefgh"[:count]]
    new = [name.replace("old", "new") if n in renamed else name for n, name in enumerate(old)]
    root = write(tmp_path_factory.mktemp("stack"), files(old))
    expected = edges(root, dict(zip(map(skill_at, old), map(skill_at, new), strict=True)))
    finished(root, *(rename(old[n], new[n]) for n in renamed))
    assert (edges(root), scan(root).dangling) == (expected, ())
    assert {path: content.decode() for path, (content, _) in picture(root).items() if content} == files(new)
