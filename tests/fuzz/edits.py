"""Small changes to a program: slips that may break it, and cuts that shrink a failure."""
from __future__ import annotations

import random
from dataclasses import replace
from typing import Iterator

from tree import EXPRESSIONS, TYPES, Node, Program, binary, block, constant

NEAR_OPERATORS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "<", "+": "-", "-": "+", "*": "+",
                  "/": "%", "%": "/", "&": "|", "^": "|", "&&": "||", ">>": "<<"}


def slips_of(dice: random.Random, each: Node) -> list[Node]:
    if each.kind == "barrier":
        return [block(), block(), replace(each, value=dice.choice((1, 2)) if each.value == 3 else 3 - each.value)]
    if each.kind == "warp":
        half = replace(each, children=(each.children[0], constant(0xFFFF, "uint"), each.children[2]))
        return [block(), replace(each, value=each.value + 1), half]
    if each.kind == "constant":
        return [constant(each.value + dice.choice((-1, 1)), each.name)]
    if each.kind == "binary" and each.name in NEAR_OPERATORS:
        return [replace(each, name=NEAR_OPERATORS[each.name])]
    if each.kind == "cast":
        return [replace(each, name=dice.choice(list(TYPES)))]
    if each.kind == "variable" and each.name in ("n", "m", "group", "gid"):
        return [Node("variable", "lid")]
    if each.kind in ("load", "store"):
        index = binary(each.children[0], *dice.choice((("+", 1), ("-", 1), ("/", 2))))
        return [replace(each, children=(index, *each.children[1:]))]
    if each.kind == "loop":
        return [replace(each, name="do" if each.name == "for" else "for")]
    return [each.children[1]] if each.kind == "if" else []


def with_less_room(dice: random.Random, program: Program) -> Program:
    lowest = {argument: low for argument, (low, _) in program.ranges.items()}
    arrays = [(name, array) for name, array in program.used_arrays().items() if array.length(lowest) > 1]
    if not arrays:
        return program
    name, array = dice.choice(arrays)
    shorter = replace(array, size=(array.size[0] - 1, array.size[1], array.size[2]))
    return replace(program, arrays=program.arrays | {name: shorter})


def with_slip(dice: random.Random, program: Program) -> Program:
    # The first statement only names the IDs.
    slips = [(path, slip) for path, each in program.body.walk() if path[:1] != (0,) for slip in slips_of(dice, each)]
    if not slips:
        return program
    weights = [5 if slip.kind in ("block", "barrier", "warp") else 1 for _, slip in slips]
    return replace(program, body=program.body.replaced(*dice.choices(slips, weights)[0]))


def cuts_of(each: Node) -> list[Node]:
    if each.kind in EXPRESSIONS:
        return [*each.children, constant(0), constant(1)] if each.children else []
    if each.kind == "block":
        return [block(*each.children[:at], *each.children[at + 1:]) for at in range(len(each.children))]
    if each.kind == "if":
        return list(each.children[1:])
    if each.kind == "loop" and not any(inner.kind == "jump" for _, inner in each.walk()):
        return [block(each.children[0], each.children[3])]
    return []


def smaller(program: Program) -> Iterator[Program]:
    """The largest cuts first."""
    def size(each: Node) -> int:
        return sum(1 for _ in each.walk())

    cuts = [(size(cut) - size(each), path, cut) for path, each in program.body.walk() for cut in cuts_of(each)]
    for _, path, cut in sorted(cuts, key=lambda entry: entry[:2]):
        yield replace(program, body=program.body.replaced(path, cut))
    if program.largest_n:
        yield replace(program, largest_n=0)
    if program.groups != 1:
        yield replace(program, groups=1)
    for name, (low, high) in program.ranges.items():
        if low < high:
            yield from (replace(program, ranges=program.ranges | {name: (end, end)}) for end in (low, high))
