"""Wraps every llvm.nvvm intrinsic in a kernel.

The signatures come from LLVM's own IntrinsicsNVVM.td, not from PTXFold's table,
so an intrinsic that the table lacks still gets a wrapper.
"""

import itertools
import json
import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Records = dict[str, Any]

# These stand for no instruction, or need more than a kernel around them.
NOT_WRAPPED = re.compile(r"llvm\.nvvm\.(reflect|compiler\.|texsurf\.|internal\.)")

SCALARS = {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double"}

WORD_VECTOR = re.compile(r"<(\d+) x (i32|i64|float|double)>")

# The types to try for an overloaded one. Stock LLVM decides which exist.
OVERLOADS = {
    "llvm_anyint_ty": ["i16", "i32", "i64"],
    "llvm_anyfloat_ty": [*SCALARS.values(), "<2 x half>", "<2 x bfloat>"],
    "llvm_anyptr_ty": ["ptr", "ptr addrspace(1)", "ptr addrspace(3)"],
}
FURTHER_OVERLOADS = {
    ("ldu.global", "llvm_anyint_ty"): ["i8"]
    + [f"<{n} x i{bits}>" for n in (2, 4) for bits in (8, 16, 32)]
    + ["<2 x i64>", "<8 x i16>", "<16 x i8>"],
    ("ldu.global", "llvm_anyfloat_ty"): [
        "<2 x float>",
        "<4 x float>",
        "<2 x double>",
        "<4 x half>",
        "<8 x half>",
    ],
    ("atomic", "llvm_anyptr_ty"): ["ptr addrspace(7)"],
    ("prefetch.tensormap", "llvm_anyptr_ty"): [
        "ptr addrspace(4)",
        "ptr addrspace(101)",
    ],
}

# Values for immediate arguments that declare no usable range.
IMMEDIATES = {
    "applypriority": [128],
    "discard": [128],
    "pm.event": [1, 0x8001],
    "setmaxnreg": [24, 256],
    "st.bulk": [0],
}


@dataclass(frozen=True)
class Wrapper:
    """One call: an intrinsic, one overload of it, one setting of its flags."""

    kernel: str
    intrinsic: str
    results: tuple[str, ...]
    # Each argument's type, and its value if it is a constant.
    arguments: tuple[tuple[str, str | None], ...]
    overloads: tuple[str, ...]
    # Whether scalar arguments are constants, and addresses have an offset.
    literal: bool

    def __str__(self) -> str:
        constants = [value for _, value in self.arguments if value]
        return self.callee + (f" [{', '.join(constants)}]" if constants else "")

    @property
    def callee(self) -> str:
        return ".".join([self.intrinsic, *map(mangle, self.overloads)])

    @property
    def result_type(self) -> str:
        if len(self.results) > 1:
            return "{" + ", ".join(self.results) + "}"
        return self.results[0] if self.results else "void"

    def declaration(self) -> str:
        types = ", ".join(type_ for type_, _ in self.arguments)
        return f"declare {self.result_type} @{self.callee}({types})"

    def definition(self) -> str:
        body = Body()
        operands = [
            f"{type_} {value or body.read(type_, 128 if self.literal else 0)}"
            for type_, value in self.arguments
        ]
        call = f"call {self.result_type} @{self.callee}({', '.join(operands)})"
        if not self.results:
            body.lines.append(call)
        elif len(self.results) == 1:
            body.write(self.result_type, body.add(call))
        else:
            results = f"{self.result_type} {body.add(call)}"
            for index, type_ in enumerate(self.results):
                body.write(type_, body.add(f"extractvalue {results}, {index}"))
        head = f"define ptx_kernel void @{self.kernel}(ptr addrspace(1) %io) {{"
        return "\n  ".join([head, *body.lines, "ret void"]) + "\n}"


class Body:
    """Values come and go one register at a time, by volatile accesses, which
    leaves a back end nothing to choose but the intrinsic's own code."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.offsets = itertools.count(0, 16)

    def add(self, instruction: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def next_slot(self) -> str:
        offset = next(self.offsets)
        slot = self.add(f"getelementptr i8, ptr addrspace(1) %io, i64 {offset}")
        return f"ptr addrspace(1) {slot}, align 16"

    def read(self, type_: str, offset: int = 0) -> str:
        if type_ == "i1":
            return self.add(f"icmp sgt i32 {self.read('i32')}, 0")
        if type_ == "i128":
            return self.add(f"bitcast <2 x i64> {self.read('<2 x i64>')} to i128")
        if vector := WORD_VECTOR.fullmatch(type_):
            value = "poison"
            for lane in range(int(vector[1])):
                element = f"{vector[2]} {self.read(vector[2])}"
                value = self.add(
                    f"insertelement {type_} {value}, {element}, i32 {lane}"
                )
            return value
        value = self.add(f"load volatile {type_}, {self.next_slot()}")
        if offset and type_.startswith("ptr"):
            return self.add(f"getelementptr i8, {type_} {value}, i32 {offset}")
        return value

    def write(self, type_: str, value: str) -> None:
        if type_ == "i1":
            self.write("i32", self.add(f"select i1 {value}, i32 3, i32 8"))
        elif vector := WORD_VECTOR.fullmatch(type_):
            for lane in range(int(vector[1])):
                element = self.add(f"extractelement {type_} {value}, i32 {lane}")
                self.write(vector[2], element)
        else:
            self.lines.append(f"store volatile {type_} {value}, {self.next_slot()}")


def module(wrappers: Iterable[Wrapper]) -> str:
    lines = []
    for wrapper in wrappers:
        lines += [wrapper.declaration(), wrapper.definition()]
    return "\n".join(dict.fromkeys(lines)) + "\n"


def mangle(type_: str) -> str:
    if vector := re.fullmatch(r"<(\d+) x (\w+)>", type_):
        return f"v{vector[1]}{mangle(vector[2])}"
    if type_.startswith("ptr"):
        return "p" + (re.sub(r"\D", "", type_) or "0")
    return {name: short for short, name in SCALARS.items()}.get(type_, type_)


def ir_type(records: Records, name: str, overloads: tuple[str, ...]) -> str:
    record = records[name]
    if "LLVMMatchType" in record["!superclasses"]:
        return overloads[int(record["Number"])]
    if "LLVMQualPointerType" in record["!superclasses"]:
        signature = record["Sig"]
        return f"ptr addrspace({signature[1]})" if len(signature) > 1 else "ptr"
    short = str(record["VT"]["def"])
    if vector := re.fullmatch(r"v(\d+)(\w+)", short):
        return f"<{vector[1]} x {SCALARS.get(vector[2], vector[2])}>"
    return SCALARS.get(short, short)


def flag_values(records: Records, record: Records, name: str) -> dict[int, list[str]]:
    """The values to try for each immediate argument."""
    properties = [records[entry["def"]] for entry in record["IntrProperties"]]
    ranges = {
        entry["ArgNo"]: list(range(entry["Lower"], entry["Upper"]))
        for entry in properties
        if "Range" in entry["!superclasses"] and entry["ArgNo"] > 0
    }
    listed = next((v for part, v in IMMEDIATES.items() if part in name), None)
    flags = {}
    for entry in properties:
        if "ImmArg" not in entry["!superclasses"]:
            continue
        index = entry["ArgNo"] - 1
        values = listed or ranges.get(entry["ArgNo"], [0, 1])
        if "scale_d" in name and len(values) == 16:
            values = [15]
        flags[index] = [str(value) for value in values]
    if "ldu.global" in name:
        flags[1] = ["16"]
    return flags


def constant(name: str, type_: str, index: int) -> str | None:
    """A value that tells argument `index` from its neighbors."""
    if type_ == "i1":
        return "true"
    if re.fullmatch(r"i\d+", type_):
        # A barrier's number is below 16, and a partial copy at most 4 bytes.
        if ("barrier.cta" in name and index == 0) or "shared.global" in name:
            return "3"
        return str(32 * (index + 1))
    return f"{index}.5" if type_ in SCALARS.values() else None


def variants(records: Records, key: str, constants: bool) -> Iterator[Wrapper]:
    record = records[key]
    name = record["LLVMName"] or "llvm." + key.removeprefix("int_").replace("_", ".")
    if NOT_WRAPPED.match(name):
        return
    slots = [entry["def"] for entry in record["RetTypes"] + record["ParamTypes"]]
    choices = [
        OVERLOADS[slot]
        + [
            type_
            for (part, kind), types in FURTHER_OVERLOADS.items()
            if part in name and kind == slot
            for type_ in types
        ]
        for slot in slots
        if slot in OVERLOADS
    ]
    flags = flag_values(records, record, name)
    count = len(record["RetTypes"])
    combinations = itertools.product(
        itertools.product(*choices), itertools.product(*flags.values())
    )
    for number, (overloads, values) in enumerate(combinations):
        pending = iter(overloads)
        types = [
            next(pending) if slot in OVERLOADS else ir_type(records, slot, overloads)
            for slot in slots
        ]
        fixed = dict(zip(flags, values))
        arguments = tuple(
            (
                type_,
                fixed.get(index, constant(name, type_, index) if constants else None),
            )
            for index, type_ in enumerate(types[count:])
        )
        kernel = f"{key.removeprefix('int_nvvm_')}__{number}"
        results = tuple(types[:count])
        yield Wrapper(kernel, name, results, arguments, overloads, constants)


def all_wrappers(tblgen: Path, include: Path, constants: bool) -> list[Wrapper]:
    """With `constants`, scalar arguments are constants, not parameters."""
    source = """#define TEST_INTRINSICS_SUPPRESS_DEFS
        include "llvm/IR/Intrinsics.td"
        include "llvm/IR/IntrinsicsNVVM.td"
    """
    records = json.loads(
        subprocess.check_output(
            [tblgen, "-I", include, "--dump-json"], input=source, text=True
        )
    )
    return [
        wrapper
        for key in records["!instanceof"]["Intrinsic"]
        for wrapper in variants(records, key, constants)
    ]
