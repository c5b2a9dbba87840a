import json
import random

import pytest

from tests.engine.stack.builders import agent, certainty, named, page, plugin, scanned, skill
from trimtab.stack.text import decode

AT = "plugins/kit/skills"
AGENTS = "plugins/kit/agents"
KIT = plugin("kit") | skill("repo-map", at=AT) | skill("verify", at=AT) | agent("scout", at=AGENTS)


def calling(body="", keys="", others=None):
    return scanned(KIT | skill("caller", body, keys, at=AT) | (others or {}))


@pytest.mark.parametrize(
    ("line", "form", "name"),
    [
        ("First `repo-map`.", "backticks", "repo-map"),
        ("Begin at repo-map, always.", "name", "repo-map"),
        ("Then repo-map looks at it.", "name", "repo-map"),
        ("**Called by:**\n- one\n- **verify** - last", "bold", "verify"),
        ("It is in `repo-map/`.", "path", "repo-map/"),
        ("It is kit/repo-map.", "path", "kit/repo-map"),
        ("Then the\xa0`verify`\xa0skill.", "backticks", "verify"),
        ("- Task repo-map(the diff)", "name", "repo-map"),
        ("Spawned via some-group/repo-map.", "name", "repo-map"),
        ("First _repo-map_.", "bold", "repo-map"),
        ("先にrepo-mapを使う", "name", "repo-map"),
        (
            "Read ${CLAUDE_PLUGIN_ROOT}/skills/verify/SKILL.md.",
            "path",
            "${CLAUDE_PLUGIN_ROOT}/skills/verify/SKILL.md",
        ),
        ("Read ~/.claude/skills/verify/SKILL.md", "path", "~/.claude/skills/verify/SKILL.md"),
        ("It is in `../verify/`.", "path", "../verify/"),
        ("Then kit:verify.", "namespaced", "verify"),
        ("Then kit::verify.", "namespaced", "verify"),
        ("Then /verify it.", "slash", "verify"),
        ("Then /kit:verify it.", "slash", "verify"),
        ("Then /skill:verify it.", "slash", "verify"),
        ("See [this](../verify/SKILL.md#steps).", "link", "../verify/SKILL.md"),
        ("[this]: ../verify/SKILL.md", "link", "../verify/SKILL.md"),
        ("First **repo-map**.", "bold", "repo-map"),
        ("Task with subagent_type: scout", "subagent_type", "scout"),
        ('Task(subagent_type="kit:scout")', "subagent_type", "scout"),
        ("Then the verify skill runs.", "phrase", "verify"),
        ("Then the Repo Map skill runs.", "phrase", "Repo Map"),
        ("Find the skill named `verify`.", "backticks", "verify"),
        ("Follow #file:../verify/SKILL.md", "import", "../verify/SKILL.md"),
        ("Ask @scout.", "at", "scout"),
        ("Ask @agent-scout.", "at", "scout"),
        ("Then $verify it.", "dollar", "verify"),
        ("Type `tool load repo-map --now`.", "argument", "repo-map"),
        ("Hand over to `verify`.", "backticks", "verify"),
        ("Delegate to scout for that.", "name", "scout"),
        ("## Related skills\n\n- **verify**: checks", "bold", "verify"),
        ("| Agent | For |\n|---|---|\n| scout | looking |", "name", "scout"),
        ("```\nSkill(verify)\n```", "call", "verify"),
        ("```\n/verify\n```", "slash", "verify"),
        ("Type `host --skill verify`.", "phrase", "verify"),
        ("```\nhost --agent=scout\n```", "phrase", "scout"),
        ('runSubagent(agentName: "scout")', "quoted", "scout"),
        ("Use skill verify for that.", "phrase", "verify"),
        ("It is set by a skill such as `verify`.", "backticks", "verify"),
        ("It needs the `verify` and domain skills.", "backticks", "verify"),
        ("See [[verify]].", "link", "verify"),
        ("- Task scout(the diff)", "name", "scout"),
        ("Ask @agent-kit:scout.", "at", "scout"),
        ("It is done, and repo-map reads the rest.", "name", "repo-map"),
        ("## Handoffs\n\n- **Scout**: gets the map", "bold", "Scout"),
        ("## See also\n\n- `verify` - checks", "backticks", "verify"),
    ],
)
def test_each_form_is_certain_and_has_its_exact_place(line, form, name):
    text = page("caller", line)
    (found,) = calling(line).references
    assert (found.certainty, found.form, found.name, text[found.start : found.end]) == (
        "certain",
        form,
        name,
        name,
    )
    assert text.splitlines()[found.line - 1][found.column - 1 :].startswith(name)
    assert found.quote == text.splitlines()[found.line - 1]
    assert found.reason


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        ("skills: [verify]", "verify"),
        ("skills: other, kit:verify", "verify"),
        ("agent: 'scout'", "scout"),
        ("tools: Read, Agent(Explore, scout)", "scout"),
        ("tools: [Task(Plan, scout), Read]", "scout"),
        ("handoffs:\n  - label: Go\n    agent: scout", "scout"),
        ("dependencies:\n  sops:\n  - verify", "verify"),
        ("personas: [scout]", "scout"),
        ("allowed-tools: Bash(repo-map:*), Bash(skills/verify/run.sh:*)", "skills/verify/run.sh"),
        ("input: the map from repo-map, in full", "repo-map"),
    ],
)
def test_front_matter_refers_by_known_and_unknown_keys(keys, name):
    (found,) = calling(keys=keys).references
    assert (found.certainty, page("caller", "", keys)[found.start : found.end]) == ("certain", name)
    assert found.key.startswith(keys.partition(":")[0])


@pytest.mark.parametrize(
    "keys",
    ["tags: [verify, repo-map]", "category: verify", "tools: [scout]", "output: verify", "agents: ['*']"],
)
def test_descriptive_keys_name_nobody(keys):
    stack = calling(keys=keys)
    assert (stack.references, stack.dangling) == ((), ())


@pytest.mark.parametrize(
    "line",
    [
        "Always verify the result, then scout ahead.",
        "Verify: the tests pass.",
        "## Verify",
        "Try repo-mapper, my-repo-map or repo-map_old.",
        "It writes repo-map.json and out/verify.md.",
        "Call the `verify` tool.",
        "Run the verify command of npm.",
        "See https://example.com/skills/repo-map and /api/verify.",
        "Write to scout@example.com or ana@scout.dev.",
        "Pass --verify, or call x.verify().",
        'Ask "verify" twice.',
        "- `verify`: a kind of commit",
        "### /skill edit <name>\n\n- `verify` - check it first",
        "Design VeriFy workflows.",
        "It writes `scout.md`.",
    ],
)
def test_coincidences_are_no_references(line):
    assert calling(line).references == ()


@pytest.mark.parametrize(
    "line",
    [
        "Keep `verify` at hand.",
        "Any scout agent will do.",
        "Keep repo-map habits.",
        "Draw a repo-map.",
        "Call GET /verify first.",
        "Set slug=repo-map.",
    ],
)
def test_what_may_be_a_coincidence_is_possible(line):
    assert [found.certainty for found in calling(line).references] == ["possible"]


def test_a_cue_speaks_for_a_whole_series():
    stack = calling("The `verify`, `other` and `repo-map` skills.")
    assert [(r.name, r.certainty) for r in stack.references] == [
        ("verify", "certain"),
        ("repo-map", "certain"),
    ]


def test_a_certain_use_settles_the_same_files_weaker_ones_but_not_ordinary_words():
    stack = calling(
        "Use the `verify` skill.\nKeep `verify` at hand, and verify the rest.\nNot the `verify` tool."
    )
    assert [(r.line, r.certainty) for r in stack.references] == [(6, "certain"), (7, "certain")]


def test_the_longest_display_name_wins_and_case_matters():
    agents = {"a.agent.md": page("Skill Assessor"), "b.agent.md": page("RAI Skill Assessor")}
    stack = scanned(
        agents | {"c.agent.md": page("C", "Send it to RAI Skill Assessor, not a skill assessor.")}
    )
    assert [(r.target, r.form) for r in stack.references] == [("b.agent.md", "display-name")]


def test_a_name_resolves_in_its_own_plugin_first():
    other = plugin("far") | agent("scout", at="plugins/far/agents")
    assert [r.target for r in calling("Ask the `scout` agent.", others=other).references] == [
        f"{AGENTS}/scout.md"
    ]
    assert [r.target for r in calling("Ask far:scout.", others=other).references] == [
        "plugins/far/agents/scout.md"
    ]


def test_several_equally_far_assets_are_all_possible():
    files = KIT | plugin("far") | skill("repo-map", at="plugins/far/skills") | plugin("third")
    stack = scanned(files | skill("caller", "Use the `repo-map` skill.", at="plugins/third/skills"))
    assert [r.certainty for r in stack.references] == ["possible", "possible"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Good names: `repo-map`.", "possible"),
        ("For example, use the repo-map skill.", "possible"),
        ("```\nUse the repo-map skill\n```", "possible"),
        ("Use the `repo-map` skill.", "certain"),
        ("Then kit:repo-map.", "certain"),
    ],
)
def test_a_weak_match_across_plugins_is_at_most_possible(line, expected):
    assert (
        certainty(
            scanned(KIT | plugin("tutor") | skill("teach", line, at="plugins/tutor/skills")), "repo-map"
        )
        == expected
    )


def test_a_list_of_real_assets_vouches_for_an_entry_from_another_plugin():
    near = agent("api-writer", at=AGENTS) | agent("db-tuner", at=AGENTS)
    far = plugin("far") | agent("ui-tester", at="plugins/far/agents")
    assert certainty(calling("- Help ui-tester on forms", others=near | far), "ui-tester") == "possible"
    listed = "- Help api-writer on paths\n- Help db-tuner on keys\n- Help ui-tester on forms"
    assert certainty(calling(listed, others=near | far), "ui-tester") == "certain"


def test_mirrored_trees_resolve_within_themselves():
    files = {}
    for tree in (".claude/skills", ".agents/skills"):
        files |= skill("repo-map", at=tree) | skill("caller", "Use repo-map.", at=tree)
    assert [(r.source[:7], r.target[:7]) for r in scanned(files).references] == [
        (".agents",) * 2,
        (".claude",) * 2,
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("The `repo-map` agent.", ("certain", None)),
        ("The `repo-map` skill.", (None, "certain")),
        ("Just `repo-map`.", ("possible",) * 2),
    ],
)
def test_the_word_beside_a_shared_name_picks_the_kind(line, expected):
    stack = calling(line, others=agent("repo-map", at=AGENTS))
    assert (certainty(stack, "repo-map", "agent"), certainty(stack, "repo-map", "skill")) == expected


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("Load kit:writing-rules.", "the host calls this skill writing-kit-rules, not writing-rules"),
        ("subagent_type: scout", "a plugin's agent needs its prefix: kit:scout"),
        ("Use the `scout` skill.", "it is called as a skill, but it is an agent"),
        ("See [it](./old/verify/SKILL.md).", f"the link does not lead to {AT}/verify/SKILL.md"),
    ],
)
def test_a_call_that_the_host_may_refuse_counts_and_warns(line, warning):
    stack = calling(line, others={f"{AT}/writing-rules/SKILL.md": page("writing-kit-rules")})
    assert [(r.certainty, r.warning) for r in stack.references] == [("certain", warning)]
    assert any(warning in problem.message for problem in stack.problems)


def test_a_tree_teaches_its_prefix_by_using_it():
    files = skill("plan", at="skills") | skill("repo-map", at="skills")
    stack = scanned(
        files | skill("caller", "Run /ours:plan, /ours:repo-map, /ours:gone, /theirs:plan.", at="skills")
    )
    assert [(r.written, r.certainty) for r in (*stack.references, *stack.dangling, *stack.external)] == [
        ("ours:plan", "certain"),
        ("ours:repo-map", "certain"),
        ("ours:gone", "dangling"),
        ("theirs:plan", "external"),
    ]


def test_a_name_may_carry_its_prefix():
    stack = scanned({"skills/ce-plan/SKILL.md": page("ce:plan"), "CLAUDE.md": "Run /ce:plan."})
    assert [(r.target, r.name, r.warning) for r in stack.references] == [
        ("skills/ce-plan/SKILL.md", "plan", "")
    ]


def test_toml_assets_refer_by_key_by_sigil_and_by_import():
    codex = 'name = "scout"\ndeveloper_instructions = """\nUse $verify.\n"""\n'
    codex += '[[skills.config]]\npath = ".agents/skills/pack/SKILL.md"\n'
    files = {
        ".codex/agents/a.toml": codex,
        ".gemini/commands/go.toml": "prompt = 'Fill @{templates/report.md}'",
        "templates/report.md": "",
    }
    files |= skill("verify", at=".agents/skills") | skill("pack", at=".agents/skills")
    found = scanned(files).references
    assert [files[r.file][r.start : r.end] for r in found] == [
        "verify",
        ".agents/skills/pack/SKILL.md",
        "templates/report.md",
    ]
    assert {r.certainty for r in found} == {"certain"}


def test_a_name_in_another_script_is_found_as_a_whole_word():
    stack = scanned(skill("обзор-кода") | {"CLAUDE.md": "Сначала обзор-кода, не обзор-кодах."})
    assert [r.column for r in stack.references] == [9]


def test_readmes_mention_and_own_files_are_internal():
    stack = calling("I am `caller`: run /caller.", others={"README.md": "Use the `verify` skill to verify."})
    assert [(r.source, r.target, r.certainty) for r in stack.mentions] == [
        ("", f"{AT}/verify/SKILL.md", "mention")
    ]
    assert (stack.references, len(stack.internal), named(stack, "verify").dependents) == ((), 2, ())


def test_a_shipped_skill_speaks_of_its_users_instructions_not_of_ours():
    assert calling("Read CLAUDE.md first.", others={"CLAUDE.md": ""}).references == ()
    assert len(scanned(skill("own", "Read CLAUDE.md first.") | {"CLAUDE.md": ""}).references) == 1


PIECES = [
    *"\n\n  /./:@$#`*_-[](){}<>|,\"'\\~%=é🙂\r\0",
    *(
        "verify",
        "repo-map",
        "scout",
        "kit",
        " skill",
        " agent",
        "the ",
        "Use ",
        "../",
        "SKILL.md",
        ".md",
        "skills/",
    ),
    *(
        "](",
        "```",
        "\n|-|\n",
        "\n- ",
        "Agent(",
        "subagent_type: ",
        "#file:",
        "<skills>",
        "</skills>",
        "${ROOT}/",
    ),
]


def any_files(draw):
    def text():
        return "".join(draw.choices(PIECES, k=draw.randint(0, 25)))

    listing = {"name": text(), "skills": [text()], "plugins": [{"name": text(), "source": text()}, text()]}
    return {
        f"{AT}/caller/SKILL.md": page(text(), text(), f"skills: {text()}\nmore: {text()}"),
        f"{AT}/caller/run.py": text(),
        "CLAUDE.md": text(),
        "README.md": text(),
        ".gitignore": text(),
        ".claude-plugin/marketplace.json": json.dumps(listing),
        ".codex/agents/a.toml": f"prompt = '''{text()}'''",
    }


def test_any_text_scans_and_every_span_holds_its_name():
    draw, checked = random.Random(1), 0
    for _ in range(100):
        files = KIT | any_files(draw)
        stack = scanned(files)
        for found in (*stack.references, *stack.dangling, *stack.mentions, *stack.internal, *stack.external):
            assert files[found.file][found.start : found.end] == found.name
            assert decode(files[found.file].encode()).count("\n", 0, found.start) + 1 == found.line
            checked += 1
    assert checked > 100


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("arguments: [ticket]", None),
        ("arguments: branch ticket", None),
        ("arguments:\n- name: ticket", None),
        ("arguments:\n  ticket: its number", None),
        ("arguments:\n- name: id\n  description: the ticket", "certain"),
    ],
)
def test_a_declared_argument_is_no_call(keys, expected):
    assert certainty(scanned(skill("ticket") | skill("a", "Fix $ticket now.", keys)), "ticket") == expected


@pytest.mark.parametrize(
    "line", ["Die Tests übernimmt der Agent tester für dich.", "Après, l'agent tester vérifie tout."]
)
def test_a_kind_word_before_a_plain_name_counts_in_other_latin_languages(line):
    assert certainty(scanned(agent("tester") | agent("a", line)), "tester") == "certain"


@pytest.mark.parametrize(
    ("body", "keys", "expected"),
    [
        ("**fact-check:** reads the draft", "", "certain"),
        ("Allow fact-check:* here", "", None),
        ("", "# as slow as fact-check\nmodel: small", "certain"),
        ("Invoke the Fact-Check Agent to read it.", "", "certain"),
        ("```\nNeed a server? -> @ops\n```", "", "certain"),
        ("```\n@ops\ndef main(): ...\n```", "", "possible"),
    ],
)
def test_labels_comments_and_fenced_calls(body, keys, expected):
    name = "ops" if "ops" in body else "fact-check-agent" if "Agent" in body else "fact-check"
    assert certainty(scanned(agent(name) | skill("caller", body, keys)), name) == expected


@pytest.mark.parametrize(
    ("line", "expected"), [("Say: tune skill, now", None), ("It is the tune skill.", "certain")]
)
def test_a_verb_before_the_word_skill_is_no_command(line, expected):
    assert certainty(scanned({".claude/commands/tune.md": ""} | skill("caller", line)), "tune") == expected


@pytest.mark.parametrize(
    ("files", "line", "expected"),
    [
        (agent("dev") | agent("ops"), "It goes to @dev/@ops alone.", ["dev", "ops"]),
        (skill("issues"), "Die Regel aus dem `issues`-Skill gilt für alle.", ["issues"]),
        (skill("code-review"), "## Code Review Workflow", []),
        (
            {".github/agents/a.agent.md": "---\nname: Cloud Tester\n---\n"},
            "## Cloud Tester",
            ["Cloud Tester"],
        ),
        ({".github/agents/a.agent.md": "---\nname: Cloud Tester\n---\n"}, "## Cloud Tester notes", []),
        ({".claude/commands/e2e.md": "---\nname: Run All Tests\n---\n"}, "2. **Run All Tests** - now", []),
        (
            skill("run-query", at=".claude/skills/common"),
            "In x/common/run-query/a.md",
            ["x/common/run-query/a.md"],
        ),
    ],
)
def test_what_is_certain_among_titles_and_joined_names(files, line, expected):
    stack = scanned(files | skill("caller", line))
    assert [r.name for r in stack.references if r.certainty == "certain"] == expected
