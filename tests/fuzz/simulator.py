"""Runs a program's tree directly and reports its first defect.

It shares nothing with gridproof, not even a compiler. It judges CUDA, steers the generator towards correct kernels, and
sees the one thing that Oclgrind does not: a barrier that is reached in different iterations.
"""
from __future__ import annotations

from typing import Any, Callable, Generator, NamedTuple

from tree import COMPARISONS, GLOBAL_FENCE, LOCAL_FENCE, TYPES, Node, Program, Sample, Type

WARP = 32
ALL_FENCES = LOCAL_FENCE | GLOBAL_FENCE
GARBAGE = 0x5A  # Each byte of uninitialised memory and of undefined values.


class Defect(Exception):
    """Its argument is race, bounds or divergence."""


class Unusable(Exception):
    """The program runs too long, or does something whose meaning the languages leave open."""


class Meeting(NamedTuple):
    key: tuple[Any, ...]  # The same for all that meet.
    mask: int | None  # None for the whole group.
    flags: int
    value: int
    lane: int


def divide(a: int, b: int) -> int:
    if b <= 0:
        raise Unusable
    return a // b if a >= 0 else -(-a // b)


def shift_count(count: int, bits: int) -> int:
    if not 0 <= count < bits:
        raise Unusable
    return count


class Translator:
    """From the tree to the text of a Python generator, which yields where the work-item must meet others."""

    def __init__(self, program: Program):
        self.program = program
        self.lines: list[str] = []

    @staticmethod
    def wrap(text: str, to: Type) -> str:
        mask, half = (1 << to.bits) - 1, 1 << to.bits - 1
        return f"((({text}) + {half} & {mask}) - {half})" if to.signed else f"(({text}) & {mask})"

    def converted(self, each: Node, to: Type) -> str:
        if each.kind == "constant":
            return f"({to.wrap(each.value)})"
        own = self.program.type_of(each)
        fits = own == to or (own.bits < to.bits and (to.signed or not own.signed))
        return self.expression(each) if fits else self.wrap(self.expression(each), to)

    def binary(self, each: Node) -> str:
        operator, result = each.name, self.program.type_of(each)
        if operator in ("&&", "||", "<<", ">>"):
            a, b = map(self.expression, each.children)
            if operator in ("&&", "||"):
                return f"(1 if {a} {'and' if operator == '&&' else 'or'} {b} else 0)"
            return self.wrap(f"{a} {operator} shift_count({b}, {result.bits})", result)
        a, b = (self.converted(child, self.program.common_type(each.children)) for child in each.children)
        if operator in ("/", "%"):
            return f"{'divide' if operator == '/' else 'remainder'}({a}, {b})"
        return f"({a} {operator} {b})" if operator in COMPARISONS else self.wrap(f"{a} {operator} {b}", result)

    def place(self, access: Node, index: Node) -> str:
        element, lanes = self.program.view(access)
        return f"{access.name!r}, {self.converted(index, TYPES['long'])}, {TYPES[element].bits // 8}, {lanes}"

    def expression(self, each: Node) -> str:
        kind, children = each.kind, each.children
        if kind == "binary":
            return self.binary(each)
        if kind == "constant":
            return f"({each.value})"
        if kind == "variable":
            return f"v_{each.name}"
        if kind == "query":
            return f"item.ids[{each.name!r}][{each.value}]"
        result = self.program.type_of(each)
        if kind == "load":
            return self.wrap(f"item.load({self.place(each, children[0])})", result)
        if kind == "select":
            then, otherwise = (self.converted(child, result) for child in children[1:])
            return f"({then} if {self.expression(children[0])} else {otherwise})"
        operands = ", ".join(self.converted(child, result) for child in children)
        return operands if kind == "cast" else f"{each.name}({operands})"

    def simple(self, each: Node, iterations: str) -> str:
        def assign(name: str, text: str) -> str:
            return f"v_{name} = {self.wrap(text, TYPES[self.program.variables[name]])}"

        kind, children = each.kind, each.children
        here = f"({len(self.lines)}, {iterations})"
        if kind == "assign":
            return f"v_{each.name} = {self.converted(children[0], TYPES[self.program.variables[each.name]])}"
        if kind == "store":
            return f"item.store({self.place(each, children[0])}, {self.expression(children[1])})"
        if kind == "atomic":
            operand = self.converted(children[2], TYPES["uint"])
            return assign(children[0].name, f"item.atomic({self.place(each, children[1])}, {each.detail!r}, {operand})")
        if kind == "barrier":
            return f"yield Meeting({here}, None, {ALL_FENCES if self.program.is_cuda else each.value}, 0, 0)"
        if kind == "count":
            vote = self.expression(children[1])
            return assign(children[0].name, f"yield Meeting({here}, None, {ALL_FENCES}, {vote}, 0)")
        if kind == "warp":
            mask = self.converted(children[1], TYPES["uint"])
            if each.name == "sync":
                return f"yield Meeting(('sync',), {mask}, {ALL_FENCES}, 0, 0)"
            value = self.expression(children[2]) if each.name == "ballot" else self.converted(children[2], TYPES["int"])
            return assign(children[0].name, f"yield Meeting(({each.name!r},), {mask}, 0, {value}, {each.value})")
        return each.name

    def statement(self, each: Node, depth: int, iterations: str) -> None:
        def emit(text: str, deeper: int = 0) -> None:
            self.lines.append(" " * (depth + deeper) + text)

        if each.kind == "block":
            emit("pass")
            for child in each.children:
                self.statement(child, depth, iterations)
        elif each.kind == "if":
            for head, body in zip((f"if {self.expression(each.children[0])}:", "else:"), each.children[1:]):
                emit(head)
                self.statement(body, depth + 1, iterations)
        elif each.kind == "loop":
            start, condition, step, body = each.children
            counter = f"iteration{len(self.lines)}"
            self.statement(start, depth, iterations)
            emit(f"for {counter} in item.iterations():")
            emit(f"if {counter}:", 1)
            self.statement(step, depth + 2, iterations)
            emit(f"if {counter + ' and ' if each.name == 'do' else ''}not {self.expression(condition)}: break", 1)
            self.statement(body, depth + 1, f"{iterations}{counter}, ")
        else:
            emit(self.simple(each, iterations))

    def function(self) -> Callable[..., Generator[Meeting, int, None]]:
        self.lines = ["def kernel(item, v_n, v_m, v_w):", " if False: yield"]
        self.lines += [f" v_{name} = 0" for name in self.program.variables if name not in ("n", "m", "w")]
        self.statement(self.program.body, 1, "")
        scope: dict[str, Any] = {
            "Meeting": Meeting, "divide": divide, "remainder": lambda a, b: a - divide(a, b) * b,
            "shift_count": shift_count, "popcount": int.bit_count, "clz": lambda a: 32 - a.bit_length()}
        exec("\n".join(self.lines), scope)
        kernel: Callable[..., Generator[Meeting, int, None]] = scope["kernel"]
        return kernel


class Memory:
    """One array, and for each `grain` of its bytes the latest read, write and atomic of each work-item."""

    def __init__(self, contents: bytes, space: str, grain: int):
        self.bytes = bytearray(contents)
        self.fence = {"local": LOCAL_FENCE, "global": GLOBAL_FENCE, "private": 0}[space]
        self.grain = grain
        self.history: dict[int, tuple[dict[Item, int], ...]] = {}


READ, WRITE, ATOMIC = range(3)
CONFLICTS = ((WRITE, ATOMIC), (READ, WRITE, ATOMIC), (READ, WRITE))


class Item:
    def __init__(self, run: Run, ids: dict[str, tuple[int, int]], lane: int, size: int, arrays: dict[str, Memory]):
        self.run, self.ids, self.lane, self.arrays = run, ids, lane, arrays
        self.group = ids["group_id"]
        self.tick = 0
        self.known = {LOCAL_FENCE: (0,) * size, GLOBAL_FENCE: (0,) * size}
        self.meeting: Meeting | None = None
        self.steps = run.kernel(self, *(run.sample.arguments[name] for name in "nmw"))

    def iterations(self) -> Generator[int, None, None]:
        for iteration in range(300):
            self.run.fuel -= 1
            if self.run.fuel < 0:
                break
            yield iteration
        raise Unusable

    def touch(self, name: str, start: int, size: int, kind: int) -> Memory:
        memory = self.arrays[name]
        if start < 0 or start + size > len(memory.bytes):
            raise Defect("bounds")
        if start + size > self.run.reach[name]:
            self.run.reach[name] = start + size
        if memory.fence:
            known = self.known[memory.fence]
            for grain in range(start, start + size, memory.grain):
                history = memory.history.get(grain) or memory.history.setdefault(grain, ({}, {}, {}))
                for other_kind in CONFLICTS[kind]:
                    for other, tick in history[other_kind].items():
                        if other is not self and (other.group != self.group or known[other.lane] <= tick):
                            raise Defect("race")
                history[kind][self] = self.tick
        return memory

    def load(self, name: str, index: int, width: int, lanes: int) -> int:
        """Of a vector, the second lane."""
        start = index * width * lanes
        memory = self.touch(name, start, width * lanes, READ)
        start += width if lanes > 1 else 0
        return int.from_bytes(memory.bytes[start:start + width], "little")

    def store(self, name: str, index: int, width: int, lanes: int, value: int) -> None:
        size = width * lanes
        memory = self.touch(name, index * size, size, WRITE)
        memory.bytes[index * size:index * size + size] = (value % (1 << 8 * width)).to_bytes(width, "little") * lanes

    def atomic(self, name: str, index: int, width: int, lanes: int, operation: str, operand: int) -> int:
        """Atomics are on `uint`."""
        cell = slice(index * width, index * width + width)
        memory = self.touch(name, cell.start, width * lanes, ATOMIC)
        old = int.from_bytes(memory.bytes[cell], "little")
        wraps = self.run.program.is_cuda and old >= operand
        new = {"add": old + operand, "sub": old - operand, "inc": 0 if wraps else old + 1, "max": max(old, operand),
               "xor": old ^ operand}[operation]
        memory.bytes[cell] = (new % 2 ** 32).to_bytes(width, "little")
        return old

    def resume(self, value: int | None) -> None:
        try:
            self.meeting = next(self.steps) if value is None else self.steps.send(value)
        except StopIteration:
            self.meeting = None


def exchanged(item: Item, meetings: dict[int, Meeting]) -> int:
    """What a meeting gives one member. `meetings` has each member's side, by its place in the group."""
    own = meetings[item.lane]
    first, lane = item.lane // WARP * WARP, item.lane % WARP
    if own.mask is None:
        return sum(bool(each.value) for each in meetings.values())
    if own.key[0] in ("ballot", "sync"):
        return sum(1 << place - first for place, each in meetings.items() if each.value)
    sources = {"index": own.lane % WARP, "xor": lane ^ own.lane, "down": lane + own.lane, "up": lane - own.lane}
    source = sources[own.key[0]]
    found = meetings.get(first + (source if 0 <= source < WARP else lane))
    return found.value if found else GARBAGE * 0x01010101


def meet(members: list[Item]) -> None:
    meetings = {item.lane: item.meeting for item in members if item.meeting}
    for item in members:
        item.tick += 1
    for fence in (LOCAL_FENCE, GLOBAL_FENCE):
        if meetings[members[0].lane].flags & fence:
            known = [max(ticks) for ticks in zip(*{item.known[fence] for item in members})]
            for item in members:
                known[item.lane] = item.tick
            shared = tuple(known)
            for item in members:
                item.known[fence] = shared
    is_whole = meetings[members[0].lane].mask is None
    total = exchanged(members[0], meetings)
    for item, value in [(item, total if is_whole else exchanged(item, meetings)) for item in members]:
        item.resume(value)


def ready_warp(live: list[Item]) -> list[Item]:
    """Threads that have all come to one warp operation, if there are any."""
    waiting: dict[tuple[Any, ...], list[Item]] = {}
    for item in live:
        if item.meeting and item.meeting.mask is not None:
            if not item.meeting.mask >> item.lane % WARP & 1:
                raise Unusable
            waiting.setdefault((item.lane // WARP, item.meeting.mask, item.meeting.key), []).append(item)
    for (warp, mask, _), members in waiting.items():
        if len(members) == sum(item.lane // WARP == warp and mask >> item.lane % WARP & 1 for item in live):
            return members
    return []


class Simulator:
    def __init__(self, program: Program):
        self.program = program
        self.arrays = program.used_arrays()
        self.kernel = Translator(program).function()
        self.grains = {name: 8 for name in self.arrays}
        for _, each in program.body.walk():
            if each.kind in ("load", "store", "atomic"):
                self.grains[each.name] = min(self.grains[each.name], TYPES[program.view(each)[0]].bits // 8)


class Run:
    """`defect` is the first one met, and `reach` how many bytes of each array were needed. Raises Unusable."""

    def __init__(self, simulator: Simulator, sample: Sample, fuel: int, backwards: bool):
        self.simulator, self.sample, self.fuel = simulator, sample, fuel
        self.program, self.kernel = simulator.program, simulator.kernel
        self.reach = {name: 0 for name in simulator.arrays}
        self.order = -1 if backwards else 1
        self.defect: str | None = None
        shared = self.allocate("global")
        try:
            for group in range(sample.extent(self.program.groups))[::self.order]:
                self.run_group(group, shared | self.allocate("local"))
        except Defect as defect:
            self.defect = defect.args[0]

    def allocate(self, space: str) -> dict[str, Memory]:
        return {name: Memory(self.sample.buffers[name] if space == "global" else
                             bytes([GARBAGE]) * (array.size[0] * TYPES[array.element].bits // 8),
                             space, self.simulator.grains[name])
                for name, array in self.simulator.arrays.items() if array.space == space}

    def run_group(self, group: int, shared: dict[str, Memory]) -> None:
        groups, width, height = (self.sample.extent(size) for size in (self.program.groups, *self.program.local))
        items = []
        for lane in range(width * height)[::self.order]:
            y, x = divmod(lane, width)
            ids = {"local_id": (x, y), "group_id": (group, 0), "local_size": (width, height), "num_groups": (groups, 1),
                   "global_id": (self.program.offset + group * width + x, y), "global_size": (groups * width, height)}
            items.append(Item(self, ids, lane, width * height, shared | self.allocate("private")))
            items[-1].resume(None)
        while live := [item for item in items if item.meeting]:
            members = ready_warp(live) if self.program.is_cuda else []
            if not members:
                places = {(item.meeting.key, item.meeting.mask) for item in live if item.meeting}
                is_missed = len(live) < len(items) and not self.program.is_cuda
                if is_missed or len(places) > 1 or places.pop()[1] is not None:
                    raise Defect("divergence")
            meet(members or live)
