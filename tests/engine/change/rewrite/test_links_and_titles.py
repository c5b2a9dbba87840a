"""What a rename could leave behind although no scan reports it: links, titles and unclassified names."""

import os

from tests.engine.change.stacks import (
    NEW,
    OLD,
    agent_at,
    asset,
    finished,
    hub,
    picture,
    read,
    rename,
    saved,
    skill_at,
    step,
    write,
)
from trimtab.api.plan import Proposal
from trimtab.api.undo import undo


def sharing(root, dependents):
    """Another skill has a link to a file of the old one."""
    files = {f".claude/skills/{OLD}/rules.txt": "Shared.", skill_at("other-one"): asset("other-one")}
    link = write(root, hub(dependents) | files) / ".claude/skills/other-one/rules.txt"
    link.symlink_to(f"../{OLD}/rules.txt")
    return link


def test_a_link_into_the_folder_follows_it_and_is_undone(tmp_path):
    link = sharing(tmp_path, 2)
    before = picture(tmp_path)
    finished(tmp_path)
    assert (os.readlink(link), link.read_text()) == (f"../{NEW}/rules.txt", "Shared.")  # noqa: PTH115
    undo("p", stack=tmp_path)
    assert picture(tmp_path) == before


def test_a_removal_waits_for_a_link_into_the_folder(tmp_path):
    link = sharing(tmp_path, 0)
    saved(tmp_path, Proposal("remove", OLD))
    waiting = step(tmp_path)
    assert "other-one/rules.txt leads into" in waiting.blocked and link.exists()
    assert waiting.diff == "", "nothing was written"
    link.unlink()
    assert step(tmp_path).next_session is None


def test_a_title_that_is_the_name_follows_it(tmp_path):
    finished(write(tmp_path, {skill_at(OLD): asset(OLD, f"# {OLD}")}))
    assert read(tmp_path, skill_at(NEW)) == asset(NEW, f"# {NEW}")


def test_a_title_in_words_is_offered_before_and_after_the_bridge(tmp_path):
    for dependents, answer, title in (
        (1, False, "Fact Check"),
        (1, True, "Claim Audit"),
        (4, True, "Claim Audit"),
    ):
        files = hub(dependents) | {skill_at(OLD): asset(OLD, "# Fact Check")}
        root = write(tmp_path / f"{dependents}{answer}", files)
        outcome = finished(root, possible=lambda _, answer=answer: answer)
        assert [leftover.quote for leftover in outcome.leftovers] == ["# Fact Check"]
        assert read(root, skill_at(NEW)) == asset(NEW, f"# {title}")


def test_verify_lists_the_old_name_where_the_scan_sees_no_reference(tmp_path):
    keys = f"skills: [{OLD}]  # keep {OLD} first\n"
    body = f"Not {OLD}-deep, https://example.com/{OLD}, .{OLD}/ or skills/{OLD}.csv."
    write(tmp_path, hub(0) | {agent_at("caller"): asset("caller", body, keys)})
    outcome = finished(tmp_path, mentions=True)
    assert [(leftover.place, leftover.rewritten) for leftover in outcome.leftovers] == [
        (f"{agent_at('caller')}:4:30", False)
    ]
    assert read(tmp_path, agent_at("caller")) == asset("caller", body, keys.replace(OLD, NEW, 1))


def test_mentions_are_asked_about_once_and_a_changelog_never(tmp_path):
    named = f"Use `{OLD}`.\n"
    write(tmp_path, hub(1) | {"README.md": named * 2, "CHANGELOG.md": named})
    questions = []
    finished(tmp_path, mentions=lambda found: not questions.append([leftover.file for leftover in found]))
    assert questions == [["README.md", "README.md"]]
    assert (read(tmp_path, "README.md"), read(tmp_path, "CHANGELOG.md")) == (f"Use `{NEW}`.\n" * 2, named)


def test_a_merge_does_not_fail_on_a_call_that_was_in_the_wrong_form_before(tmp_path):
    files = {
        ".github/agents/adr-creation.agent.md": asset("ADR Creator"),
        ".github/agents/decisions.agent.md": asset("Decision Writer"),
        ".github/prompts/go.prompt.md": "---\nagent: adr-creation\n---\n",
    }
    finished(write(tmp_path, files), Proposal("replace", "ADR Creator", successors=("Decision Writer",)))
    assert read(tmp_path, ".github/prompts/go.prompt.md") == "---\nagent: decisions\n---\n"


def test_a_command_named_by_its_folder_may_be_given_its_whole_new_name(tmp_path):
    write(tmp_path, {".gemini/commands/git/push-it.toml": 'prompt = "Push."'})
    finished(tmp_path, rename("git:push-it", "git:send-it"))
    assert read(tmp_path, ".gemini/commands/git/send-it.toml") == 'prompt = "Push."'
