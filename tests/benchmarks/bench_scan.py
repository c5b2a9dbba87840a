"""The time and memory of `trimtab scan`, beside the linter agnix.

    python -m tests.benchmarks.bench_scan [STACK]...

It measures a copy of each folder given, or of the one in the variable STACK. Without one it generates 2,000
files and 15 MB. agnix slows down with the number of skills, so those come as 1,000 skills and as 200 larger
ones. Set AGNIX to the program if it is neither beside this Python nor on the PATH.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

FILES = 2000
FILE_BYTES = 7500
ROUNDS = 5
# What an installer's console script does.
TRIMTAB = [sys.executable, "-c", "import re, sys; from trimtab_tui.__main__ import main; sys.exit(main())"]
_WORDS = """
the a of to and in for with each every before after when if not is are must should read write check
change file result step input output user report error test plan review build verify list table value
source note evidence summary question answer scope risk owner branch commit request service record format
detail limit
"""
WORDS = _WORDS.split()
PLAIN_NAMES = ("plan", "review", "verify", "build")
FORMS = ("Use the `{}` skill.", "Then run /{} on it.", "See [this](../{}/SKILL.md).", "Hand over to {} next.")


def generate(root, files, pages=1):
    """Skills with pages of reference, about nine references a file, and some plain-word names."""
    draw = random.Random(files)
    names = [
        *PLAIN_NAMES,
        *(
            f"{draw.choice(WORDS[18:])}-{draw.choice(WORDS[18:])}-{n}"
            for n in range(files // (1 + pages) - 4)
        ),
    ]

    def page():
        parts = []
        while sum(map(len, parts)) < FILE_BYTES - 300:
            sentences = [" ".join(draw.choices(WORDS, k=12)).capitalize() + "." for _ in range(8)]
            parts.append(f"## {draw.choice(WORDS).capitalize()}\n\n" + "\n".join(sentences))
            parts.append(draw.choice(FORMS).format(draw.choice(names)))
            parts.append(f"```sh\nmake {draw.choice(WORDS)} --out build/{draw.choice(WORDS)}.txt\n```")
        return "\n\n".join(parts) + "\n"

    for name in names:
        folder = root / ".claude" / "skills" / name
        (folder / "references").mkdir(parents=True)
        head = f"---\nname: {name}\ndescription: Use when {' '.join(draw.choices(WORDS, k=12))}.\n---\n\n"
        (folder / "SKILL.md").write_text(head + page())
        for number in range(pages):
            (folder / "references" / f"detail{number or ''}.md").write_text(page())
    return root


def measure(command, cache):
    """Wall seconds, CPU seconds and peak megabytes of one run."""
    began = time.perf_counter()
    environment = os.environ | {"XDG_CACHE_HOME": str(cache), "HOME": str(cache)}
    # An installed package has its bytecode, so the first round makes it and the best round uses it.
    environment |= {
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(Path(cache).parent / "bytecode"),
    }
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment)
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):  # agnix exits 1 when it has findings
        sys.exit(f"{' '.join(command)} failed")
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - began, used.ru_utime + used.ru_stime, megabytes


def compare(title, stack, scratch, agnix):
    skills = sorted(stack.rglob("SKILL.md")) or sorted(stack.rglob("*.md"))
    runs = defaultdict(list)
    for _ in range(ROUNDS):
        for style in ([], ["--json"]):
            cache, scan = tempfile.mkdtemp(dir=scratch), [*TRIMTAB, "scan", str(stack), *style]
            if agnix:
                runs["agnix"].append(measure([agnix, str(stack)], cache))
            for name in ("first scan", "rescan", "after an edit"):
                if name == "after an edit":
                    with skills[len(skills) // 2].open("a") as file:
                        file.write("\nOne more line.\n")
                runs[" ".join([name, *style])].append(measure(scan, cache))
    best = {name: [min(column) for column in zip(*found, strict=True)] for name, found in runs.items()}
    print(
        f"{title} (best of {ROUNDS}; the targets are 2× for a first scan and 0.6× for a rescan, by wall time)"
    )
    for name, (wall, cpu, megabytes) in best.items():
        ratio = f"  {wall / best['agnix'][0]:.2f}× wall, {cpu / best['agnix'][1]:.2f}× CPU" if agnix else ""
        print(f"  {name:21}{wall:6.2f} s wall {cpu:6.2f} s CPU {megabytes:5.0f} MB{ratio}")


def main():
    beside = shutil.which("agnix", path=Path(sys.executable).parent)
    agnix = os.environ.get("AGNIX") or beside or shutil.which("agnix")
    if not agnix:
        print("agnix is missing, so there are no ratios. Install it with: pip install agnix")
    folders = sys.argv[1:] or list(filter(None, [os.environ.get("STACK")]))
    with tempfile.TemporaryDirectory() as scratch:
        for number, folder in enumerate(folders):
            copy = Path(scratch, str(number), Path(folder).resolve().name)
            shutil.copytree(folder, copy, symlinks=True, copy_function=shutil.copyfile)
            compare(folder, copy, scratch, agnix)
        for pages in () if folders else (1, 9):
            stack = generate(Path(scratch, f"pages-{pages}"), FILES, pages)
            size = sum(file.stat().st_size for file in stack.rglob("*.md")) / 1e6
            title = f"Generated: {FILES:,} files in {FILES // (1 + pages):,} skills, {size:.1f} MB"
            compare(title, stack, scratch, agnix)


if __name__ == "__main__":
    main()
