#!/usr/bin/env python3
"""Compares gridproof's verdicts with independent oracles, on generated kernels and on mutants of proved ones.

With no counts given it is the long run: 10,000 OpenCL kernels, 2,000 CUDA kernels and 1,000 mutants of the test cases.
Exits 0 if there is no false proof, no false alarm and no crash, and the needed share of each kind is decided.
"""
from __future__ import annotations

import argparse
import operator
import os
import random
import re
import shutil
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Callable, Iterable

from generated import check_seeds
from judgement import FAULTS, Judgement
from mutants import benchmark_subjects, case_subjects, check_subject
from verifier import Verifier

ROOT = Path(__file__).resolve().parents[2]
LONG_RUN = {"opencl": 10_000, "cuda": 2_000, "mutants": 1_000}
BATCH = 25

Task = Callable[[], list[Judgement]]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--opencl", type=int, metavar="N", help="generated OpenCL kernels")
    add("--cuda", type=int, metavar="N", help="generated CUDA kernels")
    add("--mutants", type=int, metavar="N", help="mutants of proved OpenCL kernels")
    add("--cases", type=Path, default=ROOT / "tests/cases", metavar="FOLDER", help="the case files to mutate")
    add("--benchmarks", type=Path, nargs=2, metavar=("FOLDER", "MANIFEST"),
        help="mutate kernels written for GPUVerify instead; the manifest is a TSV file with `path` and `flags`")
    add("--each", type=int, default=24, metavar="N", help="the most mutants of one kernel (default: 24)")
    add("--seed", type=int, default=0, help="the first kernel's seed, and that of the mutants (default: 0)")
    add("--need", type=float, default=95, metavar="PERCENT", help="the share that must be decided (default: 95)")
    add("--tool", type=Path, default=ROOT / "build/gridproof")
    add("--timeout", type=float, default=10, metavar="SECONDS", help="for each kernel (default: 10)")
    add("--out", type=Path, default=ROOT / "build/fuzz", metavar="FOLDER", help="for the case files of what fails")
    add("--no-shrink", action="store_true", help="keep failing kernels as they are")
    add("-j", "--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if all(getattr(options, kind) is None for kind in LONG_RUN):
        vars(options).update(LONG_RUN)
    if not options.tool.is_file():
        parser.error(f"{options.tool} is not built")
    if not shutil.which("oclgrind"):
        parser.error("oclgrind is not installed")
    return options


def tasks_of(kind: str, options: argparse.Namespace) -> list[Task]:
    verifier, shrinks = Verifier(options.tool.resolve(), options.timeout), not options.no_shrink
    if kind == "mutants":
        subjects = list(benchmark_subjects(*options.benchmarks) if options.benchmarks else case_subjects(options.cases))
        random.Random(options.seed).shuffle(subjects)
        return [partial(check_subject, subject, options.seed, options.each, verifier, shrinks) for subject in subjects]
    seeds = range(options.seed, options.seed + getattr(options, kind))
    return [partial(check_seeds, seeds[at:at + BATCH], kind == "cuda", verifier, shrinks)
            for at in range(0, len(seeds), BATCH)]


def tally(kind: str, batches: Iterable[list[Judgement]], options: argparse.Namespace) -> bool:
    outcomes: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    kernels = 0
    for batch in batches:
        kernels += any(each.outcome != "skipped" for each in batch)
        for each in batch:
            if each.outcome in ("undecided", "skipped"):
                reasons[f"{each.outcome}: " + re.sub(r"\d+|`[^`]*`", "_", each.detail)] += 1
            if each.outcome != "skipped":
                outcomes[each.outcome] += 1
            if each.outcome in (*FAULTS, "undecided"):
                path = options.out / each.outcome.lower().replace(" ", "_") / each.name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(each.case_file, errors="surrogateescape")
            if each.outcome in FAULTS:
                print(f"{each.outcome} {path}: {each.detail}", flush=True)
        if sys.stderr.isatty():
            print(f"{kind}: {outcomes.total()}", end="\r", file=sys.stderr)
        if outcomes.total() >= getattr(options, kind):
            break
    decided = 100 * (1 - outcomes["undecided"] / outcomes.total()) if outcomes else 0
    print(f"{kind}: {outcomes.total()}{f' of {kernels} kernels' if kind == 'mutants' else ''}, {decided:.1f}% decided; "
          + ", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items())))
    for reason, count in reasons.most_common(8):
        print(f"{count:7} {reason}", flush=True)
    return bool(outcomes) and decided >= options.need and not any(outcomes[fault] for fault in FAULTS)


def main() -> int:
    options = parse_options()
    passed = True
    for kind in LONG_RUN:
        if getattr(options, kind):
            pool = ProcessPoolExecutor(options.jobs)
            passed &= tally(kind, pool.map(operator.call, tasks_of(kind, options)), options)
            pool.shutdown(cancel_futures=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
