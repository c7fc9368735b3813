"""Oclgrind as a judge. One process runs many launches, as starting it costs more than a tiny launch does.

Run as a script, this is that process: it takes requests on standard input and calls Oclgrind's OpenCL API.
"""
from __future__ import annotations

import ctypes
import os
import pickle
import re
import resource
import signal
import subprocess
import sys
import tempfile
from ctypes import byref, c_size_t, c_uint64, c_void_p
from functools import partial
from typing import Any, NamedTuple

CPU_SECONDS_FOR_LAUNCH, LONGEST_LOG = 1.5, 1 << 16
# Oclgrind exits with 0 whatever it finds. A kernel prints "@unmet" if a launch breaks its precondition.
SYMPTOMS = {"race": r"data race at", "bounds": r"^Invalid (read|write)|exceeds static array size",
            "divergence": r"divergence detected", "unmet": r"@unmet", "unsupported": r"FATAL ERROR"}


class Argument(NamedTuple):
    kind: str  # value, buffer, local or null
    contents: bytes = b""


class Launch(NamedTuple):
    kernel: str
    global_size: tuple[int, ...]
    local_size: tuple[int, ...]
    offset: tuple[int, ...]
    arguments: list[Argument]


class Parameter(NamedTuple):
    name: str
    type: str
    space: str  # global, local, constant or private


class Oclgrind:
    def __init__(self, same_value_writes_race: bool = True):
        self.command = ["oclgrind", "--data-races", *(["--uniform-writes"] if same_value_writes_race else []),
                        "--num-threads", "1", "--max-errors", "1000000000", sys.executable, __file__]
        self.process: subprocess.Popen[bytes] | None = None
        self.was_too_slow = False
        self.log = tempfile.TemporaryFile(buffering=0)

    def request(self, *request: Any) -> Any:
        """None if Oclgrind crashes, runs too long or refuses."""
        if self.process is None:
            self.process = subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                            stderr=self.log)
        assert self.process.stdin and self.process.stdout
        pickle.dump(request, self.process.stdin)
        self.process.stdin.flush()
        try:
            return pickle.load(self.process.stdout)
        except EOFError:
            self.close()
            return None

    def close(self) -> None:
        if self.process:
            self.process.communicate()
            self.was_too_slow = self.process.returncode == -signal.SIGPROF
        self.process = None

    def kernels(self, source: str, options: str) -> dict[str, list[Parameter]]:
        found = self.request(source, options, None) or {}
        return {name: [Parameter(*each) for each in parameters] for name, parameters in found.items()}

    def run(self, source: str, options: str, launch: Launch, ignored: str = "") -> set[str] | None:
        """The symptoms that it reports. None if it gives no answer."""
        self.log.seek(0)
        self.log.truncate()
        has_ended = self.request(source, options, tuple(launch))
        self.log.seek(0)
        text = self.log.read().decode(errors="replace")
        seen = {symptom for symptom, pattern in SYMPTOMS.items() if re.search(pattern, text, re.M)} - {ignored}
        return seen if (has_ended or seen) and not seen & {"unsupported", "unmet"} else None


class Device:
    def __init__(self) -> None:
        self.api = ctypes.CDLL(None)
        self.device, platform = c_void_p(), c_void_p()
        self.api.clGetPlatformIDs(1, byref(platform), None)
        self.api.clGetDeviceIDs(platform, c_uint64(0xFFFFFFFF), 1, byref(self.device), None)
        self.context = self.create("Context", None, 1, byref(self.device), None, None)
        self.queue = self.create("CommandQueue", self.context, self.device, c_uint64(0))
        self.built = ("", "")
        self.program = c_void_p()
        self.is_built = False

    def create(self, what: str, *arguments: Any) -> c_void_p:
        function = getattr(self.api, "clCreate" + what)
        function.restype = c_void_p
        return c_void_p(function(*arguments, None))

    def build(self, source: str, options: str) -> bool:
        if self.built != (source, options):
            if self.program:
                self.api.clReleaseProgram(self.program)
            self.built = source, options
            text = ctypes.c_char_p(source.encode(errors="surrogateescape"))
            self.program = self.create("ProgramWithSource", self.context, 1, byref(text), None)
            flags = f"-cl-opt-disable -cl-kernel-arg-info -w {options}".encode()
            self.is_built = self.api.clBuildProgram(self.program, 1, byref(self.device), flags, None, None) == 0
        return self.is_built

    @staticmethod
    def info(function: Any, *subject: Any) -> bytes:
        answer = ctypes.create_string_buffer(1 << 16)
        function(*subject, c_size_t(len(answer)), answer, None)
        return answer.value

    def kernels(self) -> dict[str, list[tuple[str, str, str]]]:
        kernel_names, argument_count, address_space, type_name, name = 0x1168, 0x1191, 0x1196, 0x1198, 0x119A
        spaces = {0x119B: "global", 0x119C: "local", 0x119D: "constant", 0x119E: "private"}
        found: dict[str, list[tuple[str, str, str]]] = {}
        for each in filter(None, self.info(self.api.clGetProgramInfo, self.program, kernel_names).split(b";")):
            kernel = self.create("Kernel", self.program, each)
            found[each.decode()] = []
            for index in range(int.from_bytes(self.info(self.api.clGetKernelInfo, kernel, argument_count), "little")):
                about = partial(self.info, self.api.clGetKernelArgInfo, kernel, index)
                space = spaces[int.from_bytes(about(address_space), "little")]
                found[each.decode()].append((about(name).decode(), about(type_name).decode(), space))
            self.api.clReleaseKernel(kernel)
        return found

    def run(self, launch: Launch) -> bool:
        read_write_copied = c_uint64(1 | 1 << 5)
        kernel = self.create("Kernel", self.program, launch.kernel.encode())
        buffers, failed = [], False
        for index, (kind, contents) in enumerate(launch.arguments):
            size, value = len(contents), contents if kind == "value" else None
            if kind in ("buffer", "null"):
                buffers.append(self.create("Buffer", self.context, read_write_copied, c_size_t(size), contents)
                               if contents else c_void_p())
                size, value = ctypes.sizeof(c_void_p), bytes(buffers[-1])
            failed |= self.api.clSetKernelArg(kernel, index, c_size_t(size), value) != 0
        sizes = [(c_size_t * 3)(*each) for each in (launch.offset, launch.global_size, launch.local_size)]
        dimensions = len(launch.global_size)
        failed = failed or self.api.clEnqueueNDRangeKernel(self.queue, kernel, dimensions, *sizes, 0, None, None) != 0
        self.api.clFinish(self.queue)
        self.api.fflush(None)
        for buffer in filter(None, buffers):
            self.api.clReleaseMemObject(buffer)
        self.api.clReleaseKernel(kernel)
        return not failed


def serve() -> None:
    """It dies at either limit, and what it has reported by then still counts."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_FSIZE, (LONGEST_LOG, LONGEST_LOG))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    device = Device()
    while sys.stdin.buffer.peek(1):  # type: ignore[attr-defined]
        source, options, launch = pickle.load(sys.stdin.buffer)
        reply: Any = device.build(source, options)
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_FOR_LAUNCH)
        if reply:
            reply = device.run(Launch(*launch)) if launch else device.kernels()
        signal.setitimer(signal.ITIMER_PROF, 0)
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    serve()
