"""How fast a large table is read, and a hostile one refused: `python -m tests.benchmarks.bench_tables`."""

import csv
import json
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from tests.engine.tables.builders import joined, workbook

GAPS, CRITERIA = 100_000, 8
READ = """
import sys, time
from trimtab.errors import InputError
from trimtab.rules import load_rules
from trimtab.api.inputs.tables import read_table
rules, began = load_rules(), time.process_time()
try:
    said = f"{len(read_table(sys.argv[1], rules=rules).board.gaps):,} gaps"
except InputError as error:
    said = error.cause
peak = open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
print(time.process_time() - began, int(peak) // 1024, said)
"""


def large_tables(folder):
    rng = random.Random(1)
    names = [f"criterion {letter}" for letter in "abcdefgh"[:CRITERIA]]
    head = [["id", "title", *names], ["weight", "", *[1 / CRITERIA] * CRITERIA]]
    gaps = [[f"gap_{at}", f"Title {at}", *rng.choices(range(1, 6), k=CRITERIA)] for at in range(GAPS)]
    rows = [list(map(str, row)) for row in head + gaps]
    fine = [[*row[:2], *(f"{rng.uniform(1, 5):.6f}" for _ in names)] for row in gaps]
    records = [dict(zip(head[0], row, strict=True)) for row in gaps]
    contents = {
        "board.csv": joined(rows).encode(),
        "decimals.csv": joined(rows[:2] + fine).encode(),
        "commas.csv": joined(rows[:2] + fine, ";").replace(".", ",").encode(),
        "board.md": joined(
            [["", *row, ""] for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]], "|"
        ).encode(),
        "board.json": json.dumps(records).encode(),
        "board.xlsx": workbook({"Board": head + gaps}),
        "deep.json": b"[" * 10_000_000,
        "wide.csv": b"1," * 30_000_000,
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    with (folder / "line.csv").open("wb") as file:
        file.truncate(10**9)
    with (
        zipfile.ZipFile(folder / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as member,
    ):
        for _ in range(1000):
            member.write(b" " * 10**6)
    return [*contents, "line.csv", "bomb.xlsx"]


def peer_seconds(path):
    """The least that a reader can do: the standard library's rows, with a dict of floats for each."""
    began = time.process_time()
    with path.open() as file:
        rows = list(csv.DictReader(file))[1:]
    scores = [{name: float(cell) for name, cell in row.items() if name[0] == "c"} for row in rows]
    assert len(scores) == GAPS
    return time.process_time() - began


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = large_tables(folder)
        peer = peer_seconds(folder / "board.csv")
        print(f"{GAPS:,} gaps on {CRITERIA} criteria; csv.DictReader and float() take {peer:.2f} s of CPU")
        for file in files:
            done = subprocess.run(
                [sys.executable, "-c", READ, folder / file], capture_output=True, text=True, check=True
            )
            seconds, megabytes, said = done.stdout.strip().split(" ", 2)
            print(
                f"{file:13} {float(seconds):5.2f} s  {float(seconds) / peer:5.1f}×  {megabytes:>4} MB  {said}"
            )


if __name__ == "__main__":
    main()
