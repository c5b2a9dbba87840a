import json
import random

import pytest
import yaml

from tests.engine.stack.builders import named, packaged_rules, page, scanned, skill
from trimtab.stack.front_matter import read_front_matter
from trimtab.stack.text import decode, encode


def read(text, path="a.md"):
    return read_front_matter(text, path, packaged_rules().scan.limits)


CALLER = page("caller", "Thé 🙂 `repo-map` skill.", "note: é🙂\nskills: ['repo-map']")


@pytest.mark.parametrize(
    "data",
    [
        CALLER.encode("utf-8-sig"),
        CALLER.encode("utf-16"),
        CALLER.replace("\n", "\r\n").encode(),
        CALLER.rstrip().encode(),
        CALLER.encode() + b"\0",
        CALLER.encode("latin-1", "replace"),
        CALLER.replace("Use when", "Use when: this: or").encode(),
        CALLER.replace("---\n\n", "\n").encode(),
    ],
    ids=["bom", "utf-16", "crlf", "no-last-newline", "stray-zero", "latin-1", "unquoted-colon", "unclosed"],
)
def test_however_a_file_is_saved_its_spans_rewrite_only_the_name(data):
    stack = scanned({"skills/x/SKILL.md": data} | skill("repo-map", at="skills"))
    assert named(stack, "caller").description.startswith("Use when")
    text = decode(data)
    assert encode(text, like=data) == data
    assert [text[r.start : r.end] for r in stack.references] == ["repo-map"] * 2
    assert [r.line for r in stack.references] == [
        n for n, line in enumerate(text.split("\n"), 1) if "repo-map" in line
    ]


def test_invalid_yaml_gives_a_note_with_its_line():
    (note,) = scanned({"skills/a/SKILL.md": "---\nname: a\ndescription: Use: when\n---\n"}).notes
    assert note.startswith("skills/a/SKILL.md, line 3: its front matter is not valid YAML")


def test_values_stay_strings():
    assert read("---\nname: on\nversion: 1.0\n---").data == {"name": "on", "version": "1.0"}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(60))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", f"---\nname: kept\n{BOMB}---\n"),
        ("a.md", f"---\nname: kept\n{CHAIN}---\n"),
        ("a.md", f"---\nname: kept\nx: {'[' * 50_000}\n---\n"),
        ("a.md", "---\nname: kept\nx: &a [*a]\n---\n"),
        ("a.json", '{"name": "kept", "x": ' + "[" * 50_000),
        ("a.json", '{"name": "kept",}'),
        ("a.toml", 'name = "kept"\nx = ' + "[" * 50_000),
        ("a.toml", 'name = "kept"\nname = '),
    ],
    ids=["bomb", "chain", "deep", "loop", "deep-json", "comma", "deep-toml", "broken-toml"],
)
def test_hostile_or_broken_keys_keep_the_name_and_say_why(path, text):
    front = read(text, path)
    assert front.text("name") == "kept"
    assert front.problem
    assert len(json.dumps(front.data)) < 2 * len(text) + 100


PIECES = [
    *"\n\n\n :-[]{}\"'#&*!|>,?@%\\\t\r\0é🙂\x85\udc80",
    "a",
    "name",
    ": ",
    "- ",
    "---",
    "\n  ",
    "b: c\n",
    '"x"',
    " = ",
    '"""',
]


@pytest.mark.parametrize("path", ["a.md", "a.json", "a.toml"])
def test_any_text_is_read_without_an_error_and_with_spans_inside_it(path):
    draw = random.Random(path)
    for _ in range(1500):
        block = "".join(draw.choices(PIECES, k=draw.randint(0, 14)))
        text = {"a.md": f"---\nk: {block}\n---\n", "a.json": f'{{"k": {block}}}', "a.toml": f"k = {block}"}[
            path
        ]
        front = read(text, path)
        assert all(0 <= s.start <= s.end <= front.body <= len(text) for s in front.scalars), text


def test_valid_yaml_is_read_as_pyyaml_reads_it_and_spans_hold_the_values():
    draw = random.Random(1)

    def value(depth):
        words = draw.choices(["é", "on", "a-b", "🙂", "1.0", "x y"], k=3)
        shapes = [words[0], words] + ([{word: value(depth - 1) for word in words}] if depth else [])
        return draw.choice(shapes)

    for _ in range(100):
        data = {"name": value(0), "more": value(2)}
        block = yaml.safe_dump(
            data, allow_unicode=True, default_flow_style=draw.choice([None, False]), width=999
        )
        text = f"---\n{block}---\n".replace("\n", draw.choice(["\n", "\r\n"]))
        front = read(text)
        assert front.data == data
        assert all(text[s.start : s.end] == s.value for s in front.scalars if s.value.isascii())


def test_lines_that_end_in_cr_alone_count_and_are_kept():
    data = page("a", "First.\nUse the `gone` skill.").replace("\n", "\r").encode()
    stack = scanned({".claude/skills/a/SKILL.md": data})
    assert (stack.assets[0].declared, stack.problems) == ("a", ())
    assert [(r.line, r.column, r.quote) for r in stack.dangling] == [(7, 10, "Use the `gone` skill.")]
    assert encode(decode(data).replace("gone", "new"), like=data) == data.replace(b"gone", b"new")
