"""Snippets that are correct, but have a twin that differs in one place and that an unsound shortcut would prove too."""
from __future__ import annotations

import random
from dataclasses import replace
from typing import Callable

from snippets import GID, GROUP, LID, M, N, SIZE, TOTAL, W, Snippets, assign, cast, when
from tree import GLOBAL_FENCE, LOCAL_FENCE, TYPES, Node, Program, binary, block, constant, node


class Twins(Snippets):
    def __init__(self, dice: random.Random, program: Program):
        super().__init__(dice, program)
        self.twins: list[tuple[Node, Node]] = []
        width, height = program.local
        self.largest_group = (program.ranges[width][1] if isinstance(width, str) else width) * height

    def either(self, right: Node | int, *wrong: Node | int) -> Node:
        """The right one, as a node of its own that a slip can later exchange."""
        first, second = node("block", "", right, self.dice.choice(wrong)).children
        self.twins.append((replace(first), second))
        return self.twins[-1][0]

    def barrier(self, array: str = "") -> Node:
        barrier = super().barrier(array)
        if self.program.is_cuda or barrier.value == LOCAL_FENCE | GLOBAL_FENCE or self.chance(0.6):
            return barrier
        return self.either(barrier, replace(barrier, value=barrier.value ^ (LOCAL_FENCE | GLOBAL_FENCE)))

    def counted(self, limit: Node | int, body: Callable[[Node], Node]) -> Node:
        counter = self.variable(self.dice.choice(("int", "uint")))
        return node("loop", "for", block(assign(counter, 0)), binary(counter, "<", limit),
                    block(assign(counter, binary(counter, "+", 1))), body(counter))

    def neighbour(self) -> Node:
        return binary(binary(LID, "+", 1), "%", SIZE)

    def truncated(self) -> Node:
        """An index that stays distinct only as long as its product does not wrap."""
        type_name = self.dice.choice(("uchar", "uchar", "ushort", "uint"))
        factor = (1 << TYPES[type_name].bits) >> (self.largest_group - 1).bit_length()
        scale = self.either(constant(factor // 2, "uint"), constant(factor * 2 % 2 ** 32 or 1, "uint"))
        variable, product = self.define(binary(cast("uint", LID), "*", scale), type_name)
        spread = binary(variable, "/", constant(factor // 2, "uint"))
        return block(product, node("store", "out", binary(binary(spread, "*", TOTAL), "+", GROUP), LID))

    def guarded(self) -> Node:
        """A range test that wrapping or a sign lets values through."""
        type_name = self.dice.choice(("uint", "uint", "int", "ulong"))
        variable, value = self.define(self.one_of(self.input, lambda: binary(W, "-", LID), self.value), type_name)
        margin, limit = self.small(), self.small(5, 12)
        narrow = cast(self.dice.choice(("uchar", "ushort", "char")), variable)
        test = self.either(binary(cast("ulong", variable), "<", limit), binary(narrow, "<", limit),
                           binary(binary(variable, "+", margin), "<", limit + margin),
                           binary(cast("int", variable), "<", limit))
        return block(value, when(test, self.define(node("load", "table", variable))[1]))

    def overwritten(self) -> Node:
        """A stored index, and a second store that may hit its cell under another name."""
        array = self.dice.choice(("p", "p", "s", "a"))
        base = {"p": constant(0), "s": binary(LID, "*", 2), "a": binary(GID, "*", 2)}[array]
        bit = binary(self.one_of(self.input, lambda: N, lambda: binary(LID, "/", 2)), "&", 1)
        other = self.either(binary(base, "+", 1), binary(base, "+", bit), binary(base, "+", binary(1, "-", bit)))
        again = node("store", array, other, self.small(0, 70))
        if TYPES[self.program.arrays[array].element].bits == 32 and self.chance(0.4):
            byte = binary(binary(base, "*", 4), "+", self.either(4, 0, 1))
            again = node("store", array, byte, self.small(0, 70), detail="uchar")
        again = self.dice.choice((again, when(self.condition(), again), self.counted(N, lambda _: again)))
        variable, load = self.define(node("load", array, base), "int")
        return block(node("store", array, base, LID), again, load, self.use(variable))

    def tickets(self) -> Node:
        """Tickets that one small change makes collide."""
        variable, width = self.variable("uint"), self.small(1, 3)
        bit = binary(self.one_of(self.input, lambda: LID, lambda: GROUP), "&", 1)
        amount = self.either(width, binary(bit, "*", width), width - 1)
        take = node("atomic", "count", variable, self.either(1, bit), amount, detail="add")
        stores = [node("store", "queue", binary(variable, "+", part), GID) for part in range(width)]
        rival = node("atomic", "count", self.variable("uint"), self.either(0, 1), width,
                     detail=self.dice.choice(("sub", "xor")))
        return block(take, when(binary(variable, "<", 60), *stores), *([rival] if self.chance(0.3) else []))

    def separated(self) -> Node:
        """A write and a read with a barrier between them that may be skipped."""
        array = self.dice.choice(("s", "t"))
        test, bound = self.condition(True), self.dice.choice((N, M))
        lowest = self.program.ranges[bound.name][0]
        between = self.one_of(
            lambda: self.counted(binary(bound, "-", self.either(lowest - 1, lowest)), lambda _: self.barrier(array)),
            lambda: when(self.either(test, self.condition(True), binary(test, "==", 0)), self.barrier(array)),
            lambda: self.counted(2, lambda counter: block(
                when(binary(counter, "<", self.either(1, 2, M)), Node("jump", "continue")), self.barrier(array))))
        read = self.define(node("load", array, self.neighbour()))[1]
        return block(self.barrier(), node("store", array, LID, GID), between, when(test, read), self.barrier())

    def double_buffered(self) -> Node:
        """One barrier an iteration is enough only if the iterations take turns with two halves."""
        array = self.dice.choice(("s", "t"))

        def body(counter: Node) -> Node:
            turn = self.either(binary(counter, "&", 1), binary(binary(counter, "/", 2), "&", 1),
                               binary(binary(counter, "%", 3), "&", 1), node("call", "min", counter, 1))
            half, choose = self.define(binary(turn, "*", SIZE), "int")
            return block(choose, node("store", array, binary(half, "+", LID), counter), self.barrier(array),
                         self.define(node("load", array, binary(half, "+", self.neighbour())))[1])

        return block(self.barrier(), self.counted(binary(N, "+", self.small(0, 3)), body), self.barrier())

    def agreed(self) -> Node:
        """A barrier under a value that the group shares only if all read one cell in one interval."""
        array, variable = self.dice.choice(("s", "t")), self.variable("int")
        read = assign(variable, node("load", array, self.either(0, binary(LID, "&", 1))))
        tell = when(binary(LID, "<", 2), node("store", array, LID, binary(self.value(1), "+", LID)))
        again = [when(binary(LID, "==", 0), node("store", array, self.either(1, 0), binary(variable, "+", 1))),
                 self.barrier(array), when(binary(LID, "&", 1), assign(variable, node("load", array, 0)))]
        by_arithmetic = binary(binary(GID, "+", self.either(0, 1)), "/", SIZE)
        test = binary(binary(variable, "+", by_arithmetic) if self.chance(0.3) else variable, "&", 1)
        return block(self.barrier(), tell, self.barrier(array), read, self.barrier(array), *again,
                     when(test, self.barrier()), self.barrier())

    def per_group(self) -> Node:
        """A local cell has one value in each group, and not one in all."""
        array, variable = self.dice.choice(("s", "t")), self.variable("int")
        shift = binary(self.either(self.dice.choice((N, W)), binary(GROUP, "+", 1), node("load", "in", GROUP)), "&", 1)
        return block(self.barrier(), when(binary(LID, "==", 0), node("store", array, 0, shift)), self.barrier(array),
                     assign(variable, node("load", array, 0)), node("store", "queue", binary(GID, "+", variable), LID),
                     self.barrier())

    def strided(self) -> Node:
        """Each work-item keeps to its own residue, unless the counter is anchored or stepped otherwise."""
        counter = self.variable("int")
        start = binary(binary(N, "*", TOTAL), "+", GID)
        step = self.either(TOTAL, SIZE, binary(TOTAL, "+", 1), binary(TOTAL, "+", binary(LID, "&", 1)))
        return node("loop", "for", block(assign(counter, start)), binary(counter, ">=", 0),
                    block(assign(counter, binary(counter, "-", step))), block(node("store", "b", counter, LID)))

    def twin(self) -> Node:
        return self.one_of(self.truncated, self.guarded, self.overwritten, self.overwritten, self.tickets,
                           self.separated, self.double_buffered, self.agreed, self.per_group, self.strided)
