"""Reduces a wrapper's PTX to the instructions that its intrinsic became."""

import re

REGISTER = re.compile(r"%(?:p|rs|r|rd)\d+\b")
# How a wrapper reads an argument or writes a result.
ACCESS = re.compile(r"(?:ld|st)\.volatile.*\[%rd\d+(?:\+(\d+))?\]")
# How it turns an integer into a predicate, and back.
ARGUMENT_TEST = re.compile(r"setp\.gt\.s32 (%p\d+), (%r\d+), 0")
RESULT_TEST = re.compile(r"selp\.\w+ (%r\d+), 3, 8, (%p\d+)")
FRAME = re.compile(r"ld\.param|ret$|\.reg")


def normalize(kernel: str) -> str:
    """Names each register after the slot that it comes from or goes to, and
    sorts each instruction's modifiers."""
    body = re.sub(r"//.*", "", kernel).partition("\n{")[2]
    for temporary in re.findall(r"\.reg\s+\.b\d+\s+(%?\w+);", body):
        body = re.sub(rf"(?<![\w%]){temporary}\b", "temporary", body)
    # These do the same whatever the sign or kind of their type.
    body = re.sub(r"\b(mov|ldu\.global)\.[su](\d+)", r"\1.b\2", body)
    names: dict[str, str] = {}
    predicates: dict[str, str] = {}
    kept = []
    for text in body.split(";"):
        statement = " ".join(text.split()).lstrip("{} ")
        if access := ACCESS.match(statement):
            value = re.sub(r"\[.*\]", "", statement)
            names |= dict.fromkeys(REGISTER.findall(value), f"slot{access[1] or 0}")
        elif test := ARGUMENT_TEST.match(statement):
            predicates[test[1]] = test[2]
        elif test := RESULT_TEST.match(statement):
            predicates[test[2]] = test[1]
        elif statement and not FRAME.match(statement):
            kept.append(statement)
    names |= {p: names.get(integer, "other") for p, integer in predicates.items()}

    def spell(statement: str) -> str:
        opcode, _, operands = statement.partition(" ")
        name, *modifiers = opcode.split(".")
        # The types' order has a meaning; that of the other modifiers has none.
        modifiers.sort(key=lambda m: "" if re.match(r"[bsufe]\d|[bt]f\d", m) else m)
        operands = REGISTER.sub(lambda r: names.get(r[0], "other"), operands)
        return ".".join([name, *modifiers]) + " " + operands.replace(" ", "")

    return "\n".join(map(spell, kept))
