import pytest

from tests.engine.stack.builders import agent, certainty, named, scanned, skill
from trimtab.stack.cache import ScanCache
from trimtab.stack.resolve.linker import Linker

AGENTS = agent("api-docs") | agent("db-audit") | agent("gate") | agent("tester")
SKILLS = skill("repo-map") | skill("log-search") | skill("verify")
STACK = AGENTS | SKILLS


def teaching(pattern, names):
    return skill("teacher", "\n\n\n".join(pattern.format(name) for name in names))


def references_of(stack, source="caller"):
    return stack.references_from(named(stack, source).id)


@pytest.mark.parametrize(
    ("taught", "line", "word"),
    [
        ("{} 에이전트를 부른다", "판정은 {} 에이전트가 담당한다", "에이전트가"),
        ("{} エージェントを起動する", "判定は{}エージェントに任せる", "エージェント"),
        ("先调用{}检查", "然后调用{}。", "调用"),
        ("Вызови агента {}.", "Передай это агенту {}, затем жди.", "агенту"),
        ("Llama al agente {} después.", "Luego el agente {} decide todo.", "agente"),
    ],
)
@pytest.mark.parametrize(
    ("name", "others"), [("gate", ["api-docs", "db-audit"]), ("verify", ["repo-map", "log-search"])]
)
def test_a_word_beside_other_assets_makes_a_plain_name_certain(taught, line, word, name, others):
    files = STACK | skill("caller", line.format(name))
    assert certainty(scanned(files), name) != "certain"
    assert certainty(scanned(files | teaching(taught, others[:1])), name) != "certain"
    (found,) = references_of(scanned(files | teaching(taught, others)))
    assert (found.name, found.certainty, found.cue) == (name, "certain", "learned")
    assert f"“{word}”" in found.reason
    assert "2 other" in found.reason


def test_an_agents_name_among_words_of_another_script_is_at_least_possible():
    stack = scanned(STACK | agent("caller", "테스트는 tester 에이전트가 담당한다"))
    assert certainty(stack, "tester") == "possible"


def test_a_word_learned_from_agents_says_nothing_of_a_skill():
    files = STACK | teaching("{} 에이전트를 부른다", ["api-docs", "db-audit"])
    assert certainty(scanned(files | skill("caller", "그 verify 에이전트")), "verify") is None


def test_a_word_that_stands_everywhere_teaches_nothing():
    files = STACK | skill("caller", "Después para verify todo.")
    lesson = "Uno para repo-map. Dos para log-search."
    assert certainty(scanned(files | skill("teacher", lesson)), "verify") == "certain"
    assert certainty(scanned(files | skill("teacher", lesson + " Algo para ti." * 20)), "verify") is None


@pytest.mark.parametrize("line", ["在 verify 之前", "执行 npm verify 之前"])
def test_a_particle_or_a_longer_term_makes_no_skill_certain(line):
    files = STACK | skill("teacher", "在 repo-map 中。\n\n\n在 log-search 中。")
    assert certainty(scanned(files | skill("caller", line)), "verify") is None


def test_a_learned_word_tells_an_agent_from_a_skill_of_its_name():
    lessons = "api-docs 에이전트\n\n\ndb-audit 에이전트\n\n\nrepo-map 스킬\n\n\nlog-search 스킬"
    files = STACK | skill("gate") | skill("teacher", lessons)
    stack = scanned(files | skill("caller", "`gate` 스킬을 쓴다.\n\n\n`gate` 에이전트를 부른다."))
    assert [(stack.by_id[r.target].kind, r.certainty) for r in references_of(stack)] == [
        ("skill", "certain"),
        ("agent", "certain"),
    ]


@pytest.mark.parametrize(
    "layout", ["| Шаг | Кто |\n|---|---|\n| 1 | {} |", "## Кто\n\n- **{}** — проверка", "Кто：\n- {}（確認）"]
)
def test_a_title_over_other_assets_vouches_for_its_entry(layout):
    files = STACK | skill("caller", layout.format("verify"))
    assert certainty(scanned(files), "verify") is None
    stack = scanned(files | teaching(layout, ["repo-map", "log-search"]))
    assert [r.reason for r in references_of(stack)] == ["this stack lists 2 other skills under “кто”"]


def test_a_title_may_hold_a_word_that_was_learned_from_sentences():
    files = STACK | teaching("{} スキルを使う", ["repo-map", "log-search"])
    assert certainty(scanned(files | skill("caller", "## 前提スキル\n\n- **verify**")), "verify") == "certain"


def test_one_list_of_plain_words_does_not_vouch_for_itself():
    commands = {f".claude/commands/{name}.md": "" for name in ("fix", "docs", "test")}
    assert scanned(commands | skill("caller", "## 类型\n\n- `fix`\n- `docs`\n- `test`")).references == ()


@pytest.mark.parametrize("joint", ["/", " / ", "、", "，", " → ", " и ", "と", "와 "])
def test_a_series_of_agents_is_known_by_any_joint(joint):
    names = ["planner", "gate", "tester"]
    stack = scanned(STACK | agent("planner") | skill("caller", f"Итог: {joint.join(names)}."))
    assert [(r.name, r.certainty) for r in stack.references] == [(name, "certain") for name in names]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("It comes from the tester.", "certain"),
        ("The Tester reads it to the end.", "certain"),
        ("Notes for tester (какие нужны)", "certain"),
        ("Give it to a tester in the end.", None),
        ("Give it to the human tester in the end.", None),
        ("**Tester Setup:**", None),
        ("It is the tester file.", None),
        ("It comes from the gate.", None),
    ],
)
def test_a_role_is_certain_where_the_stack_writes_its_agents_bare(line, expected):
    files = STACK | skill("caller", line)
    assert [r for r in scanned(files).references if r.certainty == "certain"] == []
    stack = scanned(files | teaching("It goes to {}.", ["api-docs", "db-audit"]))
    assert [r.certainty for r in references_of(stack)] == ([expected] if expected else [])


def test_a_name_that_is_mostly_certain_in_backticks_is_so_everywhere():
    files = (
        STACK
        | skill("a", "Use `verify`. Keep `verify`.")
        | skill("b", "Run `verify`. Keep `verify`.")
        | skill("caller", "Then `verify`.")
    )
    assert [r.reason for r in references_of(scanned(files))] == ["2 files certainly name it in backticks"]
    files |= skill("c", "Set `verify`.") | skill("d", "Unset `verify`.")
    assert [r.certainty for r in references_of(scanned(files))] == ["possible"]


def test_calls_with_a_cue_do_not_show_what_the_name_alone_means():
    files = STACK | skill("a", "Use `verify`.") | skill("b", "The `verify` skill.")
    stack = scanned(files | skill("caller", "Pin `verify`."))
    assert [r.certainty for r in references_of(stack)] == ["possible"]


def test_a_rule_is_known_by_its_file_name_where_the_others_are():
    rules = {f".claude/rules/{name}.md": "" for name in ("code-style", "git-flow", "quality")}
    files = rules | teaching("See {}.md.", ["code-style", "git-flow"]) | skill("caller", "As in quality.md.")
    assert [r.certainty for r in references_of(scanned(files))] == ["certain"]
    assert references_of(scanned(files | {"docs/quality.md": ""})) == ()


def test_a_learned_reference_is_a_mention_in_a_readme_and_dangles_once_its_target_is_gone():
    line = "판정은 gate 에이전트가 한다"
    files = (
        teaching("{} 에이전트를 부른다", ["api-docs", "db-audit"])
        | skill("caller", line)
        | {"README.md": line}
    )
    before = scanned(STACK | files)
    assert [r.file for r in before.mentions] == ["README.md"]
    after = scanned(agent("api-docs") | agent("db-audit") | files, earlier=before)
    assert [(r.name, r.former) for r in after.dangling] == [("gate", ".claude/agents/gate.md")]


def test_a_lesson_comes_and_goes_without_linking_other_files_again(monkeypatch):
    files, cache = STACK | skill("caller", "gate 에이전트가 한다") | skill("teacher"), ScanCache()
    assert certainty(scanned(files, cache=cache), "gate") == "possible"
    linked, link = [], Linker.link
    monkeypatch.setattr(
        Linker, "link", lambda self, place, found: linked.append(place.file) or link(self, place, found)
    )
    lesson = teaching("{} 에이전트를 부른다", ["api-docs", "db-audit"])
    assert certainty(scanned(files | lesson, cache=cache), "gate") == "certain"
    assert certainty(scanned(files, cache=cache), "gate") == "possible"
    assert set(linked) == set(lesson)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("repo-map를 쓴다", "repo-map"),
        ("调用repo-map，然后", "repo-map"),
        ("Вызови repo-map-скилл", "repo-map"),
        ("Займись repo-mapом", "repo-map"),
        ("（/verify）を実行", "verify"),
        ("**/verify**를 실행", "verify"),
        ("Skill(verify)를 실행", "verify"),
        ("subagent_type：gate를 쓴다", "gate"),
        ("먼저 .claude/agents/gate.md를 읽는다", ".claude/agents/gate.md"),
        ("见：.claude/agents/gate.md。", ".claude/agents/gate.md"),
        ("Прочти .claude/agents/gate.md, затем", ".claude/agents/gate.md"),
    ],
)
def test_a_name_ends_where_its_script_does(line, name):
    stack = scanned(STACK | skill("caller", line))
    assert ([(r.name, r.certainty) for r in stack.references], stack.dangling) == ([(name, "certain")], ())


def test_a_name_goes_on_in_any_latin_letter():
    assert scanned(STACK | skill("caller", "Bu repo-mapı ve łrepo-map.")).references == ()


COMMANDS = {f".claude/commands/{name}.md": "" for name in ("ship", "audit", "fix")}


@pytest.mark.parametrize("line", ["Then type /kit ship and wait for it.", "Después de `/kit ship` termina."])
def test_an_argument_is_a_command_where_most_arguments_of_that_command_are(line):
    files = COMMANDS | skill("caller", line)
    assert certainty(scanned(files | teaching("/kit {}", ["audit"])), "ship") is None
    assert certainty(scanned(files | teaching("/kit {}", ["audit", "fix"])), "ship") == "certain"
    modes = ["audit", "fix", "list", "edit", "show", "close"]
    assert certainty(scanned(files | teaching("/kit {}", modes)), "ship") is None


@pytest.mark.parametrize("lesson", ["/{} fix 실행", "{} fix 실행"])
def test_a_command_line_neither_teaches_nor_follows_a_word(lesson):
    files = {f".claude/commands/{name}.md": "" for name in ("audit", "open-pr", "open-bug")}
    files |= teaching(lesson, ["open-pr", "open-bug"]) | skill("caller", "```\nnpm audit fix\n```")
    assert certainty(scanned(files), "audit") is None


def test_display_names_in_a_series_are_its_agents():
    files = agent("senior-dev") | agent("qa-engineer") | agent("ada")
    stack = scanned(files | skill("caller", "Equipo: Ada, Jefe Técnico, Senior Dev, QA Engineer."))
    assert [(r.name, r.certainty) for r in stack.references] == [
        (name, "certain") for name in ("Ada", "Senior Dev", "QA Engineer")
    ]


@pytest.mark.parametrize("line", ['{"agent": "gate"}', '{"agent": " gate "}', '{"agent" : "gate"}'])
def test_a_value_under_a_kind_word_may_be_padded(line):
    assert certainty(scanned(STACK | skill("caller", f"```json\n{line}\n```")), "gate") == "certain"


@pytest.mark.parametrize(
    "line", ["**For Tester:** the notes", "完成後請 TESTER 驗證", "Then it notifies tester."]
)
def test_a_role_may_end_a_label_be_in_capitals_or_follow_a_verb(line):
    files = STACK | teaching("It goes to {}.", ["api-docs", "db-audit"]) | skill("caller", line)
    assert certainty(scanned(files), "tester") == "certain"


def test_a_role_that_other_files_call_needs_no_marks_but_is_no_verb():
    files = agent("architect") | skill("a", "Ask @architect.") | skill("b", "Agent(architect)")
    assert len(references_of(scanned(files | skill("caller", "It is for the architect to say.")))) == 1
    assert references_of(scanned(files | skill("caller", "It is time to architect the portal."))) == ()


def test_an_agent_that_is_mostly_named_bare_is_so_in_a_sentence_unless_it_is_an_everyday_word():
    files = STACK | skill("caller", "It was found by gate, and mended.")
    assert references_of(scanned(files)) == ()
    for name in "ab":
        files |= skill(name, "The order: api-docs, gate, db-audit.")
    assert [r.reason for r in references_of(scanned(files))] == ["2 files certainly name it without marks"]
    for name in "cd":
        files |= skill(name, "It must pass the quality gate, and the rest.")
    assert references_of(scanned(files)) == ()


@pytest.mark.parametrize("mark", ["", "`"])
def test_a_skill_whose_name_is_seldom_a_word_needs_no_cue_where_the_others_have_none(mark):
    files = SKILLS | skill("think") | skill("finish") | skill("caller", f"最后才进入 {mark}finish{mark}。")
    assert certainty(scanned(files), "finish") != "certain"
    series = "、".join(f"{mark}{name}{mark}" for name in ("think", "repo-map", "verify"))
    files |= skill("teacher", f"不要加载 {series} 等")
    assert certainty(scanned(files), "finish") == "certain"
    files |= skill("other", "We finish the work, and they finish the rest.")
    assert certainty(scanned(files), "finish") != "certain"


def test_a_long_series_of_commands_vouches_for_itself():
    files = COMMANDS | {".claude/commands/load.md": ""}
    assert len(scanned(files | skill("caller", "Added: load/ship/audit/fix")).references) == 4
    assert scanned(files | skill("caller", "Added: ship/audit/fix")).references == ()


def test_a_quoted_call_is_no_address_after_a_word_for_its_kind():
    files = COMMANDS | skill("caller", '```\nSlashCommand("/ship")\nopen("/audit")\n```')
    assert [certainty(scanned(files), name) for name in ("ship", "audit")] == ["certain", "possible"]


BARE_AGENTS = STACK | teaching("It goes to {}.", ["api-docs", "db-audit"])


def test_a_role_that_is_mostly_an_everyday_word_needs_a_cue():
    files = BARE_AGENTS | skill("caller", "It comes from the tester.")
    assert len(references_of(scanned(files))) == 1
    files |= skill("guide", "Any tester can tell. A good tester asks. Be a tester, or ask your tester.")
    assert references_of(scanned(files)) == ()


def test_a_role_that_the_stack_capitalises_is_a_person_in_lower_case():
    files = BARE_AGENTS | skill("caller", "It comes from the tester.")
    for name in "abcd":
        files |= skill(name, "It comes from the Tester.")
    stack = scanned(files)
    assert (references_of(stack), len(named(stack, "tester").dependents)) == ((), 4)


@pytest.mark.parametrize(("word", "expected"), [("Persona", "certain"), ("Handbook", None)])
def test_a_word_for_an_agent_makes_no_longer_term_of_a_role(word, expected):
    files = BARE_AGENTS | skill("caller", f"It is for the Tester {word} to say.")
    assert certainty(scanned(files), "tester") == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [("- Verify skill in a new chat.", "possible"), ("- Verify skill runs first.", "certain")],
)
def test_an_order_is_no_name_though_a_kind_word_follows_it(line, expected):
    assert certainty(scanned(STACK | skill("caller", line)), "verify") == expected


@pytest.mark.parametrize(("name", "is_certain"), [("style.mdc", True), ("style.md", False)])
def test_a_file_name_that_only_a_rule_can_have_needs_no_convention(name, is_certain):
    rule, caller = f".cursor/rules/{name}", ".cursor/commands/tidy.md"
    stack = scanned({rule: "---\nalwaysApply: true\n---\nBe brief.\n", caller: f"{name}의 표를 참조한다.\n"})
    assert (caller in stack.by_id[rule].dependents) == is_certain
