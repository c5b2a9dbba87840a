"""The time of `trimtab hook`, beside a bare Python start and beside `trimtab check` on the same edit.

python -m tests.benchmarks.bench_hook
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.benchmarks.bench_check import committed_stack, reword
from tests.benchmarks.bench_scan import TRIMTAB
from tests.engine.hooks.agents import Claude

SKILLS = 200
ROUNDS = 7


def cpu_seconds(command, scratch, event=None):
    environment = os.environ | {
        "XDG_CACHE_HOME": f"{scratch}/cache",
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": f"{scratch}/bytecode",
    }
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment
    )
    with process.stdin:
        process.stdin.write(json.dumps(event).encode() if event else b"")
    errors = process.stderr.read()
    used = os.wait4(process.pid, 0)[2]
    process.returncode = 0
    if b"Traceback" in errors:
        sys.exit(errors.decode())
    return used.ru_utime + used.ru_stime


def measure(root, scratch):
    skill = committed_stack(root, 2 * SKILLS)[0]
    (root / "app.py").write_text("")
    agent, times = Claude(root), defaultdict(list)

    def answer(title, event):
        times[title].append(cpu_seconds([*TRIMTAB, "hook", "--host", "claude", "--debug"], scratch, event))

    for number in range(ROUNDS):
        times["python"].append(cpu_seconds([sys.executable, "-c", "pass"], scratch))
        answer("the start of a reply", agent.event("UserPromptSubmit"))
        answer("after a command that changes nothing", agent.tool_event("PostToolUse", "Bash", {}))
        answer("after an edit of no asset", agent.tool_event("PostToolUse", *agent.write_call("app.py", "")))
        call = agent.edit_call(skill, " the ", f" word{number} ")
        answer("before an edit of an asset", agent.tool_event("PreToolUse", *call))
        reword(skill, f"word{number}")
        answer("after an edit of an asset", agent.tool_event("PostToolUse", *call))
        times["check"].append(cpu_seconds([*TRIMTAB, "check", str(root), "--json"], scratch))
    return {title: min(found) for title, found in times.items()}


def main():
    with tempfile.TemporaryDirectory() as scratch:
        best = measure(Path(scratch, "stack"), scratch)
    python, check = best.pop("python"), best.pop("check")
    print(f"{SKILLS} skills in {2 * SKILLS} files; least CPU time of {ROUNDS}")
    print(f"  a bare Python start {python * 1000:.0f} ms, a check from its cache {check * 1000:.0f} ms")
    for title, seconds in best.items():
        ratios = f"{seconds / python:5.1f}× Python {seconds / check:5.2f}× check"
        print(f"  {title:38}{seconds * 1000:5.0f} ms {ratios}")


if __name__ == "__main__":
    main()
