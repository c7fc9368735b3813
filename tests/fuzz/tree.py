"""A random kernel as a tree, with the facts of its launch."""
from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Iterator, NamedTuple


class Type(NamedTuple):
    bits: int
    signed: bool

    def wrap(self, value: int) -> int:
        half = 1 << self.bits - 1 if self.signed else 0
        return (value + half) % (1 << self.bits) - half


TYPES = {prefix + name: Type(bits, not prefix) for prefix in ("", "u")
         for name, bits in (("char", 8), ("short", 16), ("int", 32), ("long", 64))}
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
LOCAL_FENCE, GLOBAL_FENCE = 1, 2
FULL_MASK = 0xFFFFFFFF


@dataclass(frozen=True)
class Node:
    """An expression or a statement.

    kind      name        detail          value      children
    constant  its type                    the number
    variable  its name
    query     local_id...                 the axis
    binary    operator                               left, right
    cast      its type                               operand
    select                                           condition, then, else
    call      min, max, popcount, clz                operands, of one type
    load      array       view                       index
    block                                            statements
    assign    variable                               value
    store     array       view                       index, value
    atomic    array       operation                  variable, index, operand
    barrier                               flags
    if                                               condition, block, block
    loop      for or do                              block (start), condition, block (step), block (body)
    jump      break, continue or return
    warp      operation                   lane       variable, mask, operand
    count                                            variable, condition

    A view is empty for the array's own elements, a narrower type, or the length of a vector.
    """
    kind: str
    name: str = ""
    children: tuple[Node, ...] = ()
    detail: str = ""
    value: int = 0

    def walk(self, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Node]]:
        yield path, self
        for index, child in enumerate(self.children):
            yield from child.walk(path + (index,))

    def replaced(self, path: tuple[int, ...], new: Node) -> Node:
        if not path:
            return new
        children = list(self.children)
        children[path[0]] = children[path[0]].replaced(path[1:], new)
        return replace(self, children=tuple(children))


EXPRESSIONS = frozenset(("constant", "variable", "query", "binary", "cast", "select", "call", "load"))


def constant(value: int, type_name: str = "int") -> Node:
    return Node("constant", type_name, value=TYPES[type_name].wrap(value))


def node(kind: str, name: str, *children: Node | int, detail: str = "", value: int = 0) -> Node:
    return Node(kind, name, tuple(constant(c) if isinstance(c, int) else c for c in children), detail, value)


def binary(left: Node | int, operator: str, right: Node | int) -> Node:
    return node("binary", operator, left, right)


def block(*statements: Node) -> Node:
    return Node("block", children=statements)


@dataclass(frozen=True)
class Array:
    space: str  # global, local or private
    element: str
    size: tuple[int, int, int] = (1 << 12, 0, 0)  # In elements: a constant, and so many for each of n and m.

    def length(self, arguments: dict[str, int]) -> int:
        return self.size[0] + self.size[1] * arguments["n"] + self.size[2] * arguments["m"]


@dataclass(frozen=True)
class Program:
    """The arguments are `int n` and `int m`, each within its range, and any `uint w`."""
    name: str
    is_cuda: bool
    groups: int | str  # A number, or the argument that gives it.
    local: tuple[int | str, int]
    offset: int
    ranges: dict[str, tuple[int, int]]
    largest_n: int  # If not 0, the facts allow `n` up to this, though the samples keep to its range.
    input_limit: int  # If not 0, every element of `in` is below it.
    counts_from_zero: bool
    arrays: dict[str, Array]
    variables: dict[str, str] = field(default_factory=dict)
    body: Node = block()

    def renamed(self, name: str) -> Program:
        return replace(self, name=name)

    def declared_ranges(self) -> dict[str, tuple[int, int]]:
        return self.ranges | {"n": (self.ranges["n"][0], self.largest_n or self.ranges["n"][1])}

    def names(self) -> set[str]:
        return {each.name for _, each in self.body.walk()}

    def used_arrays(self) -> dict[str, Array]:
        names = self.names()
        return {name: array for name, array in self.arrays.items() if name in names}

    def view(self, access: Node) -> tuple[str, int]:
        """The type of the access's lanes, and how many it has."""
        element = self.arrays[access.name].element
        if access.kind == "atomic" or not access.detail:
            return element, 1
        return (element, int(access.detail)) if access.detail.isdigit() else (access.detail, 1)

    def type_of(self, expression: Node) -> Type:
        kind, name, children = expression.kind, expression.name, expression.children
        if kind in ("constant", "cast"):
            return TYPES[name]
        if kind == "variable":
            return TYPES[self.variables[name]]
        if kind == "query":
            return TYPES["uint" if self.is_cuda else "ulong"]
        if kind == "load":
            return TYPES[self.view(expression)[0]]
        if name in COMPARISONS or name in ("&&", "||"):
            return TYPES["int"]
        if name in ("popcount", "clz"):
            return TYPES["uint"]
        return self.common_type(children[:1] if name in ("<<", ">>") else children[-2:])

    def common_type(self, operands: tuple[Node, ...]) -> Type:
        """C's usual arithmetic conversions."""
        types = [each if each.bits >= 32 else TYPES["int"] for each in map(self.type_of, operands)]
        return max(types, key=lambda each: (each.bits, not each.signed))


@dataclass(frozen=True)
class Sample:
    """One concrete launch of a program."""
    arguments: dict[str, int]
    buffers: dict[str, bytes]

    def extent(self, size: int | str) -> int:
        return self.arguments[size] if isinstance(size, str) else size
