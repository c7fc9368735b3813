"""Breaks proved OpenCL kernels in small ways, and judges the verdicts on the mutants by Oclgrind."""
from __future__ import annotations

import csv
import math
import random
import re
import shlex
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator

from judgement import FAULTS, Judgement, case_file, judge
from launches import MOST_ITEMS, draw_launches, parse_flags
from oclgrind import Launch, Oclgrind
from verifier import Answer, Verifier, Witness

# GPUVerify's annotations, for Oclgrind.
ANNOTATIONS = "".join(f"#define {text}\n" for text in (
    '__requires(c) ((c) ? 0 : printf("@unmet\\n"))', "__assume(c) __requires(c)", "__implies(a, b) (!(a) || (b))",
    "__ite(c, a, b) ((c) ? (a) : (b))", "__is_pow2(x) (((x) & ((x) - 1)) == 0)",
    *(f"{name}(...) 1" for name in ("__invariant", "__global_invariant", "__candidate_invariant",
                                    "__function_wide_invariant", "__assert", "__ensures"))))
SOURCE_EDITS = (  # A pattern, what may take its place, and its weight.
    (r"\b(?:work_group_)?barrier\s*\([^();]*\)", ("(void)0",), 8),
    (r"CLK_LOCAL_MEM_FENCE", ("CLK_GLOBAL_MEM_FENCE",), 3),
    (r"CLK_GLOBAL_MEM_FENCE", ("CLK_LOCAL_MEM_FENCE",), 3),
    (r"(?<=\w)\[([^\[\]\n]*[a-z][^\[\]\n]*)\]", (r"[(\1) + 1]", r"[(\1) - 1]", r"[(\1) / 2]"), 2),
    (r"(\b(?:__)?local [\w ]+\[)([^\]]+)\]", (r"\1(\2) - 1]",), 2),
    (r" < ", (" <= ",), 1),
    (r" >= ", (" > ",), 1),
)
# Launches are drawn from the flags alone, Oclgrind knows no locks or handshakes, and a case may name another limit.
BEYOND_ORACLE = r"gridproof:|(?s:(?:mem|work_item)_fence.*atomic|atomic.*(?:mem|work_item)_fence)|_acquire|// oracle:"
MOST_SHRINKING_TRIES = 80


@dataclass(frozen=True)
class Subject:
    name: str
    command: str  # check or gpuverify
    folder: Path
    source: str
    flags: tuple[str, ...]


def read_source(path: Path) -> str:
    return path.read_text(errors="surrogateescape")


def case_subjects(folder: Path) -> Iterator[Subject]:
    for path in sorted(folder.rglob("*.cl")):
        source = read_source(path)
        flags = re.search(r"^// args:(.*)$", source, re.M)
        if flags and re.search(r"^// expect: *proved", source, re.M) and not re.search(BEYOND_ORACLE, source):
            source = re.sub(r"(?m)^// (args|expect|why):.*\n", "", source)
            yield Subject(path.stem, "check", path.parent.resolve(), source, tuple(shlex.split(flags[1])))


def benchmark_subjects(folder: Path, manifest: Path) -> Iterator[Subject]:
    with manifest.open() as rows:
        for row in csv.DictReader(rows, delimiter="\t"):
            path = folder / row["path"]
            if path.suffix == ".cl":
                yield Subject(re.sub(r"\W", "_", row["path"][:-3]), "gpuverify", path.parent.resolve(),
                              read_source(path), tuple(shlex.split(row["flags"])))


def mutants_of(dice: random.Random, subject: Subject) -> list[Subject]:
    """All of them, in a random order that favours the heavier edits."""
    source, weighted = subject.source, []
    ignored = [match.span() for match in re.finditer(r"//.*|(?s:/\*.*?\*/)|__\w*(?:invariant|requires)\(.*", source)]
    for pattern, replacements, weight in SOURCE_EDITS:
        for match in re.finditer(pattern, source):
            if not any(start <= match.start() < end for start, end in ignored):
                before, after = source[:match.start()], source[match.end():]
                weighted += [(weight, replace(subject, source=before + match.expand(new) + after))
                             for new in replacements]
    for at, flag in enumerate(subject.flags[:-1], 1):
        if flag in ("--buffer", "--buffer-bytes"):
            shrunk = "{}=({})-1".format(*subject.flags[at].split("=", 1))
            weighted.append((3, replace(subject, flags=(*subject.flags[:at], shrunk, *subject.flags[at + 1:]))))
    return [mutant for _, mutant in sorted(weighted, key=lambda entry: dice.expovariate(entry[0]))]


class Trial:
    def __init__(self, subject: Subject, verifier: Verifier, oclgrind: Oclgrind):
        self.subject, self.oclgrind = subject, oclgrind
        self.facts = parse_flags(list(subject.flags))
        self.source = (ANNOTATIONS if subject.command == "gpuverify" else "") + subject.source
        self.options = " ".join([f"-I{subject.folder}", *(f"-{name}{value}" for name in ("D", "cl-std=")
                                                          for value in self.facts.get(name, []))])
        self.answers = verifier.run(subject.command, ".cl", subject.source, [*subject.flags, f"-I{subject.folder}"])

    def symptoms(self, kernel: str) -> Iterator[set[str]]:
        parameters = self.oclgrind.kernels(self.source, self.options).get(kernel)
        if parameters is None:
            return
        dice = random.Random(self.subject.name)
        for launch, macros, is_exact in draw_launches(dice, self.facts, self.subject.source, kernel, parameters):
            seen = self.oclgrind.run(macros + self.source, self.options, launch, "" if is_exact else "bounds")
            if seen is not None:
                yield seen
            elif self.oclgrind.was_too_slow:
                break

    def shows(self, witness: Witness) -> bool | None:
        launch: Launch | None = witness.launch
        if launch is None or math.prod(launch.global_size) > 4 * MOST_ITEMS:
            return None
        seen = self.oclgrind.run(self.source, self.options, launch)
        # Unless it reports equal writes too, Oclgrind misses unequal ones where a work-item writes the cell twice.
        is_inconclusive = seen is None or (not seen and "--uniform-writes" not in self.oclgrind.command)
        return None if is_inconclusive else bool(seen)

    def judge(self) -> Judgement:
        (kernel, answer), *_ = self.answers.items()
        if answer.verdict == "error" and not answer.reason.startswith("exit -"):
            return Judgement("skipped", "the mutant is not valid input")
        return judge(answer, self.symptoms(kernel), self.shows)


def shrink(subject: Subject, failure: Judgement, verifier: Verifier, oclgrind: Oclgrind) -> Subject:
    """Drops each statement that the failure does not need, from the last to the first."""
    lines = subject.source.splitlines(keepends=True)
    for at in [at for at, line in enumerate(lines) if line.rstrip().endswith(";")][::-1][:MOST_SHRINKING_TRIES]:
        shorter = replace(subject, source="".join(lines[:at] + lines[at + 1:]))
        if Trial(shorter, verifier, oclgrind).judge().outcome == failure.outcome:
            subject = shorter
            del lines[at]
    return subject


def check_subject(subject: Subject, seed: int, count: int, verifier: Verifier, shrinks: bool) -> list[Judgement]:
    """A kernel is mutated only if it is proved and Oclgrind can run it."""
    allows_same_value = subject.command == "gpuverify" or "same-value-writes" in subject.flags
    with closing(Oclgrind(not allows_same_value)) as oclgrind:
        original = Trial(subject, verifier, oclgrind)
        kernel, answer = next(iter(original.answers.items()), ("", Answer("error")))
        if answer.verdict != "proved" or len(original.answers) > 1:
            return [Judgement("skipped", "the original is not one proved kernel")]
        symptoms = list(original.symptoms(kernel))
        if not symptoms:
            return [Judgement("skipped", "no launch of the original was found that Oclgrind runs")]
        subjects = [subject] if any(symptoms) else mutants_of(random.Random(f"{seed} {subject.name}"), subject)[:count]
        judgements = []
        for number, mutant in enumerate(subjects):
            judgement = Trial(mutant, verifier, oclgrind).judge()
            if judgement.outcome in FAULTS and shrinks:
                mutant = shrink(mutant, judgement, verifier, oclgrind)
            judgements.append(judgement._replace(name=f"{subject.name}.{number}.cl",
                                                 case_file=case_file(judgement, list(mutant.flags), mutant.source)))
        return judgements
