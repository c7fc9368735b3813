"""What a verdict is worth, given what an oracle saw."""
from __future__ import annotations

import re
import shlex
from typing import Callable, Iterable, NamedTuple

from verifier import Answer, Witness

FAULTS = ("FALSE PROOF", "FALSE ALARM", "CRASH")
CRASHED = re.compile(r"worker|gridproof failed|^exit -")


class Judgement(NamedTuple):
    outcome: str  # proved, defect, unchecked defect, undecided, skipped, or one of FAULTS
    detail: str = ""
    expected: str = "proved"  # For a case file.
    name: str = ""
    case_file: str = ""


def judge(answer: Answer, symptoms: Iterable[set[str]], shows: Callable[[Witness], bool | None]) -> Judgement:
    """`symptoms` has what the oracle sees on each of some legal launches. `shows` is None if it cannot tell."""
    if answer.verdict == "error" or CRASHED.search(answer.reason):
        return Judgement("CRASH", answer.reason)
    proved = {name for name, status in answer.properties.items() if status == "proved"}
    missed: set[str] = set()
    for seen in symptoms if proved or answer.verdict == "undecided" else ():
        missed = missed or seen
        # One defect can bring on others, so a single property is refuted only where nothing else went wrong.
        if seen and seen <= proved:
            return Judgement("FALSE PROOF", f"the oracle sees {' and '.join(sorted(seen))}", " ".join(sorted(seen)))
    if answer.verdict == "undecided" and missed:
        return Judgement("undecided", f"though wrong: {answer.reason}", " ".join(sorted(missed)))
    if answer.verdict != "defect":
        return Judgement(answer.verdict, answer.reason)
    shown = [shows(witness) for witness in answer.witnesses]
    for witness, is_shown in zip(answer.witnesses, shown):
        if is_shown is False and not witness.needs_luck:
            return Judgement("FALSE ALARM", f"the oracle runs the {witness.kind} witness cleanly")
    return Judgement("defect" if any(shown) else "unchecked defect")


def case_file(judgement: Judgement, flags: list[str], source: str) -> str:
    return (f"// args: {shlex.join(flags)}\n// expect: {judgement.expected}\n"
            f"// why: {judgement.outcome.lower()}: {judgement.detail}\n{source}")
