"""Seeded random programs, about half of them correct.

A kernel grows by snippets that the simulator finds harmless, and its arrays are then cut to what it needs. Four in
ten then get one slip, or become a twin. So both halves lie right at the edge between correct and wrong.
"""
from __future__ import annotations

import random
from dataclasses import replace

from edits import with_less_room, with_slip
from simulator import Run, Simulator, Unusable
from tree import TYPES, Array, Program, Sample, block
from twins import Twins

WIDE_VALUES = (0, 1, 2, 7, 255, 256, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 2, 2 ** 32 - 1)
ROOMY = 1024
OPENCL_WIDTHS: tuple[int | str, ...] = (2, 3, 4, 4, 4, 6, 8, 8, 8, 12, "m")
CUDA_WIDTHS: tuple[int | str, ...] = (8, 16, 32, 32, 40, 64)


def contents(dice: random.Random, program: Program, name: str, length: int, style: int) -> bytes:
    width = TYPES[program.arrays[name].element].bits // 8
    if name == "key":
        values = list(range(length)) if style % 2 else dice.sample(range(length + 8), length)
    elif name == "count" and program.counts_from_zero:
        return bytes(length * width)
    elif name == "in" and program.input_limit:
        ends = [0, program.input_limit - 1]
        values = [ends[style]] * length if style < 2 else dice.choices(range(program.input_limit), k=length)
    elif style < 3:
        return (bytes(length * width), b"\xff" * (length * width), dice.randbytes(length * width))[style]
    else:
        values = dice.choices((range(8), (0, 1), WIDE_VALUES)[style % 3], k=length)
    return b"".join((value % 256 ** width).to_bytes(width, "little") for value in values)


def samples(dice: random.Random, program: Program, count: int) -> list[Sample]:
    """The first four are at the corners of the arguments' ranges."""
    found = []
    arrays = {name: array for name, array in program.used_arrays().items() if array.space == "global"}
    for index in range(count):
        arguments = {"w": dice.choice(WIDE_VALUES)}
        for name, corners in (("n", (1, 0, 1, 0)), ("m", (1, 0, 0, 1))):
            ends = program.ranges[name]
            arguments[name] = ends[corners[index]] if index < 4 else dice.randint(*ends)
        style = (3, 2, 1, 0, 0, 1, 4, 5)[index % 8]
        found.append(Sample(arguments, {name: contents(dice, program, name, array.length(arguments), style)
                                        for name, array in arrays.items()}))
    return found


def empty_program(dice: random.Random, name: str, is_cuda: bool) -> Program:
    def element() -> str:
        return dice.choice(("int", "int", "uint", "uint", "short", "uchar", "long"))

    width = dice.choice(CUDA_WIDTHS if is_cuda else OPENCL_WIDTHS)
    low = dice.randint(0, 3)
    groups: int | str = dice.choice((1, 2) if is_cuda else (1, 2, 2, 3))
    spaces = {"a": "global", "b": "global", "in": "global", "table": "global", "out": "global", "queue": "global",
              "s": "local", "t": "local", "p": "private"}
    arrays = {array: Array(space, element(), (ROOMY, 0, 0)) for array, space in spaces.items()}
    arrays |= {"key": Array("global", "uint", (256, 0, 0)), "count": Array("global", "uint", (2, 0, 0)),
               "tally": Array("local", "uint", (2, 0, 0))}
    id_type = dice.choice(("int", "int", "uint", "ulong"))
    return Program(name, is_cuda, groups="m" if dice.random() < 0.2 and width != 64 else groups,
                   local=(width, 2 if width in (2, 4, 8, 16) and dice.random() < 0.2 else 1),
                   offset=0 if is_cuda or dice.random() < 0.9 else dice.randint(1, 5),
                   ranges={"n": (low, low + dice.randint(0, 5)), "m": (dice.randint(1, 2), dice.randint(2, 4))},
                   largest_n=dice.choice((0, 0, 0, 0, 0, 300, 2 ** 20)),
                   input_limit=dice.choice((0, 0, 2, 5)), counts_from_zero=dice.random() < 0.5, arrays=arrays,
                   variables={"n": "int", "m": "int", "w": "uint"} |
                   {variable: id_type for variable in ("lid", "gid", "group", "size", "total")})


def runs_or_defect(dice: random.Random, program: Program, count: int) -> list[Run] | str:
    """Raises Unusable."""
    simulator = Simulator(program)
    runs: list[Run] = []
    for sample in samples(dice, program, count):
        runs.append(Run(simulator, sample, fuel=1500, backwards=len(runs) % 2 == 1))
        if runs[-1].defect:
            return runs[-1].defect
    return runs


def fitted(program: Program, runs: list[Run]) -> Program:
    """With each array as small as a straight line over `n` and `m` allows."""
    arrays = dict(program.arrays)
    for name, array in program.used_arrays().items():
        width = TYPES[array.element].bits // 8
        needs = [max(1, -(-run.reach[name] // width)) for run in runs]
        slopes = [0, 0]
        for axis, (argument, lower) in enumerate((("n", 3), ("m", 2))):
            low, high = program.ranges[argument]
            if array.space == "global" and high > low and (needs[0] - needs[lower]) % (high - low) == 0:
                slopes[axis] = max(0, needs[0] - needs[lower]) // (high - low)
        sloped = replace(array, size=(0, slopes[0], slopes[1]))
        fixed = max(need - sloped.length(run.sample.arguments) for need, run in zip(needs, runs))
        arrays[name] = replace(array, size=(fixed, slopes[0], slopes[1]))
    return replace(program, arrays=arrays)


def correct_program(dice: random.Random, name: str, is_cuda: bool) -> tuple[Program, Program, list[Program]]:
    """With large arrays, and with arrays cut to size; then the twins of the first."""
    while True:
        program = empty_program(dice, name, is_cuda)
        snippets = Twins(dice, program)
        statements = [block(*snippets.preamble())]
        wanted = dice.randint(2, 4)
        for _ in range(12):
            pools = list(snippets.uniform), list(snippets.varying)
            added = [snippets.barrier()] if len(statements) > 1 and dice.random() < 0.4 else []
            added.append(snippets.twin() if dice.random() < 0.3 else snippets.statement())
            try:
                if isinstance(runs_or_defect(dice, replace(program, body=block(*statements, *added)), 2), list):
                    statements.append(block(*added))
                    pools = snippets.uniform, snippets.varying
            except Unusable:
                pass
            snippets.uniform, snippets.varying = pools
            if len(statements) > wanted:
                break
        program = replace(program, body=block(*statements))
        twins = [replace(program, body=program.body.replaced(path, wrong))
                 for path, each in program.body.walk() for right, wrong in snippets.twins if each is right]
        try:
            if program.used_arrays() and isinstance(runs := runs_or_defect(dice, program, 6), list):
                return program, fitted(program, runs), twins
        except Unusable:
            pass


def generate(seed: int, is_cuda: bool) -> Program:
    dice = random.Random(seed * 2 + is_cuda)
    roomy, program, twins = correct_program(dice, f"k{seed:07}", is_cuda)
    for _ in range(6 if seed % 10 in (1, 3, 5, 7) else 0):
        try:
            slipped = dice.choice(twins) if twins and dice.random() < 0.6 else with_slip(dice, roomy)
            # A race or a divergence keeps its large arrays, so that no overrun gives it away.
            if isinstance(defect := runs_or_defect(dice, slipped, 4), str) and defect != "bounds":
                return slipped
            slipped = replace(slipped, arrays=program.arrays) if dice.random() < 0.7 else with_less_room(dice, program)
            # A slip that the samples do not show may need other data, which a prover must not miss either.
            if dice.random() < (0.5 if isinstance(runs_or_defect(dice, slipped, 4), str) else 0.1):
                return slipped
        except Unusable:
            continue
    return program
