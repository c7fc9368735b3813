"""Runs gridproof, and reads its verdicts and the launches of its witnesses."""
from __future__ import annotations

import json
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from oclgrind import Argument, Launch

# A witness with such a note needs what a simulator cannot be told to give.
LUCK = re.compile("needs an undefined value|nothing has initialised|particular interleaving")
LARGEST_BUFFER = 1 << 20


@dataclass
class Witness:
    kind: str
    needs_luck: bool
    scalars: dict[str, Any]
    launch: Launch | None = None  # None if it is too large to run, or the reproducer passes more than bytes.
    buffers: dict[str, bytes] = field(default_factory=dict)


@dataclass
class Answer:
    verdict: str
    properties: dict[str, str] = field(default_factory=dict)
    reason: str = ""  # Of an error or of an undecided property.
    witnesses: list[Witness] = field(default_factory=list)


def listed_bytes(text: str) -> bytes:
    return bytes(int(number, 0) for number in text.split(",") if number.strip())


def read_host(witness: Witness, kernel: str, sizes: dict[str, Any], host: str) -> None:
    """The host program of a reproducer is the one place that spells out every byte of a launch."""
    memories = {}
    for name, index, fill, size in re.findall(r"// (\w+).*\n.* fill(\d+)\[\] = \{([^}]*)\};\n.*filled\((\d+)u", host):
        if int(size) > LARGEST_BUFFER:
            return
        pattern = listed_bytes(fill)
        contents = bytearray((pattern * (int(size) // len(pattern) + 1))[:int(size)])
        for start, width, value in re.findall(rf"put\(data{index}, (\d+), (\d+), (\w+)ull\)", host):
            contents[int(start):int(start) + int(width)] = int(value, 0).to_bytes(int(width), "little")
        witness.buffers[name] = memories[index] = bytes(contents)
    arguments = []
    for index, local_bytes in re.findall(r"clSetKernelArg\(kernel, (\d+), (?:(\d+)u, NULL)?", host):
        if value := re.search(rf" argument{index}\[\] = \{{([^}}]*)\}}", host):
            arguments.append(Argument("value", listed_bytes(value[1])))
        elif (memory := re.search(rf" argument{index} = window\(memory(\d+), 0u", host)) and memory[1] in memories:
            arguments.append(Argument("buffer", memories.pop(memory[1])))
        elif f" argument{index} = NULL" in host:
            arguments.append(Argument("null"))
        elif local_bytes:
            arguments.append(Argument("local", bytes(min(int(local_bytes), LARGEST_BUFFER))))
        else:
            return
    global_size, local_size, offset = (tuple(sizes[key][:sizes["dimensions"]]) for key in ("global", "local", "offset"))
    witness.launch = Launch(kernel, global_size, local_size, offset, arguments)


def read_answer(result: dict[str, Any], reproducers: Path) -> Answer:
    answer = Answer(result["verdict"], result["properties"], result.get("error", {}).get("message", ""))
    uses: Counter[str] = Counter()
    for finding in result["findings"]:
        if not finding["confirmed"]:
            answer.reason = answer.reason or f"{finding['kind']}: {finding['message']}"
            continue
        witness = Witness(finding["kind"], any(map(LUCK.search, finding["notes"])), finding["launch"]["arguments"])
        folder = f"{result['kernel']}-{finding['kind']}-{finding['sites'][0]['line']}"
        uses[folder] += 1
        for host in (reproducers / (folder if uses[folder] == 1 else f"{folder}-{uses[folder]}")).glob("host.c*"):
            read_host(witness, result["kernel"], finding["launch"], host.read_text())
        answer.witnesses.append(witness)
    return answer


@dataclass(frozen=True)
class Verifier:
    tool: Path
    timeout: float

    def run(self, command: str, suffix: str, source: str, flags: list[str]) -> dict[str, Answer]:
        """By kernel. A file that is refused as a whole has the one key ""."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / f"kernel{suffix}").write_text(source, errors="surrogateescape")
            done = subprocess.run(
                [str(self.tool), command, f"kernel{suffix}", *flags, "--format", "json", "--no-cache", "--no-advice",
                 "-j", "1", "--timeout", str(self.timeout), "--reproducers", "reproducers"],
                cwd=folder, capture_output=True, text=True, check=False)
            if done.returncode not in (0, 1, 2, 3) or not done.stdout:
                return {"": Answer("error", reason=f"exit {done.returncode}: {done.stderr.strip()[:200]}")}
            return {result["kernel"]: read_answer(result, folder / "reproducers")
                    for result in json.loads(done.stdout)["results"]}
