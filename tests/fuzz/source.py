"""Prints a program as OpenCL C or CUDA, and its launch as facts."""
from __future__ import annotations

from tree import LOCAL_FENCE, GLOBAL_FENCE, TYPES, Array, Node, Program

CUDA_TYPES = {"char": "signed char", "uchar": "unsigned char", "ushort": "unsigned short", "uint": "unsigned",
              "long": "long long", "ulong": "unsigned long long"}
CUDA_QUERIES = {"local_id": "threadIdx.{0}", "group_id": "blockIdx.{0}", "local_size": "blockDim.{0}",
                "num_groups": "gridDim.{0}", "global_id": "(blockIdx.{0} * blockDim.{0} + threadIdx.{0})",
                "global_size": "(gridDim.{0} * blockDim.{0})"}
ATOMICS = {  # OpenCL, CUDA
    "add": ("atomic_add({0}, {1})", "atomicAdd({0}, {1})"),
    "sub": ("atomic_sub({0}, {1})", "atomicSub({0}, {1})"),
    "inc": ("atomic_inc({0})", "atomicInc({0}, {1})"),
    "max": ("atomic_max({0}, {1})", "atomicMax({0}, {1})"),
    "xor": ("atomic_xor({0}, {1})", "atomicXor({0}, {1})"),
}
WARP_OPERATIONS = {
    "sync": "__syncwarp({mask});",
    "ballot": "{to} = __ballot_sync({mask}, {value} != 0);",
    "index": "{to} = __shfl_sync({mask}, (int){value}, {lane});",
    "xor": "{to} = __shfl_xor_sync({mask}, (int){value}, {lane});",
    "down": "{to} = __shfl_down_sync({mask}, (int){value}, {lane});",
    "up": "{to} = __shfl_up_sync({mask}, (int){value}, {lane});",
}
FENCES = {LOCAL_FENCE: "CLK_LOCAL_MEM_FENCE", GLOBAL_FENCE: "CLK_GLOBAL_MEM_FENCE"}
SCALARS = {"n": "int", "m": "int", "w": "uint"}


class Printer:
    def __init__(self, program: Program):
        self.program = program
        self.is_cuda = program.is_cuda

    def type(self, name: str) -> str:
        return CUDA_TYPES.get(name, name) if self.is_cuda else name

    def place(self, access: Node) -> str:
        index = self.bare(access.children[0])
        if not access.detail:
            return f"{access.name}[{index}]"
        space = "" if self.is_cuda else f"__{self.program.arrays[access.name].space} "
        return f"(({space}{self.type(access.detail)} *){access.name})[{index}]"

    def call(self, call: Node) -> str:
        if len(call.children) == 1:
            name = {"popcount": "__popc", "clz": "__clz"}[call.name] if self.is_cuda else call.name
            return f"(({self.type('uint')}){name}(({self.type('uint')}){self.expression(call.children[0])}))"
        common = self.type(next(name for name, each in TYPES.items() if each == self.program.type_of(call)))
        return f"{call.name}({', '.join(f'({common}){self.expression(each)}' for each in call.children)})"

    def expression(self, each: Node) -> str:
        if each.kind == "load":
            if not each.detail.isdigit():
                return self.place(each)
            return f"vload{each.detail}({self.bare(each.children[0])}, {each.name}).y"
        if each.kind == "call":
            return self.call(each)
        parts = [self.expression(child) for child in each.children]
        if each.kind == "constant":
            if each.name == "int" and each.value > -2 ** 31:
                return str(each.value) if each.value >= 0 else f"({each.value})"
            return f"{each.value}u" if each.name == "uint" else f"(({self.type(each.name)}){each.value % 2 ** 64}ul)"
        if each.kind == "query":
            return (CUDA_QUERIES[each.name] if self.is_cuda else "get_{1}({2})").format(
                "xy"[each.value], each.name, each.value)
        if each.kind == "cast":
            return f"(({self.type(each.name)}){parts[0]})"
        if each.kind == "select":
            return f"({parts[0]} ? {parts[1]} : {parts[2]})"
        return f"({parts[0]} {each.name} {parts[1]})" if parts else each.name

    def bare(self, each: Node) -> str:
        text = self.expression(each)
        return text[1:-1] if each.kind in ("binary", "cast", "select") else text

    def store(self, store: Node) -> str:
        index, value = map(self.bare, store.children)
        if not store.detail.isdigit():
            return f"{self.place(store)} = {value};"
        vector = self.program.arrays[store.name].element + store.detail
        if self.is_cuda:
            return f"(({vector} *){store.name})[{index}] = make_{vector}({', '.join([value] * int(store.detail))});"
        return f"vstore{store.detail}(({vector})(({vector[:-1]})({value})), {index}, {store.name});"

    def simple(self, each: Node) -> str:
        parts = [self.expression(child) for child in each.children]
        if each.kind == "assign":
            return f"{each.name} = {self.bare(each.children[0])};"
        if each.kind == "store":
            return self.store(each)
        if each.kind == "atomic":
            operand = f"({self.type(self.program.arrays[each.name].element)}){parts[2]}"
            return f"{parts[0]} = {ATOMICS[each.detail][self.is_cuda].format(f'&{each.name}[{parts[1]}]', operand)};"
        if each.kind == "warp":
            return WARP_OPERATIONS[each.name].format(to=parts[0], mask=parts[1], value=parts[2], lane=each.value)
        if each.kind == "count":
            return f"{parts[0]} = __syncthreads_count({parts[1]} != 0);"
        if each.kind == "barrier":
            flags = " | ".join(name for bit, name in FENCES.items() if each.value & bit)
            return "__syncthreads();" if self.is_cuda else f"barrier({flags});"
        return f"{each.name};"

    def statement(self, each: Node) -> list[str]:
        def inner(body: Node) -> list[str]:
            return ["    " + line for line in self.statement(body)]

        def listed(assignments: Node) -> str:
            return ", ".join(line[:-1] for line in self.statement(assignments))

        if each.kind == "block":
            return [line for child in each.children for line in self.statement(child)]
        if each.kind == "if":
            condition, then, otherwise = each.children
            rest = ["} else {", *inner(otherwise)] if inner(otherwise) else []
            return [f"if ({self.bare(condition)}) {{", *inner(then), *rest, "}"]
        if each.kind != "loop":
            return [self.simple(each)]
        start, condition, step, body = each.children
        if each.name == "for":
            return [f"for ({listed(start)}; {self.bare(condition)}; {listed(step)}) {{", *inner(body), "}"]
        test = ", ".join(filter(None, [listed(step), self.bare(condition)]))
        return [*self.statement(start), "do {", *inner(body), f"}} while ({test});"]

    def kernel(self) -> str:
        program = self.program
        qualifiers = {"global": "__global ", "local": "__local ", "private": ""}
        if self.is_cuda:
            qualifiers = {"global": "", "local": "__shared__ __align__(16) ", "private": "__align__(16) "}
        parameters, declarations = [], []
        for name, array in program.used_arrays().items():
            typed = qualifiers[array.space] + self.type(array.element)
            if array.space == "global":
                parameters.append(f"{typed} *{name}")
            else:
                declarations.append(f"{typed} {name}[{array.size[0]}];")
        parameters += [f"{self.type(type_name)} {name}" for name, type_name in SCALARS.items()]
        names = program.names() - set(SCALARS)
        declarations += [f"{self.type(type_name)} {name} = 0;" for name, type_name in program.variables.items()
                         if name in names]
        lines = ["    " + line for line in declarations + self.statement(program.body)]
        head = f"{'__global__' if self.is_cuda else '__kernel'} void {program.name}({', '.join(parameters)})"
        return "\n".join([head, "{", *lines, "}", ""])


def kernel_source(program: Program) -> str:
    return Printer(program).kernel()


def size_text(array: Array) -> str:
    fixed, *slopes = array.size
    return "+".join([*(f"{slope}*{name}" for slope, name in zip(slopes, "nm") if slope), str(fixed)]).replace("+-", "-")


def facts_of(program: Program) -> list[tuple[str, str]]:
    """Each as the name of a flag or a clause, and its value."""
    arrays = program.used_arrays()
    facts = [("groups", str(program.groups)), ("local", "{},{}".format(*program.local).removesuffix(",1"))]
    if program.offset:
        facts.append(("offset", str(program.offset)))
    facts += [("buffer", f"{name}={size_text(array)}") for name, array in arrays.items() if array.space == "global"]
    facts += [("requires", f"{name} >= {low} && {name} <= {high}")
              for name, (low, high) in program.declared_ranges().items()]
    if "in" in arrays and program.input_limit:
        facts.append(("requires", f"in[_] >= 0 && in[_] < {program.input_limit}"))
    if "count" in arrays and program.counts_from_zero:
        facts.append(("requires", "count[0] == 0" if arrays["count"].size == (1, 0, 0) else "count[_] == 0"))
    if "key" in arrays:
        facts.append(("distinct", "key"))
    return facts
