"""An old name that stays on purpose does not dangle, and `record --rewrite` changes only what is proven."""

import json

import pytest

from tests.engine.checks.repositories import agent, agent_path, skill, skill_path
from trimtab.api.apply import apply
from trimtab.api.decide import decide
from trimtab.api.plan import plan
from trimtab.api.record import record
from trimtab.api.report import report
from trimtab.api.scan import scan
from trimtab.change.proposals import Proposal
from trimtab.errors import InputError

LINK = "See [fact-check](../skills/fact-check/SKILL.md).\n"
DENY = {".claude/settings.json": json.dumps({"permissions": {"deny": ["Skill(fact-check *)"]}})}
COPY = {
    ".agents/skills/fact-check/SKILL.md": skill("fact-check"),
    "AGENTS.md": "Use the `fact-check` skill.\n",
}
UNCALLED = {skill_path("aside"): skill("aside", "Do it.\n", 'label: "Back to /fact-check"\n')}


@pytest.mark.parametrize("dependents", [2, 5])
@pytest.mark.parametrize("more", [DENY | UNCALLED, DENY | COPY], ids=["settings", "copies"])
def test_every_session_passes_with_a_line_left_on_purpose(repo, dependents, more):
    stack = repo(dependents, more=more)
    start = stack.git("rev-parse", "HEAD").strip()
    made = plan([Proposal("rename", "fact-check", successors=("proof-read",))], save="p", stack=stack.root)
    decide("p", "leave", [f"{agent_path(0)}:6"], stack=stack.root)
    for _ in made.sessions:
        assert apply("p", write=True, stack=stack.root).blocked is None
        assert stack.check().violations == ()
        stack.commit()
    assert stack.check(base=start).violations == ()
    assert stack.git("grep", "-l", "fact-check", "--", ":!.trimtab").split() == [agent_path(0)]
    assert scan(stack.root).dangling == ()


@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_an_earlier_report_is_history(repo, name):
    stack = repo(3)
    report(stack.root, output=stack.root / name)
    found = stack.commit().rename(1).check().violations
    assert {violation.file for violation in found if violation.rule == "dangling-reference"} == {
        agent_path(1),
        agent_path(2),
    }


def test_a_line_is_left_by_its_place_and_with_a_reason(repo):
    stack = repo(3).rename(1)
    place = f"{agent_path(1)}:6"
    for options, message in (
        ({"leave": [place]}, "needs a reason"),
        ({"leave": [place], "why": "REASON"}, "reason"),
        ({"leave": [f"{agent_path(1)}:2"], "why": "an example"}, "no old name stands at"),
        ({"leave": [agent_path(1)], "why": "an example"}, "is no place"),
    ):
        with pytest.raises(InputError, match=message):
            record(stack=stack.root, **options)
    assert not (stack.root / ".trimtab").exists()
    result = record(stack=stack.root, leave=[place], why="it tells what we once had")
    assert [found.file for found in result.violations if found.rule == "dangling-reference"] == [
        agent_path(2)
    ]
    assert record(stack=stack.root, rewrite=True).violations == ()
    assert (stack.read(agent_path(1)), stack.read(agent_path(2))) == (agent(1), agent(2, "proof-read"))
    assert scan(stack.commit().root).dangling == ()


def test_rewriting_takes_a_links_address_and_the_settings_but_no_mention_unasked(repo):
    docs = dict.fromkeys(("README.md", "CHANGELOG.md"), "Use the `fact-check` skill.\n")
    stack = repo(1, more={agent_path(0): agent(0) + LINK} | DENY | docs).rename(0)
    result = record(stack=stack.root, rewrite=True)
    assert result.rewritten == (agent_path(0), ".claude/settings.json")
    assert stack.read(agent_path(0)) == (agent(0) + LINK).replace("fact-check", "proof-read")
    (mention,) = result.violations
    stack.paste(mention.remedy)
    assert stack.check().violations == ()
    assert stack.git("grep", "-l", "fact-check", "--", ":!.trimtab").split() == ["CHANGELOG.md"]


def test_rewriting_leaves_a_product_and_asks_about_a_plain_word(repo):
    body = "Load the `django` skill.\nFirst run `django` here.\nBefore `django` moves on, pin `django` now.\n"
    stack = repo(0, more={skill_path("django"): skill("django"), skill_path("site"): skill("site", body)})
    stack.git("mv", ".claude/skills/django", ".claude/skills/web")
    result = record(stack=stack.edit(skill_path("web"), "django", "web").root, rewrite=True)
    assert stack.read(skill_path("site")) == skill("site", body.replace("django", "web", 1))
    asked = [found for found in result.violations if found.rule == "dangling-reference"]
    assert asked and all(f"--leave {found.file}:{found.line} --why REASON" in found.remedy for found in asked)
    for found in asked:
        stack.paste(found.remedy)
    assert stack.check().passed


def test_the_commands_block_decide_and_count(repo, capsys):
    stack = repo(
        0, more={skill_path("audit"): skill("audit"), agent_path(0): agent(0, "audit") + "Run `audit` now.\n"}
    )
    assert stack.trimtab("plan", "--rename", "audit=vet", "--save", "p") == 0
    assert f"! {agent_path(0)}:7:6  Run `audit` now." in capsys.readouterr().out
    assert stack.trimtab("apply", "p", "--write") == 1
    assert [stack.trimtab("decide", "p", *flags) for flags in ((), ("--rewrite",), ("--leave",))] == [2, 2, 0]
    capsys.readouterr()
    assert stack.trimtab("status", "p", "--json") == 0
    listed = json.loads(capsys.readouterr().out)["occurrences"]
    assert [(found["line"], found["column"], found["action"]) for found in listed] == [
        (6, 10, "rewrite"),
        (7, 6, "leave"),
        (2, 7, "rewrite"),
    ]
    assert stack.trimtab("apply", "p", "--write") == 0
    assert capsys.readouterr().out.splitlines()[-1] == "Occurrences: 2 rewritten, 0 to ask about, 1 to leave."


def test_rewriting_repoints_links_and_renames_the_one_that_a_host_loads(repo):
    stack = repo(1)
    links = {
        ".agents/skills/fact-check": "../../.claude/skills/fact-check",
        "docs/checking.md": "../.claude/skills/fact-check/SKILL.md",
    }
    for link, target in links.items():
        (stack.root / link).parent.mkdir(parents=True, exist_ok=True)
        (stack.root / link).symlink_to(target)
    stack.commit().rename(0)
    (remedy,) = {found.remedy for found in stack.check().violations if found.file in links}
    stack.paste(remedy)
    assert stack.check().violations == ()
    assert not (stack.root / ".agents/skills/fact-check").is_symlink()
    for link, target in links.items():
        link, target = (text.replace("fact-check", "proof-read") for text in (link, target))
        assert (stack.root / link).readlink().as_posix() == target


def renamed_by_plan(stack, asset="fact-check"):
    """Each session passes the check, and the last check is returned."""
    made = plan([Proposal("rename", asset, successors=("proof-read",))], save="p", stack=stack.root)
    for _ in made.sessions:
        assert apply("p", write=True, stack=stack.root).blocked is None
        result = stack.check()
        assert result.violations == ()
        stack.commit()
    return result


@pytest.mark.parametrize("dependents", [1, 5])
def test_every_session_passes_with_a_denial_in_front_matter(repo, dependents):
    guard = "---\nname: guard\ndescription: Use it.\ndisallowedTools: Bash, Skill(fact-check)\n---\nGuard.\n"
    stack = repo(dependents, more={".claude/agents/guard.md": guard})
    assert not [note for note in renamed_by_plan(stack).notes if "loses" in note]
    assert stack.read(".claude/agents/guard.md") == guard.replace("fact-check", "proof-read")


def test_a_hooks_script_that_could_not_run_before_is_no_new_fault(repo):
    script = ".claude/skills/fact-check/run.sh"
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": script}]}]}}
    stack = repo(1, more={script: "echo\n", ".claude/settings.json": json.dumps(hooks)})
    assert renamed_by_plan(stack).older_faults == 1


def test_the_deny_rule_of_another_plugins_skill_is_not_lost(repo):
    files = {
        ".claude/settings.json": json.dumps({"permissions": {"deny": ["Skill(a:ship)", "Skill(b:ship)"]}})
    }
    for name in "ab":
        files[f"{name}/.claude-plugin/plugin.json"] = json.dumps({"name": name})
        files[f"{name}/skills/ship/SKILL.md"] = skill("ship", f"Ship {name}.\n")
    stack = repo(0, more=files)
    assert not [note for note in renamed_by_plan(stack, "a/skills/ship/SKILL.md").notes if "loses" in note]
    assert '["Skill(a:proof-read)", "Skill(b:ship)"]' in stack.read(".claude/settings.json")
