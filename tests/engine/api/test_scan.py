import pytest

from tests.engine.stack.builders import commit, named, skill, write
from trimtab.api.inputs import corrections
from trimtab.api.scan import scan
from trimtab.errors import InputError
from trimtab.stack.git import Repository
from trimtab.storage.journal import JOURNALS, PENDING
from trimtab.storage.scan_cache import cache_file

A, B, VERIFY = (f".claude/skills/{name}/SKILL.md" for name in ("a", "b", "verify"))


@pytest.fixture
def root(tmp_path):
    return write(
        tmp_path,
        skill("verify")
        | skill("a", "Run /verify.\nUse the `gone` skill.")
        | skill("b", "Keep `verify` near."),
    )


def verify(root):
    return named(scan(root), "verify")


def test_a_scan_writes_nothing_into_the_stack(root):
    before = sorted(root.rglob("*"))
    assert scan(root) == scan(root)
    assert sorted(root.rglob("*")) == before
    assert cache_file(root).is_file()


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"verify", b"verifx")]
)
def test_a_damaged_cache_gives_a_note_and_heals(root, damage):
    first = scan(root)
    cache_file(root).write_bytes(damage(cache_file(root).read_bytes()))
    second = scan(root)
    assert (second.assets, second.references) == (first.assets, first.references)
    assert "damaged" in second.notes[0]
    assert scan(root) == first


def test_a_cache_that_cannot_be_written_gives_a_note(root, own_home):
    (own_home / "cache").write_text("a file in the way")
    assert "cannot be written" in scan(root).notes[0]


def test_a_confirmation_survives_edits_that_move_its_line(root):
    corrections.confirm(root, scan(root).references_from(B)[0], by="Ana")
    write(root, skill("b", "A new line.\n\n   Keep `verify`  near."))
    assert verify(root).dependents == (A, B)
    assert scan(root).references_from(B)[0].reason == "confirmed by Ana"


def test_a_rejection_covers_only_its_own_line_and_replaces_a_confirmation(root):
    possible = scan(root).references_from(B)[0]
    corrections.confirm(root, possible)
    corrections.reject(root, possible)
    assert (verify(root).tier, verify(root).possible_dependents) == ("T1", ())
    write(root, skill("b", "Keep `verify` near.\nRun /verify."))
    assert verify(root).dependents == (A, B)


def test_rejecting_a_certain_reference_needs_a_reason(root):
    certain = scan(root).references_from(A)[0]
    with pytest.raises(InputError, match="needs a reason"):
        corrections.reject(root, certain)
    unexplained = corrections.correct(root, corrections.Correction(action="reject", source=A, target=VERIFY))
    assert verify(root).dependents == (A,)
    assert "gives no reason" in scan(root).notes[0]
    corrections.withdraw(root, unexplained)
    corrections.reject(root, certain, reason="a URL")
    assert (verify(root).dependents, scan(root).notes) == ((), ())


def test_a_dangling_reference_can_be_dismissed(root):
    corrections.reject(root, scan(root).dangling[0])
    assert (scan(root).dangling, [reference.name for reference in scan(root).rejected]) == ((), ["gone"])


def test_an_added_edge_counts_until_it_is_withdrawn(root):
    added = corrections.add_edge(root, VERIFY, B, reason="by a hook")
    assert scan(root).by_id[B].dependents == (VERIFY,)
    corrections.withdraw(root, added)
    assert scan(root).by_id[B].dependents == ()


def test_a_doubtful_asset_is_one_tier_higher(root):
    corrections.mark_doubtful(root, A, reason="CI calls it", by="Bo")
    asset = scan(root).by_id[A]
    assert asset.tier == "T2"
    assert asset.tier_reason.endswith("Bo marked it as doubtful (CI calls it)")


def test_excluded_paths_are_skipped_and_a_correction_about_them_is_stale(root):
    corrections.mark_doubtful(root, B)
    corrections.exclude(root, ".claude/skills/b/")
    stack = scan(root)
    assert list(stack.by_id) == [A, VERIFY]
    assert [skip.reason for skip in stack.skipped] == ["excluded by a correction"]
    assert "no longer fits" in stack.notes[0]


def test_a_damaged_correction_gives_a_note_and_the_others_apply(root):
    corrections.mark_doubtful(root, A)
    write(root, {".trimtab/corrections/bad.toml": 'format = 1\naction = "lower"\n'})
    stack = scan(root)
    assert stack.by_id[A].tier == "T2"
    assert stack.notes[0].startswith(".trimtab/corrections/bad.toml, action:")


def test_a_revision_has_its_own_corrections(root):
    first = corrections.mark_doubtful(root, A)
    commit(root)
    corrections.mark_doubtful(root, B)
    with Repository(root) as repository:
        assert corrections.corrections_in(repository.tree("HEAD")) == (first,)
    assert len(corrections.load_corrections(root)) == 2


def test_an_interrupted_apply_is_noted(root):
    assert scan(root).notes == ()
    (note,) = scan(write(root, {f"{JOURNALS}/{PENDING}": b""})).notes
    assert "interrupted" in note
