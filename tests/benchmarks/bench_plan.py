"""Planning the rename of a stack's most used asset, against a scan of the same stack.

    python -m tests.benchmarks.bench_plan [STACK [ASSET]]
    python -m tests.benchmarks.bench_plan --apply [SKILLS]

Without a stack it generates one of 1,000 skills, 365 of which use one. With --apply it times
`apply --write --all` on such a stack of 200 skills, and on one with ten times the skills and dependents.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.engine.change.stacks import OLD, asset, skill_at, using, write
from trimtab.api.scan import scan

RUNS = 5
FILLER = "Weigh the evidence, write down what is still unknown, and say what would change your mind.\n" * 40


def generated(folder, size=1000):
    callers = size * 365 // 1000
    skills = {f"skill-{n}": using(OLD if n < callers else f"skill-{n // 2}") for n in range(size - 1)}
    skills[OLD] = ""
    return write(folder, {skill_at(name): asset(name, body + FILLER) for name, body in skills.items()})


def cpu_seconds(arguments, cache):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
    command = [sys.executable, "-m", "trimtab_tui", *map(str, arguments)]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def apply_all(size):
    with tempfile.TemporaryDirectory() as name:
        root, cache = generated(Path(name) / "stack", size), Path(name) / "cache"
        cpu_seconds(["plan", "--rename", f"{OLD}=a-new-name", "--save", "p", "--stack", root], cache)
        cpu_seconds(["approve", "p", "--by", "Ada", "--stack", root], cache)
        return cpu_seconds(["apply", "p", "--write", "--all", "--json", "--stack", root], cache)


def growth(size):
    small, large = apply_all(size), apply_all(10 * size)
    print(f"apply --all, CPU seconds: {size:,} skills {small:.2f}  {10 * size:,} skills {large:.2f}")
    print(f"ratio {large / small:.1f} (at most 20?)")


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        root = Path(sys.argv[1]) if sys.argv[1:] else generated(scratch / "stack")
        most = max(scan(root).assets, key=lambda asset: len(asset.dependents))
        chosen = sys.argv[2] if sys.argv[2:] else most.id
        commands = {
            "scan": ["scan", root],
            "plan": ["plan", "--rename", f"{chosen}=a-new-name", "--stack", root],
        }
        print(f"{chosen}; at most {len(most.dependents)} dependents. CPU seconds, best of {RUNS}.")
        for state in ("cold", "cached"):
            best = {
                # Each cached run finds what the cold run of the same number has left.
                what: min(cpu_seconds(arguments, scratch / f"{what}-{run}") for run in range(RUNS))
                for what, arguments in commands.items()
            }
            ratio = best["plan"] / best["scan"]
            print(f"{state:7} scan {best['scan']:.2f}  plan {best['plan']:.2f}  ratio {ratio:.2f} (under 2?)")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--apply"]:
        growth(int(sys.argv[2]) if sys.argv[2:] else 200)
    else:
        main()
