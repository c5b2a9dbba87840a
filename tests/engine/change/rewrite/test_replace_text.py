"""`--replace-text`: a whole word, throughout the assets, within the budget."""

import pytest

from tests.engine.change.stacks import (
    OLD,
    agent_at,
    append,
    asset,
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
from tests.engine.checks.repositories import Repo
from trimtab.api.align import align
from trimtab.api.approve import approve
from trimtab.api.decide import decide
from trimtab.api.plan import Proposal, plan
from trimtab.api.status import status
from trimtab.api.undo import undo
from trimtab.errors import InputError

KEPT = "Not gpt-4o-mini, nor https://example.com/gpt-4o, nor notes/gpt-4o.md.\n"


def text(old="gpt-4o", new="gpt-5", **options):
    return Proposal("replace-text", old, successors=(new,), **options)


def stack(model="gpt-4o"):
    users = {
        agent_at(f"user-{n}"): asset(f"user-{n}", using("mid-skill"), f"model: {model}\n") for n in range(5)
    }
    return users | {
        skill_at("mid-skill"): asset("mid-skill", f"{using('base-skill')}Ask {model}.\r\n{KEPT}"),
        skill_at("base-skill"): asset("base-skill"),
        ".claude/skills/base-skill/run.py": f'MODEL = "openai/{model}"\n',
        skill_at("other-skill"): asset("other-skill", KEPT),
        "CHANGELOG.md": "Moved to gpt-4o.\n",
        "README.md": "It runs on gpt-4o.\n",
    }


def test_leaves_first_two_a_session_and_each_passes_check(tmp_path):
    repo, start = Repo(tmp_path, stack()), picture(tmp_path)
    made = saved(tmp_path, text())
    steps = [[one.name for one in session.steps] for session in made.sessions]
    assert steps == [["user-0", "user-1"], ["user-2", "user-3"], ["user-4", "mid-skill"], ["base-skill"]]
    assert {(one.magnitude, one.by_hand) for s in made.sessions for one in s.steps} == {
        ("modification", False)
    }
    for _ in steps:
        assert step(tmp_path).blocked is None
        assert repo.check().violations == ()
    assert {path: read(tmp_path, path) for path in stack()} == stack("gpt-5")
    for _ in steps:
        undo("p", stack=tmp_path)
    assert picture(tmp_path) == start


def test_at_once_takes_an_approval_and_passes_check_even_for_a_tool(tmp_path):
    files = {path: data.replace("model: gpt-4o", "tools: Read, OldTool") for path, data in stack().items()}
    files[skill_at("mid-skill")] = asset("mid-skill", "Call the OldTool tool.", "allowed-tools: OldTool\n")
    repo = Repo(tmp_path, files)
    made = plan([text("OldTool", "NewTool")], at_once=True, save="p", stack=tmp_path)
    assert (len(made.sessions), made.needs_approval, step(tmp_path).written) == (1, True, ())
    approve("p", by="Ada", stack=tmp_path)
    assert step(tmp_path).next_session is None
    assert "OldTool" not in str(picture(tmp_path))
    assert repo.check().passed


def test_a_persons_own_edit_is_no_step_of_it(tmp_path):
    repo = Repo(tmp_path, stack())
    saved(tmp_path, text(at_once=True))
    write(tmp_path, {agent_at(f"user-{n}"): asset(f"user-{n}", "Something else.") for n in range(5)})
    assert not repo.check().passed


def test_mentions_follow_when_asked_but_history_never(tmp_path):
    saved(write(tmp_path, stack()), text())
    assert step(tmp_path, all=True, mentions=True).next_session is None
    assert {path: read(tmp_path, path) for path in stack()} == stack("gpt-5") | {
        "README.md": "It runs on gpt-5.\n"
    }


def test_a_decision_or_a_new_asset_adds_a_step(tmp_path):
    files = {
        agent_at("one"): asset("one", "", "model: sonnet\n"),
        agent_at("two"): asset("two", "Try sonnet."),
    }
    made = saved(write(tmp_path, files), text("sonnet", "opus"))
    assert [(one.file, one.action) for one in made.occurrences] == [
        (agent_at("one"), "rewrite"),
        (agent_at("two"), "ask"),
    ]
    decide("p", "rewrite", [f"{agent_at('two')}:6"], stack=tmp_path)
    write(tmp_path, {agent_at("three"): asset("three", "", "model: sonnet\n")})
    assert [len(session.steps) for session in status("p", stack=tmp_path).sessions] == [2, 1]
    assert step(tmp_path, all=True).next_session is None
    assert "sonnet" not in str(picture(tmp_path))


def test_a_word_that_comes_back_is_due_again(tmp_path):
    saved(write(tmp_path, stack()), text())
    step(tmp_path)
    append(tmp_path, agent_at("user-0"), "Ask gpt-4o.\n")
    assert status("p", stack=tmp_path).next_session == 1
    assert step(tmp_path, all=True).next_session is None


def test_an_alignment_starts_one(tmp_path):
    write(tmp_path, stack())
    done = align(
        "new-model", "https://example.com/5", replace_text=[("gpt-4o", "gpt-5")], save="p", stack=tmp_path
    )
    assert (len(done.assets), done.sessions) == (7, 4)
    assert {change.source for change in status("p", stack=tmp_path).changes} == {"https://example.com/5"}


@pytest.mark.parametrize(
    ("proposals", "why"),
    [
        ([text("gpt-9")], "no asset has"),
        ([text(new="gpt-4o turbo")], "replaced again"),
        ([text(), text("gpt-5", "gpt-6")], "replaced again"),
        ([text(), text(new="gpt-6")], "twice"),
        ([text(new="a\nb")], "one word"),
        ([text("mid-skill", "x")], "--rename"),
        ([text(), rename("mid-skill", "top-skill")], "a plan of its own"),
    ],
)
def test_refused(tmp_path, proposals, why):
    with pytest.raises(InputError, match=why):
        plan(proposals, stack=write(tmp_path, stack()))


def test_a_new_step_at_halt_needs_a_new_approval(tmp_path):
    plan([text()], at_once=True, save="p", stack=write(tmp_path, stack() | hub(11)))
    approve("p", by="Ada", stack=tmp_path)
    append(tmp_path, skill_at(OLD), "Ask gpt-4o.\n")
    assert "The gate is halt" in step(tmp_path).blocked
    approve("p", by="Ada", stack=tmp_path)
    assert step(tmp_path).next_session is None


def test_a_line_that_has_both_words_is_asked_about(tmp_path):
    body = "Use `sonnet`, `opus` or `haiku`.\n\n```yaml\nmodel: sonnet\n```"
    made = saved(write(tmp_path, {agent_at("one"): asset("one", body)}), text("sonnet", "opus"))
    assert [(one.line, one.action) for one in made.occurrences] == [(6, "ask"), (9, "rewrite")]
