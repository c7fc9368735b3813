"""Verifies a batch of generated kernels, judges each verdict, and shrinks what fails."""
from __future__ import annotations

import random
from contextlib import closing
from itertools import islice
from typing import Iterator

from edits import smaller
from generator import generate, samples
from judgement import FAULTS, Judgement, case_file, judge
from oclgrind import Argument, Launch, Oclgrind
from simulator import Run, Simulator, Unusable
from source import SCALARS, facts_of, kernel_source
from tree import Program, Sample
from verifier import Answer, Verifier, Witness

SAMPLES_FOR_PROOF = 8
CUTS_AT_ONCE, MOST_SHRINKING_TRIES = 6, 300


def launch_of(program: Program, sample: Sample) -> Launch:
    groups, width, height = (sample.extent(size) for size in (program.groups, *program.local))
    arguments = [Argument("buffer", sample.buffers[name]) for name, array in program.used_arrays().items()
                 if array.space == "global"]
    arguments += [Argument("value", (sample.arguments[name] % 2 ** 32).to_bytes(4, "little")) for name in SCALARS]
    return Launch(program.name, (groups * width, height), (width, height), (program.offset, 0), arguments)


class Batch:
    """Programs of one language, which gridproof and Oclgrind each compile once."""

    def __init__(self, programs: list[Program], verifier: Verifier, oclgrind: Oclgrind):
        self.oclgrind = oclgrind
        self.source = "\n".join(
            "".join(f"// gridproof: {name}({value})\n" for name, value in facts_of(program)) + kernel_source(program)
            for program in programs)
        self.answers = verifier.run("check", ".cu" if programs[0].is_cuda else ".cl", self.source, [])

    def symptoms(self, simulator: Simulator, sample: Sample) -> Iterator[set[str]]:
        """One for each oracle that has an answer."""
        program = simulator.program
        try:
            defect = Run(simulator, sample, fuel=20_000, backwards=sample.arguments["w"] % 2 == 1).defect
        except Unusable:
            return
        seen = None if program.is_cuda else self.oclgrind.run(self.source, "", launch_of(program, sample))
        if seen is not None:
            yield seen
        yield {defect} if defect else set()

    def judge(self, program: Program) -> Judgement:
        simulator = Simulator(program)

        def shows(witness: Witness) -> bool | None:
            arguments = {name: witness.scalars[name] for name in SCALARS}
            if any(not low <= arguments[name] <= high for name, (low, high) in program.declared_ranges().items()):
                return False
            if witness.launch is None:
                return None
            answered = None
            for seen in self.symptoms(simulator, Sample(arguments, witness.buffers)):
                if seen:
                    return True
                answered = False
            return answered

        answer = self.answers.get(program.name) or self.answers.get("") or Answer("error", reason="it has no result")
        legal = samples(random.Random(program.name), program, SAMPLES_FOR_PROOF)
        return judge(answer, (seen for sample in legal for seen in self.symptoms(simulator, sample)), shows)


def shrink(program: Program, failure: Judgement, verifier: Verifier, oclgrind: Oclgrind) -> tuple[Program, Judgement]:
    """Tries the cuts in order, in batches, and goes on from the same place after each that keeps the failure."""
    position, tries, has_shrunk = 0, 0, False
    while tries < MOST_SHRINKING_TRIES:
        some = islice(smaller(program), position, position + CUTS_AT_ONCE)
        cuts = [cut.renamed(f"k{index:02}") for index, cut in enumerate(some)]
        if not cuts and not has_shrunk:
            break
        if not cuts:
            position, has_shrunk = 0, False
            continue
        batch = Batch(cuts, verifier, oclgrind)
        tries += len(cuts)
        for cut in cuts:
            judgement = batch.judge(cut)
            if (judgement.outcome, judgement.detail) == (failure.outcome, failure.detail):
                program, failure, has_shrunk = cut.renamed(program.name), judgement, True
                break
            position += 1
    return program, failure


def check_seeds(seeds: range, is_cuda: bool, verifier: Verifier, shrinks: bool) -> list[Judgement]:
    programs = [generate(seed, is_cuda) for seed in seeds]
    judgements = []
    with closing(Oclgrind()) as oclgrind:
        batch = Batch(programs, verifier, oclgrind)
        for program, judgement in [(program, batch.judge(program)) for program in programs]:
            if judgement.outcome in FAULTS and shrinks:
                program, judgement = shrink(program, judgement, verifier, oclgrind)
            flags = [word for name, value in facts_of(program) for word in (f"--{name}", value)]
            judgements.append(judgement._replace(name=program.name + (".cu" if is_cuda else ".cl"),
                                                 case_file=case_file(judgement, flags, kernel_source(program))))
    return judgements
