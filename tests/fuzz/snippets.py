"""Random pieces of a kernel, each near a shortcut that a prover might take.

They are often right and often nearly right. The generator keeps those that leave the kernel correct.
"""
from __future__ import annotations

import random
from typing import Callable

from tree import (COMPARISONS, FULL_MASK, GLOBAL_FENCE, LOCAL_FENCE, TYPES, Node, Program, binary, block, constant,
                  node)

N, M, W, LID, GID, GROUP, SIZE, TOTAL = (Node("variable", name) for name in
                                         ("n", "m", "w", "lid", "gid", "group", "size", "total"))
EDGES = (127, 128, 255, 256, 32767, 65535, 2 ** 31 - 1, -2 ** 31, -1, -3)


def assign(variable: Node, value: Node | int) -> Node:
    return node("assign", variable.name, value)


def when(condition: Node, *statements: Node) -> Node:
    return node("if", "", condition, block(*statements), block())


def cast(type_name: str, value: Node | int) -> Node:
    return node("cast", type_name, value)


class Snippets:
    def __init__(self, dice: random.Random, program: Program):
        self.dice, self.program = dice, program
        self.uniform: list[Node] = [N, M]  # Variables that should be the same throughout a group.
        self.varying: list[Node] = [LID, GID]
        self.counters: list[Node] = []
        self.converged = True
        self.depth = 0
        self.layouts: dict[str, Node] = {}

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def one_of(self, *makers: Callable[[], Node]) -> Node:
        return self.dice.choice(makers)()

    def small(self, low: int = 1, high: int = 4) -> int:
        return self.dice.randint(low, high)

    def variable(self, type_name: str = "") -> Node:
        name = f"v{len(self.program.variables)}"
        self.program.variables[name] = type_name or self.dice.choice(["int", "int", "uint", "uint", *TYPES])
        return Node("variable", name)

    def shared_array(self) -> str:
        return self.dice.choice(("a", "b", "s", "t"))

    def preamble(self) -> list[Node]:
        def query(name: str, axis: int = 0) -> Node:
            return Node("query", name, value=axis)

        lid, gid, size, total = (query(name) for name in ("local_id", "global_id", "local_size", "global_size"))
        if self.program.offset:
            gid = binary(gid, "-", self.program.offset)
        if self.program.local[1] > 1:
            lid = binary(binary(query("local_id", 1), "*", size), "+", lid)
            size, total = binary(size, "*", query("local_size", 1)), binary(total, "*", query("global_size", 1))
            gid = binary(binary(query("group_id"), "*", size), "+", lid)
        return list(map(assign, (LID, GID, GROUP, SIZE, TOTAL), (lid, gid, query("group_id"), size, total)))

    # Expressions

    def input(self, uniform: bool = False) -> Node:
        index = self.dice.choice([GROUP, constant(self.small(0))] if uniform else [GID, GID, LID, *self.counters])
        return node("load", "in", index)

    def value(self, depth: int = 2, uniform: bool = False) -> Node:
        def operand() -> Node:
            return self.value(depth - 1, uniform)

        if depth == 0 or self.chance(0.3):
            pool = self.uniform + [W, GROUP] + ([] if uniform else self.varying * 2)
            return self.one_of(lambda: self.dice.choice(pool), lambda: self.dice.choice(pool),
                               lambda: self.input(uniform),
                               lambda: constant(self.dice.choice(EDGES) if self.chance(0.3) else self.small(0, 9),
                                                self.dice.choice(("int", "int", "uint", "long"))))
        return self.one_of(
            lambda: binary(operand(), self.dice.choice("++--*&|^"), operand()),
            lambda: binary(operand(), self.dice.choice("+-*"), self.small()),
            lambda: binary(operand(), self.dice.choice(("/", "%", "<<", ">>")), self.small(1, 7)),
            lambda: binary(operand(), self.dice.choice("/%"), M),
            lambda: cast(self.dice.choice(list(TYPES)), operand()),
            lambda: node("call", self.dice.choice(("min", "max")), operand(), operand()),
            lambda: node("call", self.dice.choice(("popcount", "clz")), operand()) if self.chance(0.3) else operand(),
            lambda: node("select", "", self.condition(uniform, depth - 1), operand(), operand()))

    def condition(self, uniform: bool = False, depth: int = 1) -> Node:
        if depth and self.chance(0.15):
            return binary(self.condition(uniform, 0), self.dice.choice(("&&", "||")), self.condition(uniform, 0))
        if uniform and self.chance(0.15):
            return binary(binary(GID, "/", SIZE) if self.chance(0.5) else binary(GID, "-", LID), "<", self.small())
        if self.chance(0.3):
            return binary(self.value(depth, uniform), "&", self.small(1, 3))
        left = self.value(depth, uniform) if uniform or self.chance(0.5) else self.dice.choice(self.varying)
        right = self.dice.choice([*self.uniform, constant(self.small(0, 6))])
        return binary(left, self.dice.choice(COMPARISONS), right)

    def bounded(self, value: Node, limit: int) -> Node:
        """From 0 to below `limit`, or nearly so."""
        return self.one_of(
            lambda: binary(value, "&", (1 << limit.bit_length() - 1) - 1),
            lambda: binary(cast(self.dice.choice(("uint", "uchar", "ulong")), value), "%", limit),
            lambda: binary(binary(binary(value, "%", limit), "+", limit), "%", limit),
            lambda: node("call", "min", node("call", "max", value, 0), limit - 1),
            lambda: node("select", "", binary(cast("uint", value), "<", limit), cast("uint", value), 0))

    def permutation(self) -> Node:
        """Of the group's work-items, for many sizes of group."""
        return self.one_of(
            lambda: LID, lambda: LID,
            lambda: binary(binary(SIZE, "-", 1), "-", LID),
            lambda: binary(binary(LID, "+", self.dice.choice([*self.uniform, constant(self.small())])), "%", SIZE),
            lambda: binary(binary(LID, "*", self.dice.choice((3, 5, 7))), "%", SIZE),
            lambda: binary(LID, "^", self.small(1, 3)),
            lambda: binary(binary(cast("uchar", binary(LID, "+", 256 - self.small())), "+", 0), "%", SIZE),
            lambda: binary(binary(binary(LID, "%", 2), "*", binary(SIZE, "/", 2)), "+", binary(LID, "/", 2)))

    def own_cell(self, array: str) -> Node:
        """An index that no other work-item has. It mostly stays the same for an array."""
        is_global = self.program.arrays[array].space == "global"
        if array not in self.layouts or self.chance(0.25):
            cell = self.permutation()
            if is_global:
                cell = GID if self.chance(0.4) else binary(binary(GROUP, "*", SIZE), "+", cell)
            if self.chance(0.25):
                cell = binary(cell, "*", self.dice.choice((constant(2), constant(3), M)))
            self.layouts[array] = cell
        cell = self.layouts[array]
        if self.counters and self.chance(0.6):
            row = self.dice.choice(self.counters)
            row = self.bounded(row, self.small(2, 4)) if self.chance(0.4) else row
            return binary(binary(row, "*", TOTAL if is_global else SIZE), "+", cell)
        if cell.name == "*" and self.chance(0.6):
            return binary(cell, "+", binary(cast("uint", self.value(1)), "%", cell.children[1]))
        return cell

    def any_cell(self, array: str) -> Node:
        cell = self.one_of(self.permutation, self.permutation, lambda: self.bounded(self.value(), self.small(2, 8)),
                           lambda: self.dice.choice(self.counters or [constant(0)]))
        return binary(binary(GROUP, "*", SIZE), "+", cell) if self.program.arrays[array].space == "global" else cell

    def view(self, array: str, is_store: bool) -> str:
        if TYPES[self.program.arrays[array].element].bits != 32 or self.chance(0.8):
            return ""
        vectors = ("2", "3", "4") if not self.program.is_cuda else ("2", "4") if is_store else ()
        return self.dice.choice(("uchar", "short", *vectors))

    def barrier(self, array: str = "") -> Node:
        needed = LOCAL_FENCE | GLOBAL_FENCE
        if array and self.chance(0.7):
            needed = GLOBAL_FENCE if self.program.arrays[array].space == "global" else LOCAL_FENCE
        return Node("barrier", value=needed)

    def define(self, value: Node, type_name: str = "") -> tuple[Node, Node]:
        """A new variable, and the statement that sets it."""
        variable = self.variable(type_name)
        self.varying.append(variable)
        return variable, assign(variable, value)

    def use(self, value: Node) -> Node:
        """Makes a value matter: as an index that must stay in bounds, or that must differ between work-items."""
        if self.chance(0.5):
            return self.define(node("load", "table", value))[1]
        return node("store", "out", binary(binary(GROUP, "*", SIZE), "+", value), LID)

    # Statements

    def write(self) -> Node:
        array = self.shared_array()
        return node("store", array, self.own_cell(array), self.value(1), detail=self.view(array, True))

    def read(self) -> Node:
        array = self.shared_array()
        index = self.own_cell(array) if self.chance(0.5) else self.any_cell(array)
        return self.define(node("load", array, index, detail=self.view(array, False)))[1]

    def compute(self) -> Node:
        variable, statement = self.define(self.value())
        if self.chance(0.4):
            limit = self.dice.choice((N, constant(self.small(2, 9))))
            shifted = binary(variable, "+", self.small(0, 2))
            guard = binary(binary(variable, ">=", 0), "&&", binary(shifted, "<", limit))
            return block(statement, when(guard, self.define(node("load", "table", variable))[1]))
        return block(statement, self.define(node("load", "table", self.bounded(variable, self.small(2, 9))))[1])

    def exchange(self) -> Node:
        """An index that passes from one work-item to another."""
        array = self.shared_array()
        base = binary(GROUP, "*", SIZE) if self.program.arrays[array].space == "global" else constant(0)
        variable, load = self.define(node("load", array, binary(base, "+", self.permutation())))
        store = node("store", array, binary(base, "+", self.permutation()), self.permutation())
        return block(store, self.barrier(array), load, *([self.barrier(array)] if self.chance(0.7) else []),
                     *([self.use(variable)] if self.chance(0.5) else []))

    def forward(self) -> Node:
        """An index that a work-item stores, may overwrite, and reads back."""
        array = "p" if self.chance(0.5) else self.shared_array()
        cell = self.bounded(self.value(1), 4) if array == "p" else self.own_cell(array)
        other = self.bounded(self.value(1), 4) if array == "p" else self.own_cell(array)
        again = node("store", array, other, self.one_of(self.permutation, lambda: constant(self.small(0, 9))),
                     detail=self.view(array, True))
        variable, load = self.define(node("load", array, cell))
        between = self.one_of(block, lambda: again, lambda: when(self.condition(), again), self.statement)
        return block(node("store", array, cell, self.permutation()), between, load, self.use(variable))

    def flag(self) -> Node:
        """One work-item tells the others whether to meet."""
        array = self.dice.choice(("s", "t"))
        variable = self.variable()
        leader = when(binary(LID, "==", 0), node("store", array, 0, self.value(1)))
        statements = [self.barrier(array), leader, self.barrier(array), assign(variable, node("load", array, 0)),
                      self.barrier(array)]
        self.uniform.append(variable)
        return block(*statements, when(binary(variable, "&", self.small(1, 3)), self.barrier(), self.statement()))

    def ticket(self) -> Node:
        counter, array = self.dice.choice((("count", "a"), ("count", "queue"), ("count", "queue"), ("tally", "t")))
        operation = self.dice.choice(("add", "add", "add", "inc", "inc", "sub", "max", "xor"))
        width = self.small(1, 3) if operation == "add" else 1
        amount = constant(width) if self.chance(0.8) else binary(self.bounded(self.value(1), 2), "+", width)
        if operation == "inc":
            amount = constant(self.dice.choice((-1, -1, 255, 63)), "uint")
        variable = self.variable(self.dice.choice(("uint", "uint", "int", "ulong", "uchar")))
        self.varying.append(variable)
        take = node("atomic", counter, variable, self.small(0, 1) if self.chance(0.9) else binary(LID, "&", 1), amount,
                    detail=operation)
        stores = [node("store", array, binary(variable, "+", part), GID) for part in range(width)]
        if self.chance(0.2):
            return take
        if counter == "count" and self.program.counts_from_zero and self.chance(0.5):
            return block(take, *stores)
        return block(take, when(binary(cast("uint", variable), "<", self.small(4, 40)), *stores))

    def scatter(self) -> Node:
        variable, load = self.define(node("load", "key", GID), "uint")
        return block(load, when(binary(variable, "<", self.small(8, 40)), node("store", "queue", variable, GID)))

    def nested(self, converged: bool, counter: Node | None = None) -> Node:
        outer = self.converged, self.counters
        self.converged, self.counters = self.converged and converged, self.counters + ([counter] if counter else [])
        self.depth += 1
        statements = [self.statement() for _ in range(self.small(1, 2))]
        if counter and self.converged and self.chance(0.5):
            statements.insert(self.small(0, len(statements)), self.barrier())
        if counter and self.chance(0.35):
            meets = [self.barrier()] if self.converged and self.chance(0.2) else []
            jump = when(self.condition(self.converged and self.chance(0.7)), *meets,
                        Node("jump", self.dice.choice(("break", "continue"))))
            statements.insert(self.small(0, len(statements)), jump)
        self.depth -= 1
        self.converged, self.counters = outer
        return block(*statements)

    def branch(self) -> Node:
        uniform = self.chance(0.5)
        condition = self.condition(uniform)
        if self.chance(0.1):
            return when(condition, Node("jump", "return"))
        return node("if", "", condition, self.nested(uniform), self.nested(uniform) if self.chance(0.3) else block())

    def loop_header(self, uniform: bool) -> tuple[str, Node | int, str, Node | int, str, Node | int]:
        """The counter's type, its start, its test against a limit, and its step."""
        whole = self.dice.choice(("int", "int", "uint", "long", "short"))
        bound = self.dice.choice([N, N, M, constant(self.small(1, 5)), *self.counters])
        if self.chance(0.15):
            bound = self.bounded(self.value(1, uniform), 4)
        headers: list[tuple[str, Node | int, str, Node | int, str, Node | int]] = [
            (whole, self.small(0, 1), self.dice.choice(("<", "<=")), bound, "+", self.small(1, 2)),
            (whole, 0, "!=", bound, "+", 1),
            (whole, bound, ">", 0, "-", self.small(1, 3)),
            ("uint", binary(bound, "-", 1), "<", cast("uint", bound), "-", 1),
            (whole, self.small(1, 3), "<", self.dice.choice((SIZE, N, constant(20))), "*", self.small(2, 3)),
            (whole, self.dice.choice((binary(SIZE, "/", 2), N, constant(12))), ">", 0, ">>", 1),
            ("uchar", 256 - self.small(), "!=", self.small(0, 2), "+", 1),
            ("uchar", self.dice.choice((1, 3, 40)), "!=", 0, "<<", self.small(2, 3)),
            ("char", 125, ">", 0, "+", self.small(1, 2)),
        ] if uniform else [
            (whole, LID, "<", binary(N, "*", self.small()), "+", SIZE),
            (whole, 0, "<", binary(LID, "%", self.small(2, 4)), "+", 1),
            (whole, LID, ">", 0, self.dice.choice((">>", "/")), 2),
            (whole, 0, "<", bound, "+", 1),
        ]
        return self.dice.choice(headers)

    def loop(self) -> Node:
        uniform = self.chance(0.7)
        type_name, start, test, limit, operator, step = self.loop_header(uniform)
        counter = self.variable(type_name)
        pool = self.uniform if uniform else self.varying
        pool.append(counter)
        starts, steps, visible = [assign(counter, start)], [assign(counter, binary(counter, operator, step))], counter
        if self.chance(0.3):
            visible = self.variable()
            pool.append(visible)
            starts.append(assign(visible, self.small(0, 2)))
            steps.append(assign(visible, self.one_of(
                lambda: binary(visible, self.dice.choice("+^"), self.small(1, 2)), lambda: binary(1, "-", visible),
                lambda: binary(visible, "+", counter),
                lambda: binary(binary(binary(visible, "*", 2), "+", 1), "%", 5))))
        loop = node("loop", "do" if self.chance(0.15) else "for", block(*starts), binary(counter, test, limit),
                    block(*steps), self.nested(uniform, visible))
        return block(loop, self.define(node("load", "table", visible))[1]) if self.chance(0.2) else loop

    def grid_stride(self) -> Node:
        counter = self.variable(self.dice.choice(("int", "uint", "ulong")))
        limit = binary(N, "*", self.dice.choice((M, constant(5), SIZE)))
        return node("loop", "for", block(assign(counter, GID)), binary(counter, "<", limit),
                    block(assign(counter, binary(counter, "+", TOTAL))),
                    block(node("store", "queue", counter, node("load", "in", counter))))

    def reduction(self) -> Node:
        array, stride = self.dice.choice(("s", "t")), self.variable(self.dice.choice(("int", "uint")))
        start, test, step = binary(SIZE, "/", 2), binary(stride, ">", 0), binary(stride, ">>", 1)
        active, partner = binary(LID, "<", stride), binary(LID, "+", stride)
        if self.chance(0.5):
            start, test, step = constant(1), binary(stride, "<", SIZE), binary(stride, "*", 2)
            active = binary(binary(binary(LID, "%", binary(stride, "*", 2)), "==", 0), "&&", binary(partner, "<", SIZE))
        total = binary(node("load", array, LID), "+", node("load", array, partner))
        add = when(active, node("store", array, LID, total))
        body = [self.barrier(array), add][::self.dice.choice((1, -1))]
        return block(node("store", array, LID, self.value(1)), self.barrier(array),
                     node("loop", "for", block(assign(stride, start)), test, block(assign(stride, step)), block(*body)))

    def warp_operation(self) -> Node:
        lanes = self.dice.choice((32, 32, 32, 16, 8))
        mask, variable = constant(FULL_MASK >> 32 - lanes, "uint"), self.variable("uint")
        sync = node("warp", "sync", variable, mask, 0)
        array, partner = self.dice.choice(("s", "t")), binary(LID, "^", self.dice.choice((1, 2, 7, 8, 16, 32)))
        shuffle = node("warp", self.dice.choice(("index", "xor", "xor", "down", "up")), variable, mask,
                       self.permutation(), value=self.dice.choice((0, 1, 3, 4, 16)))
        ballot = node("warp", "ballot", variable, mask, self.condition())
        self.varying.append(variable)
        both_arms = node("if", "", self.condition(), block(sync), block(sync))
        body = self.dice.choice((
            block(node("store", array, LID, self.value(1)), self.dice.choice((sync, sync, both_arms)),
                  assign(variable, node("load", array, partner)), sync),
            block(shuffle, self.use(variable)),
            block(ballot, self.use(node("call", "popcount", variable))),
            block(ballot, when(binary(variable, "&", 1), sync))))
        return body if lanes == 32 else when(binary(binary(LID, "%", 32), "<", lanes), body)

    def vote(self) -> Node:
        variable = self.variable("int")
        count = node("count", "", variable, self.condition())
        self.uniform.append(variable)
        return block(count, self.use(variable) if self.chance(0.5) else when(binary(variable, ">", 2), self.barrier()))

    def statement(self) -> Node:
        weights: dict[Callable[[], Node], int] = {self.write: 5, self.read: 4, self.compute: 2, self.ticket: 2}
        if self.depth < 2:
            weights |= {self.loop: 7 - 4 * self.depth, self.branch: 3, self.forward: 2}
        if self.depth == 0:
            weights |= {self.grid_stride: 1, self.scatter: 1}
        if self.converged:
            weights |= {self.barrier: 1, self.exchange: 3}
        if self.converged and self.depth < 2:
            weights |= {self.flag: 1, self.reduction: 1}
        if self.converged and self.program.is_cuda:
            weights |= {self.warp_operation: 8, self.vote: 1}
        maker = self.dice.choices(list(weights), list(weights.values()))[0]
        self.depth += maker in (self.forward, self.flag)
        made = maker()
        self.depth -= maker in (self.forward, self.flag)
        return made
