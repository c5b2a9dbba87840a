"""Which places spell a name, and what a rename does with each."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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
    skill_at,
    using,
    write,
)
from trimtab.api.plan import Proposal, plan
from trimtab.api.scan import scan
from trimtab.change.occurrences.finder import find_occurrences
from trimtab.change.occurrences.search import WordFinder
from trimtab.change.occurrences.subject import text_subject
from trimtab.rules import load_rules
from trimtab.stack.trees import FolderTree

CALLER = agent_at("caller")


def listed(root, old=OLD, new=NEW):
    return plan([rename(old, new)], stack=root).occurrences


def actions_in(root, file, old=OLD):
    return [found.action for found in listed(root, old) if found.file == file]


def by_line(root, name, lines, more=None):
    """What a rename does on each of a caller's lines."""
    write(root, hub(0, name) | {CALLER: asset("caller", "\n\n".join(lines))} | (more or {}))
    rows = read(root, CALLER).split("\n")
    found = {line: [] for line in lines}
    for one in (one for one in listed(root, f"skill:{name}") if one.file == CALLER):
        found[next(line for line in lines if rows[one.line - 1] in line.split("\n"))].append(one.action)
    return {line: " ".join(actions) for line, actions in found.items()}


@pytest.mark.parametrize(
    ("word", "text", "times"),
    [
        ("scout", "scout를 부른다, scoutを, SCOUT, Scout.", 4),
        ("scout", "scouts boyscout scout2 scout_x scouté scout-master pre-scout scout.run a.scout", 0),
        ("scout", "scout.md scout.agent.md scout. -scout scout- /scout/ \\nscout", 7),
        ("scout", "İİİİ scout, İscout", 1),
        ("gpt-4o", "gpt-4o-mini gpt-4o.1 (gpt-4o)", 1),
        ("обзор", "обзоры Обзор обзорx", 2),
    ],
)
def test_where_a_name_ends(word, text, times):
    assert len(WordFinder([word], load_rules()).spans(text)) == times


def test_a_products_name_is_rewritten_only_where_its_form_proves_it(tmp_path):
    expected = {
        "Load the `django` skill.": "rewrite",
        "Then use the django skill again, or run /django.": "rewrite rewrite",
        "Call Skill(django) first.": "rewrite",
        "Hand over to `django`.": "rewrite",
        "See [django](../skills/django/SKILL.md).": "rewrite rewrite",
        "Run ${CLAUDE_PROJECT_DIR}/.claude/skills/django/run.sh": "rewrite",
        "Follow **Django** conventions.": "leave",
        "Always pin `django` in requirements.txt.": "leave",
        "It is a django project, as in django/db/models.py or django.py.": "leave leave leave",
        "Read https://example.com/skills/django/SKILL.md today.": "leave",
        "Send GET /django to it, with --django or {django}.": "leave leave leave",
        "```python\nimport django\n```": "leave",
        "```sh\npip install flask django\n```": "leave",
        "Use `django` for this.": "ask",
        "Add `django` to requirements.txt.": "leave",
        "Mount it at /django, as the URL is `/django`.": "ask ask",
        "Then invoke `django` through manage.py.": "ask",
        "Rate the Django skill level.": "ask",
        "Skills: python, django, react": "ask",
        "She has strong Django skills.": "ask",
        "Write to @django about it.": "ask",
        "See other/repo/skills/django too.": "ask",
    }
    assert by_line(tmp_path, "django", expected) == expected


def test_a_name_that_only_the_asset_bears_needs_hardly_any_ask(tmp_path):
    expected = {
        f"Then {OLD} looks at it, or `{OLD}`, or **{OLD}**.": "rewrite rewrite rewrite",
        f"draft → {OLD} → ship": "rewrite",
        f"Use the research/{OLD} skill, or later research/{OLD}.": "rewrite rewrite",
        f"Either {OLD}/caller will do.": "rewrite",
        f"```\n.claude/skills/\n└── {OLD}/\n```": "rewrite",
        f"Windows has .claude\\skills\\{OLD}\\SKILL.md there.": "rewrite",
        f"Save it in reports/{OLD}/out.md or {OLD}.csv.": "leave leave",
        f"Remember to {OLD} the figures.": "ask",
        f"Add the {OLD} label.": "ask",
        f"Run git checkout -b {OLD} first.": "ask",
    }
    assert by_line(tmp_path, OLD, expected) == expected


@pytest.mark.parametrize(
    "other_use",
    [
        {"docs/setup.md": "pip install pre-commit\n"},
        {"docs/setup.md": "Run `pre-commit run --all-files`.\n"},
        {"docs/setup.md": "See https://pre-commit.com/ or https://github.com/pre-commit/hooks\n"},
        {".pre-commit-config.yaml": "repos: []\n"},
        {"package.json": '{"devDependencies": {"pre-commit": "^1.2.2"}}'},
    ],
)
def test_a_name_that_is_also_a_packages_a_programs_or_an_addresss_is_asked_about(tmp_path, other_use):
    expected = {"Then pre-commit runs.": "ask", "Use the `pre-commit` skill.": "rewrite"}
    assert by_line(tmp_path, "pre-commit", expected, other_use) == expected


@pytest.mark.parametrize(
    ("other", "action"),
    [
        ({"docs/plans/2025-03-01-next.md": f"Upgrade `{OLD}` soon.\n"}, "rewrite"),
        ({"docs/use.md": f"The quick path: `/{OLD}`.\n/{OLD} delete the draft\n"}, "rewrite"),
        ({"tests/links.test.ts": f'check("https://host.dev/{OLD}")\n'}, "rewrite"),
        ({"docs/api.md": f"Send POST /{OLD} with a body.\n"}, "ask"),
        ({"docs/api.md": f"The /{OLD} endpoint answers.\n"}, "ask"),
    ],
)
def test_a_chance_phrase_is_no_other_use_of_a_name(tmp_path, other, action):
    expected = {f"Then {OLD} runs.": action}
    assert by_line(tmp_path, OLD, expected, other) == expected


def test_a_name_that_two_kinds_share_needs_the_kind(tmp_path):
    expected = {
        f"Use the `{OLD}` skill, or /{OLD}.": "rewrite rewrite",
        f"Use the `{OLD}` agent, or Agent({OLD}).": "leave leave",
        f"Read `.claude/agents/{OLD}.md`.": "leave",
        f"Then {OLD} runs.": "ask",
    }
    assert by_line(tmp_path, OLD, expected, {agent_at(OLD): asset(OLD)}) == expected


def test_a_frameworks_prose_stays_and_does_not_dangle(tmp_path):
    body = "Load the `{}` skill.\nFollow **Django** conventions, and pin `django` in requirements.txt."
    write(tmp_path, hub(0, "django") | {CALLER: asset("caller", body.format("django"))})
    outcome = finished(tmp_path, rename("django"))
    assert read(tmp_path, CALLER) == asset("caller", body.format(NEW))
    assert outcome.tally == "Occurrences: 2 rewritten, 0 to ask about, 2 to leave."
    assert scan(tmp_path).dangling == ()


def test_an_argument_of_that_name_stays(tmp_path):
    other = asset("triage", "Open $ticket, then use $ticket again.", "arguments: [ticket]\n")
    write(tmp_path, hub(1, "ticket") | {skill_at("triage"): other})
    assert actions_in(tmp_path, skill_at("triage"), "ticket") == ["leave"] * 3
    finished(tmp_path, rename("ticket"))
    assert read(tmp_path, skill_at("triage")) == other


@pytest.mark.parametrize("name", ["deploy", "ship-it"])
def test_a_line_that_lists_another_folders_skills_stays(tmp_path, name):
    line = f"The skills in `.agents/skills/` are `audit` and `{name}`.\nRun /{{}} when ready.\n"
    files = {f".claude/commands/{name}.md": "Ship.", "CLAUDE.md": line.format(name)}
    files |= {skill_at(other, ".agents"): asset(other) for other in (name, "audit")}
    assert actions_in(write(tmp_path, files), "CLAUDE.md", f"command:{name}")[0] == "leave"


def test_a_handoffs_label_follows(tmp_path):
    def files(name):
        keys = f'handoffs:\n  - label: "Back to @{name}"\n    agent: {name}\n'
        return {
            f".github/agents/{name}.agent.md": asset(name),
            ".github/agents/aide.agent.md": asset("aide", "", keys),
        }

    finished(write(tmp_path, files("chief")), rename("chief", "boss"))
    assert {path: data.decode() for path, (data, _) in picture(tmp_path).items() if data} == files("boss")


def test_mentions_never_take_in_history(tmp_path):
    past = [
        "CHANGELOG.md",
        "docs/plans/2025-03-01-checks.md",
        "docs/_posts/launch.md",
        "docs/2024/11/05/notes.md",
    ]
    files = dict.fromkeys([*past, "docs/guide.md"], using(OLD))
    files["docs/launch.md"] = f"---\ndate: 2025-01-02\n---\n{using(OLD)}"
    files["README.md"] = f"{using(OLD)}\n## Changelog\n\n{using(OLD)}"
    finished(write(tmp_path, hub(1) | files), mentions=True)
    changed = {path: read(tmp_path, path) for path in files if read(tmp_path, path) != files[path]}
    assert changed == {"docs/guide.md": using(NEW), "README.md": files["README.md"].replace(OLD, NEW, 1)}


def test_an_asset_that_is_called_changelog_is_no_history(tmp_path):
    files = {skill_at("changelog"): asset("changelog", using(OLD)), ".claude/commands/history.md": using(OLD)}
    finished(write(tmp_path, hub(0) | files))
    assert all(read(tmp_path, path) == text.replace(OLD, NEW) for path, text in files.items())


def test_what_is_searched_and_what_is_not(tmp_path):
    searched = [
        "logo.svg",
        "uv.lock",
        "tests/x.py",
        ".claude/settings.local.json",
        "CLAUDE.local.md",
        "big.txt",
    ]
    unsearched = ["out/a.md", ".trimtab/notes.md", ".claude/worktrees/w/a.md", ".claude/.credentials.json"]
    files = dict.fromkeys((*searched, *unsearched), f'"{OLD.upper()}"\n')
    files |= {".gitignore": "out/\n*.local.*\n", "data.bin": b"\0\1\2\3" * 9 + OLD.encode()}
    files["big.txt"] += "filler\n" * 600_000
    write(tmp_path, hub(0) | files)
    (tmp_path / "broken").symlink_to(f"nowhere/{OLD}")
    assert {found.file for found in listed(tmp_path)} == {*searched, "broken", skill_at(OLD)}


def test_like_occurrences_share_one_of_at_most_fifteen_groups(tmp_path):
    lines = [f"Then {'abcdefghijklmnopqrst'[n % 20] * 3} `inspect` it." for n in range(60)]
    write(tmp_path, hub(1, "inspect") | {CALLER: asset("caller", "\n".join(lines))})
    status = plan([rename("inspect")], stack=tmp_path)
    assert [group.group for group in status.groups] == list(range(1, 16))
    assert sum(group.count for group in status.groups) == len(status.occurrences) == 62
    for group in status.groups:
        members = [found for found in status.occurrences if found.group == group.group]
        assert all(found.action == group.action and group.beside in found.quote for found in members)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Use the `old-way` or `new-way` skill.", "Use the `new-way` skill."),
        ("Use the `new-way` skill or the `old-way` skill.", "Use the `new-way` skill."),
        ("Run /audit, /old-way and /new-way.", "Run /audit and /new-way."),
        ("Run /new-way, /audit or /old-way.", "Run /new-way or /audit."),
        ("See [old-way](../skills/old-way/SKILL.md) and `new-way`.", "See `new-way`."),
    ],
)
def test_in_a_merge_one_name_remains(tmp_path, before, after):
    write(tmp_path, hub(0, "old-way") | hub(0, "new-way") | {CALLER: asset("caller", before)})
    finished(tmp_path, Proposal("replace", "old-way", successors=("new-way",)))
    assert read(tmp_path, CALLER) == asset("caller", after)


def test_in_a_merge_a_sentence_that_contrasts_the_two_is_asked_about(tmp_path):
    body = "Prefer the `new-way` skill over the `old-way` skill."
    write(tmp_path, hub(0, "old-way") | hub(0, "new-way") | {CALLER: asset("caller", body)})
    status = plan([Proposal("replace", "old-way", successors=("new-way",))], stack=tmp_path)
    assert [(found.action, found.blocks) for found in status.occurrences if found.file == CALLER] == [
        ("ask", True)
    ]


def test_a_plain_text_is_found_as_a_whole_word(tmp_path):
    body = "Use gpt-4o, not gpt-4o-mini. GPT-4o is at https://example.com/gpt-4o today."
    write(tmp_path, {CALLER: asset("caller", body, "model: gpt-4o\n"), "README.md": "gpt-4o"})
    found = find_occurrences(
        text_subject("gpt-4o", "o5"), scan(tmp_path), FolderTree(tmp_path), load_rules()
    ).found
    assert [one.action for one in found] == ["rewrite", "rewrite", "ask", "leave", "leave"]


PROVEN = [
    "Use the `§` skill.",
    "Run /§ now.",
    "Skill(§)",
    "See [§](../skills/§/SKILL.md#top).",
    "Read `.claude/skills/§/SKILL.md`.",
    "스킬은 `/§`를 부른다",
]
UNTOUCHED = [
    "See https://example.com/a/b/c/d/¤ too.",
    "Not ¤-later, pre-¤ or ¤s.",
    "It is in out/¤.csv.",
    "Pass --¤.",
]


@settings(max_examples=12, deadline=None)
@given(st.data())
def test_a_rename_and_back_gives_the_same_bytes_and_lists_each_occurrence_once(tmp_path_factory, data):
    old, new = data.draw(st.permutations(["scout", "fact-check", "claim-audit"]))[:2]
    bodies = data.draw(st.lists(st.lists(st.sampled_from(PROVEN + UNTOUCHED), max_size=5), max_size=5))
    ending, encoding = (
        data.draw(st.sampled_from(["\n", "\r\n"])),
        data.draw(st.sampled_from(["utf-8", "utf-8-sig"])),
    )

    def files(name):
        texts = {
            agent_at(f"user-{n}"): asset(f"user-{n}", "\n\n".join(body)) for n, body in enumerate(bodies)
        }
        texts[skill_at(name)] = asset("§", "# §")
        texts[".claude/settings.json"] = '{"permissions": {"deny": [\n\t"Skill(§ *)"\n]}}'
        texts["CHANGELOG.md"] = "Added the `¤` skill."
        return {
            path: text.replace("§", name).replace("¤", old).replace("\n", ending)
            for path, text in texts.items()
        }

    def on_disk(name):
        return {path: text.encode(encoding) for path, text in files(name).items()}

    root = write(tmp_path_factory.mktemp("stack"), on_disk(old))
    start, mark = picture(root), int(encoding.endswith("sig"))
    expected = [
        (path, number, match.start() + 1 + (mark if number == 1 else 0))
        for path, text in sorted(files(old).items())
        for number, line in enumerate(text.split("\n"), 1)
        for match in re.finditer(rf"(?<!\w-)(?<!\w){old}(?![a-z]|-\w)", line)
    ]
    assert [(found.file, found.line, found.column) for found in listed(root, old, new)] == expected
    finished(root, rename(old, new))
    assert {path: content for path, (content, _) in picture(root).items() if content} == on_disk(new)
    (root / ".trimtab/plans/p.toml").unlink()
    finished(root, rename(new, old))
    assert picture(root) == start


def test_a_new_name_that_holds_the_old_one_is_no_occurrence_of_it(tmp_path):
    def files(name, stem):
        callers = {
            f".github/prompts/go-{n}.prompt.md": f"---\nagent: {name}\n---\nAsk the `{name}` agent.\n"
            for n in range(4)
        }
        return callers | {f".github/agents/{stem}.agent.md": asset(name)}

    outcome = finished(write(tmp_path, files("Planner", "planner")), rename("Planner", "Lead Planner"))
    found = {path: data.decode() for path, (data, _) in picture(tmp_path).items() if data}
    assert found == files("Lead Planner", "lead-planner") and outcome.occurrences == ()


def test_a_rule_that_is_named_by_its_path_keeps_the_word_in_prose(tmp_path):
    body = "Follow @.claude/rules/{0}.md and [{0}.md](.claude/rules/{0}.md) in matters of style.\n"
    write(tmp_path, {".claude/rules/style.md": "Keep the style plain.\n", "CLAUDE.md": body.format("style")})
    finished(tmp_path, rename(".claude/rules/style.md", "tone"))
    assert read(tmp_path, "CLAUDE.md") == body.format("tone")
    assert read(tmp_path, ".claude/rules/tone.md") == "Keep the style plain.\n"


def test_the_word_for_its_kind_counts_in_korean_japanese_and_chinese(tmp_path):
    expected = {
        "`scout` 스킬을 쓴다.": "rewrite",
        "`scout`スキルを使う。": "rewrite",
        "调用 **scout** 技能。": "rewrite",
        "スキル「`scout`」を読む。": "rewrite",
        "이 scout 스킬은 좋다.": "ask",
        "まずscoutスキルを読む。": "ask",
    }
    assert by_line(tmp_path, "scout", list(expected)) == expected


@pytest.mark.parametrize(
    ("also", "expected"),
    [
        ("", "rewrite"),
        ("Ask any tester you know.", "rewrite"),
        ("外部の Tester に頼む。", "ask"),
        ("`tester --all` を実行する。", "ask"),
    ],
)
def test_a_plain_name_in_japanese_is_rewritten_if_only_the_asset_bears_it(tmp_path, also, expected):
    roles = ("tester", "planner", "coder", "writer")
    lines = [f"{role} エージェントが担当する。終わったら {role} に委譲する。" for role in roles]
    body = "\n".join([*lines, "PR の tester に委譲する。", also])
    write(tmp_path, {agent_at(role): asset(role) for role in roles} | {agent_at("lead"): asset("lead", body)})
    assert actions_in(tmp_path, agent_at("lead"), "tester")[:3] == [expected, expected, "ask"]


def test_a_skills_plain_name_in_chinese_needs_more_than_its_script(tmp_path):
    names = ("setup", "triage", "rollout", "audit")
    lines = [f"使用 {name} 技能。先运行 {name} 再继续。" for name in names]
    body = "\n".join([*lines, "执行 setup 与基线测试。"])
    write(tmp_path, {skill_at(name): asset(name) for name in names} | {agent_at("lead"): asset("lead", body)})
    assert actions_in(tmp_path, agent_at("lead"), "setup") == ["rewrite", "ask", "ask"]


def test_a_name_with_a_capital_is_no_ordinary_word(tmp_path):
    body = "Pass what you found to Scout today.\nWe scout the area."
    write(tmp_path, {skill_at("Scout"): asset("Scout"), agent_at("lead"): asset("lead", body)})
    assert actions_in(tmp_path, agent_at("lead"), "Scout") == ["ask", "leave"]


def test_a_namespace_behind_another_prefix_is_asked_about(tmp_path):
    files = {
        "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
        skill_at("scout", "kit"): asset("scout"),
        agent_at("caller", "kit"): asset("caller", "Label it `skill:kit:scout`, not `skill:other:scout`."),
    }
    assert actions_in(write(tmp_path, files), agent_at("caller", "kit"), "scout") == ["ask", "leave"]


def test_mentions_leave_a_logs_dated_lines_and_release_notes_to_come(tmp_path):
    said = f"Use the `{OLD}` skill."
    past = {
        ".issues/events.jsonl": f'{{"text": "{said}", "at": "2025-03-01T10:00:00Z"}}',
        ".changeset/brave-cats.md": said,
    }
    finished(write(tmp_path, hub(1) | past | {"cases.jsonl": f'{{"prompt": "{said}"}}\n'}), mentions=True)
    assert {path: read(tmp_path, path) for path in past} == past
    assert NEW in read(tmp_path, "cases.jsonl")


def test_asks_in_japanese_prose_are_grouped_by_how_they_stand(tmp_path):
    alike = [
        ["結果は reviewer が読む。", "次にreviewerを待つ。", "その後 reviewer の指摘を直す。"],
        ["## 手順: reviewer", "### 確認: reviewer"],
        ["| 担当 | reviewer |", "| 確認 | reviewer |"],
        ["まず reviewer 起動。", "再度 reviewer 起動。"],
    ]
    lines = [line for some in alike for line in some]
    write(tmp_path, {agent_at("reviewer"): asset("reviewer"), CALLER: asset("caller", "\n\n".join(lines))})
    groups = {}
    for found in listed(tmp_path, "reviewer"):
        if found.action == "ask":
            groups.setdefault(found.group, []).append(found.quote)
    assert sorted(groups.values()) == sorted(alike)
