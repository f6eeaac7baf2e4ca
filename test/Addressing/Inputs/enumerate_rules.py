"""Prints 8-bit functions that meet each rule of the planner, and each near miss.

Every combination of operation, flags and extension is written out; whether a
rule applies is for the planner to say.
"""

from collections.abc import Iterator
from itertools import product

EXTENSIONS = ["sext", "zext", "zext nneg"]
WRAP_FLAGS = ["", " nsw", " nuw", " nuw nsw"]
ADDS = [f"add{flags}" for flags in WRAP_FLAGS] + ["or", "or disjoint"]
OPERATIONS = [
    *ADDS,
    *(op + flags for op, flags in product(["sub", "mul", "shl"], WRAP_FLAGS)),
    "xor",
]
EDGES = [1, 2, 3, 7, 64, 126, 127, -128, -127, -64, -2, -1]
ONE, TWO = "i8 %x", "i8 %x, i8 %y"

# A function's integer parameters, and its body.
Case = tuple[str, str]


def store(index: str, extension: str, source: str = "i8", space: int = 1) -> str:
    pointer, root = f"ptr addrspace({space})", "%s" if space == 3 else "%p"
    return f"""
  %{index}.e = {extension} {source} %{index} to i64
  %{index}.a = getelementptr i32, {pointer} {root}, i64 %{index}.e
  store i32 0, {pointer} %{index}.a
"""


def assembly(index: str, extension: str) -> str:
    """An access for which a poison address is not undefined behaviour."""
    return store(index, extension).replace(
        f"store i32 0, ptr addrspace(1) %{index}.a",
        f'call void asm sideeffect "prefetch.L2 [$0];", "l"(ptr addrspace(1) %{index}.a)',
    )


def constants() -> Iterator[Case]:
    for op, extension in product(OPERATIONS, EXTENSIONS):
        for c in range(8) if op.startswith("shl") else range(-128, 128, 5):
            yield ONE, f"%i = {op} i8 %x, {c}" + store("i", extension)
        for inner, c, d in product(ADDS, [3, -128], [1, 7, -1]):
            body = f"%h = {inner} i8 %x, {c}\n%i = {op} i8 %h, {d}"
            yield ONE, body + store("i", extension)


def two_variables() -> Iterator[Case]:
    for op, extension in product(OPERATIONS, EXTENSIONS):
        body = f"%h = add nsw i8 %x, 3\n%i = {op} i8 %h, %y\n%j = {op} i8 %x, %y"
        yield TWO, body + store("i", extension) + store("j", extension)


def ranges() -> Iterator[Case]:
    predicates = ["ult", "ugt", "slt", "sgt"]
    for predicate, bound, op, extension in product(
        predicates, [-100, 0, 31, 100], ["add", "sub", "mul"], EXTENSIONS[:2]
    ):
        # Each constant that takes the bound to an edge, and its neighbours.
        to_edges = [(edge - bound) % 256 for edge in [127, 128, 255, 256]]
        for c in {k + d for k in to_edges for d in [-1, 0, 1]} | {2, 4, 8, 9}:
            test = f"%c = icmp {predicate} i8 %x, {bound}\n"
            use = f"%i = {op} i8 %x, {c % 256}" + store("i", extension)
            branch = "br i1 %c, label %in, label %out\nin:\n"
            yield ONE, f"{test}{branch}{use}br label %out\nout:\n"
            yield ONE, f"{test}call void @llvm.assume(i1 %c)\n{use}"


def neighbours() -> Iterator[Case]:
    """Two accesses, of which the first may or may not vouch for the second."""
    for first, second, op, c in product(EXTENSIONS, EXTENSIONS, ADDS[:3], EDGES):
        indices = f"%i = {op} i8 %x, {c}\n%j = add i8 %x, {c // 2}\n%k = add i8 %x, {c}"
        later = store("j", second) + store("k", second)
        guard = "%c = icmp ult i8 %x, 9\nbr i1 %c, label %in, label %out\nin:"
        yield ONE, indices + store("i", first) + later
        yield ONE, indices + assembly("i", first) + later
        yield ONE, f"{indices}\n{guard}{store('i', first)}br label %out\nout:{later}"
    for op, extension, access in product(ADDS, EXTENSIONS, [store, assembly]):
        indices = f"%i = {op} i8 %x, %y\n%h = {op} i8 %y, -4\n%j = {op} i8 %x, %h"
        yield TWO, indices + assembly("i", extension) + access("j", extension)


def bits() -> Iterator[Case]:
    for extension, c in product(EXTENSIONS, range(-128, 128, 3)):
        for inner in ["shl i8 %x, 2", "and i8 %x, 56", "lshr i8 %x, 3"]:
            for op in ["add", "xor", "or"]:
                body = f"%h = {inner}\n%i = {op} i8 %h, {c}"
                yield ONE, body + store("i", extension)
    for extension, c, op in product(EXTENSIONS, [4, 48, -127], ["xor", "or disjoint"]):
        body = f"%a = and i8 %x, 19\n%b = and i8 %y, 7\n%h = {op} i8 %a, {c}\n"
        yield TWO, body + "%i = xor i8 %h, %b" + store("i", extension)


def windows() -> Iterator[Case]:
    """A multiple of 16, a small term, and constants on each side of a carry."""
    smalls = ["and i8 %y, 5", "lshr i8 %y, 6", "ashr i8 %y, 6", "udiv i8 %y, 50"]
    for small, op, extension, c in product(
        smalls, ["add", "sub"], EXTENSIONS, [10, 11, 12, 13, -6, -5]
    ):
        body = f"%g = shl i8 %x, 4\n%t = {small}\n%h = {op} i8 %g, %t\n"
        later = f"%i = add i8 %h, {c}" + store("i", extension)
        yield TWO, body + later
        if op == "add" and extension == "sext":
            yield TWO, body + store("h", "zext nneg") + later


def quotients() -> Iterator[Case]:
    shifts = product(["lshr", "ashr"], [0, 2, 7])
    divisions = [*shifts, ("udiv", 3), ("udiv", 200)]
    for add, c, (op, d), extension in product(ADDS, EDGES, divisions, EXTENSIONS):
        body = f"%h = {add} i8 %x, {c}\n%i = {op} i8 %h, {d}"
        yield ONE, body + store("i", extension)
    for inner, c, op, extension in product(
        ["shl i8 %x, 1", "shl i8 %x, 3", "and i8 %x, 62", "ashr i8 %x, 1"],
        [*EDGES, 5, 13, 65, 68],
        ["lshr i8 %h, 2", "ashr i8 %h, 2", "udiv i8 %h, 6"],
        EXTENSIONS,
    ):
        body = f"%g = {inner}\n%h = add i8 %g, {c}\n%i = {op}"
        yield ONE, body + store("i", extension)


def casts() -> Iterator[Case]:
    """Chains of extensions, and 32-bit indices spread over their whole range."""
    for inner, outer, op, space in product(EXTENSIONS, EXTENSIONS, ADDS, [1, 3]):
        narrow = f"%h = {op} i8 %x, 5\n%w = {inner} i8 %h to i32\n"
        yield ONE, f"{narrow}%i = {op} i32 %w, -3" + store("i", outer, "i32", space)
        wide = f"%w = {inner} i8 %x to i32\n%h = mul i32 %w, 16843009\n"
        yield ONE, f"{wide}%i = {op} i32 %h, 8421505" + store("i", outer, "i32", space)


def loops() -> Iterator[Case]:
    """A product with %wide makes a bumped pointer worth having."""
    exits = ["ne i8 %count.next, 12", "ne i8 %count, %x", "slt i8 %next, 90"]
    for add, step, extension, exit_test in product(
        ADDS[:4], [1, 4, -3, "%x"], EXTENSIONS, exits
    ):
        yield (
            "i8 %x, i64 %wide",
            f"""br label %loop
loop:
  %i = phi i8 [%x, %entry], [%next, %loop]
  %count = phi i8 [0, %entry], [%count.next, %loop]
  %e = {extension} i8 %i to i64
  %row = mul i64 %e, %wide
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %row
  store i8 %i, ptr addrspace(1) %a
  %next = {add} i8 %i, {step}
  %count.next = add i8 %count, 4
  %more = icmp {exit_test}
  br i1 %more, label %loop, label %out
out:
""",
        )


def carried_quotients() -> Iterator[Case]:
    for add, step, shift, space in product(ADDS[:4], [4, 6, -8], [1, 2, 3], [1, 3]):
        root = "%s" if space == 3 else "%p"
        yield (
            "i8 %x, i64 %wide",
            f"""br label %loop
loop:
  %i = phi i8 [%x, %entry], [%next, %loop]
  %q = lshr i8 %i, {shift}
  %e = zext i8 %q to i64
  %row = mul i64 %e, %wide
  %a = getelementptr i32, ptr addrspace({space}) {root}, i64 %row
  store i8 %i, ptr addrspace({space}) %a
  %next = {add} i8 %i, {step}
  %ahead = add i8 %i, 3
  %done = icmp eq i8 %ahead, 7
  br i1 %done, label %out, label %loop
out:
  store i8 %next, ptr addrspace(1) %p
""",
        )


def divisions() -> Iterator[Case]:
    for op, left, right, shift in product(
        ["udiv", "urem", "sdiv", "srem"], EXTENSIONS[:2], EXTENSIONS[:2], [24, 25]
    ):
        yield (
            TWO,
            f"""%a = {left} i8 %x to i64
  %b = {right} i8 %y to i64
  %big = shl nsw i64 %a, {shift}
  %q = {op} i64 %big, %b
  store i64 %q, ptr addrspace(1) %p
""",
        )


def main() -> None:
    print('target triple = "nvptx64-nvidia-cuda"')
    families = [constants, two_variables, ranges, neighbours, bits, windows]
    for family in [*families, quotients, casts, loops, carried_quotients, divisions]:
        for number, (integers, body) in enumerate(family()):
            parameters = f"ptr addrspace(1) %p, ptr addrspace(3) %s, {integers}"
            print(f"define void @{family.__name__}.{number}({parameters}) {{")
            print(f"entry:\n{body}ret void\n}}")


main()
