"""Draws small concrete launches that satisfy the flags of a kernel that someone else wrote."""
from __future__ import annotations

import math
import random
import re
import struct
import warnings
from contextlib import suppress
from typing import Any, NamedTuple

from oclgrind import Argument, Launch, Parameter

FORMATS = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "long": "q", "ulong": "Q",
           "half": "e", "float": "f", "double": "d"}
FLAG_NAMES = {"local_size": "local", "num_groups": "groups", "global_size": "global", "global_offset": "offset"}
UNSUPPORTED_FLAGS = ("alias", "may-alias", "window", "image", "sweep", "sub-group-size", "warp-sync",
                     "only-intra-group", "only-divergence", "checks")
NUMBERS = (0, 1, 2, 3, 4, 5, 8, 16, 17, 31, 32, 33, 64, 65, 100, 128, 129, 256)
UNREADABLE = (LookupError, NameError, SyntaxError, TypeError, AttributeError)
LAUNCHES, MOST_ITEMS, LARGEST_BUFFER = 3, 1024, 1 << 19
UNDECLARED_BYTES = {"local": 1 << 14, "constant": 1 << 14, "global": LARGEST_BUFFER}


class Drawn(NamedTuple):
    launch: Launch  # Of a large launch, only the first two groups.
    macros: str  # They tell those groups the size of the whole.
    is_exact: bool  # Every buffer has its declared size, so an overrun is a defect.


class Unsuitable(Exception):
    """These values break a fact, or make too large a launch."""


def parse_flags(flags: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for flag in flags:
        if match := re.fullmatch(r"(?:--([\w-]+)=?|-(D|I|cl-std=))(.*)", flag):
            values = found.setdefault(FLAG_NAMES.get(match[1], match[1] or match[2]), [])
            values += [match[3]] if match[3] else []
        else:
            values.append(flag)
    return found


def layout_of(type_name: str) -> tuple[str, int]:
    """The format of a lane, and the number of lanes in memory. Raises KeyError for a type that is not built in."""
    match = re.fullmatch(r"([a-z]+?)(\d*)\*?", type_name.replace("unsigned ", "u").replace(" ", ""))
    if not match:
        raise KeyError(type_name)
    return FORMATS[match[1]], {"": 1, "3": 4}.get(match[2]) or int(match[2])


class Draw:
    """One attempt at a launch. Raises Unsuitable, or one of UNREADABLE for what it cannot read."""

    def __init__(self, dice: random.Random, facts: dict[str, list[str]], source: str, parameters: list[Parameter]):
        self.dice, self.facts, self.source, self.parameters = dice, facts, source, parameters
        self.is_exact = True
        self.values: dict[str, Any] = {"min": min, "max": max, "__builtins__": {}}
        required = " ".join(facts.get("requires", []) + re.findall("__requires.*", source))
        mentioned = [int(number) for number in re.findall(r"\b\d+\b", required) if int(number) <= 4096]
        for name in [each.name for each in parameters if each.space == "private"] + facts.get("let", []):
            self.values[name] = dice.choice([*NUMBERS, *mentioned])
        macros = re.findall(r"^#define (\w+) +(\d+)\s*$", source, re.M)
        macros += re.findall(r"(\w+)=(\d+)", " ".join(facts.get("D", [])))
        fixed = re.findall(r"(?:^|&& )(\w+) == (\d+)(?=$| &&)", "\n".join(facts.get("requires", [])), re.M)
        self.values |= {name: int(number) for name, number in macros + fixed}
        self.values |= {name: self.evaluate(value) for name, value in self.bindings("arg").items()}
        self.choose_sizes()
        self.meet_preconditions()
        self.content_facts = [fact for fact in facts.get("requires", []) if "[" in fact]
        if not all(self.evaluate(fact) for fact in facts.get("requires", []) if "[" not in fact):
            raise Unsuitable

    def bindings(self, flag: str) -> dict[str, str]:
        return dict(each.split("=", 1) for each in self.facts.get(flag, []))

    def evaluate(self, expression: str) -> Any:
        def size_of(match: re.Match[str]) -> str:
            lane, lanes = layout_of(match[1])
            return str(struct.calcsize(lane) * lanes)

        text = re.sub(r"sizeof\((\w+)\)", size_of, expression).replace("&&", " and ").replace("||", " or ")
        text = re.sub(r"!(?!=)", " not ", re.sub(r"\b(\d+)[uUlL]+\b", r"\1", text)).replace("/", "//")
        with warnings.catch_warnings(action="ignore"):
            return eval(text.strip(), self.values)

    def choose_sizes(self) -> None:
        given = {key: self.facts[key][0].strip("[]").split(",") for key in ("local", "groups", "global", "offset")
                 if key in self.facts}
        dimensions = max([1, *map(len, given.values())])

        def extents(key: str, default: list[int], rest: int = 1) -> list[int]:
            if key not in given:
                return default
            return [self.evaluate(text) for text in given[key]] + [rest] * (dimensions - len(given[key]))

        self.local = extents("local", [self.dice.choice((2, 3, 4, 16, 64))] + [1] * (dimensions - 1))
        self.values["get_local_size"] = self.local.__getitem__
        groups = extents("groups", [2] * dimensions)
        self.size = extents("global", [count * size for count, size in zip(groups, self.local)])
        self.offset = extents("offset", [0] * dimensions, 0)
        if min(self.size + self.local) < 1 or math.prod(self.local) > MOST_ITEMS or any(
                size % local for size, local in zip(self.size, self.local)):
            raise Unsuitable
        self.values["get_global_size"] = self.size.__getitem__
        self.values["get_num_groups"] = lambda axis: self.size[axis] // self.local[axis]

    def meet_preconditions(self) -> None:
        """Those that cannot be read here are left to the kernel, which tests them all as it runs."""
        conditions = re.findall(r"__requires\s*\((.*)\)\s*;", re.sub(r"/\*.*?\*/|//.*", "", self.source))
        for condition in conditions:
            if match := re.fullmatch(r"\s*(\w+)\s*==([^=&|]*)", condition):
                with suppress(*UNREADABLE):
                    self.values[match[1]] = self.evaluate(match[2])
        for condition in conditions:
            with suppress(*UNREADABLE):
                if not self.evaluate(condition):
                    raise Unsuitable

    def byte_size(self, parameter: Parameter) -> int:
        if parameter.name in self.bindings("buffer"):
            lane, lanes = layout_of(parameter.type)
            size = self.evaluate(self.bindings("buffer")[parameter.name]) * struct.calcsize(lane) * lanes
        elif parameter.name in self.bindings("buffer-bytes"):
            size = self.evaluate(self.bindings("buffer-bytes")[parameter.name])
        else:
            size, self.is_exact = UNDECLARED_BYTES[parameter.space], False
        if size < 1:
            raise Unsuitable
        self.is_exact &= size <= LARGEST_BUFFER
        return int(min(size, LARGEST_BUFFER))

    def buffer(self, parameter: Parameter) -> bytes:
        size = self.byte_size(parameter)
        lane = layout_of(parameter.type)[0] if parameter.type.rstrip("0123456789*") in FORMATS else "B"
        count = -(-size // struct.calcsize(lane))
        limit = self.dice.choice((1, 2, 8, 100))
        values = (self.dice.choices(range(limit), k=257) * (count // 257 + 1))[:count]
        if parameter.name in self.facts.get("distinct", []):
            values = list(range(count))
        self.values[parameter.name] = sorted(values) if self.content_facts and self.dice.random() < 0.5 else values
        return struct.pack(f"<{count}{lane}", *self.values[parameter.name])[:size]

    def argument(self, parameter: Parameter) -> Argument:
        if parameter.space == "local":
            return Argument("local", bytes(self.byte_size(parameter)))
        if parameter.space != "private" and parameter.type.endswith("*"):
            return Argument("buffer", self.buffer(parameter))
        lane, lanes = layout_of(parameter.type)
        return Argument("value", struct.pack(f"<{lanes}{lane}", *[self.values[parameter.name]] * lanes))

    def holds_throughout(self, fact: str) -> bool:
        for self.values["_"] in range(LARGEST_BUFFER if re.search(r"\b_\b", fact) else 1):
            try:
                if not self.evaluate(fact):
                    return False
            except IndexError:
                break
        return True

    def launch(self, kernel: str) -> Drawn:
        arguments = [self.argument(parameter) for parameter in self.parameters]
        if not all(map(self.holds_throughout, self.content_facts)):
            raise Unsuitable
        size, macros = self.size, ""
        if math.prod(size) > 4 * math.prod(self.local):
            size = [min(size[0], 2 * self.local[0]), *self.local[1:]]
        if size != self.size and re.search("get_global_size|get_num_groups|#include", self.source):
            whole = "".join(f"(d) == {axis} ? {extent}ul : " for axis, extent in enumerate(self.size))
            macros = (f"#define get_global_size(d) ({whole}1ul)\n"
                      "#define get_num_groups(d) (get_global_size(d) / get_local_size(d))\n")
        launch = Launch(kernel, tuple(size), tuple(self.local), tuple(self.offset), arguments)
        return Drawn(launch, macros, self.is_exact)


def draw_launches(dice: random.Random, facts: dict[str, list[str]], source: str, kernel: str,
                  parameters: list[Parameter]) -> list[Drawn]:
    """There are none for a kernel with images, structs or aliases."""
    found: list[Drawn] = []
    for _ in range(0 if any(flag in facts for flag in UNSUPPORTED_FLAGS) else 200):
        try:
            found.append(Draw(dice, facts, source, parameters).launch(kernel))
        except (Unsuitable, ZeroDivisionError, struct.error):
            continue
        except UNREADABLE:
            break
        if len(found) == LAUNCHES:
            break
    return found
