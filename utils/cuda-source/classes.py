"""Cases about where a class keeps its members, and what they start with."""

from dataclasses import dataclass, field

from cases import INTEGERS, NUMBERS, SCALARS, Case, Scalar

BIT_FIELDS = [scalar for scalar in SCALARS if scalar.kind != "float"]


@dataclass(frozen=True)
class Leaf:
    """A scalar within an object. The path follows the object's name."""

    path: str
    scalar: Scalar

    def within(self, path: str) -> "Leaf":
        return Leaf(path + self.path, self.scalar)


@dataclass
class Class:
    name: str
    leaves: list[Leaf] = field(default_factory=list)
    # The paths of the members that are classes.
    parts: list[str] = field(default_factory=list)
    # The direct and indirect bases, and whether each is virtual.
    bases: dict[str, bool] = field(default_factory=dict)
    has_table: bool = False
    is_packed: bool = False


def bit_width(case: Case, scalar: Scalar) -> int:
    least = 8 if scalar.kind == "enum" else 1
    return case.pick([case.between(least, scalar.bits), min(scalar.bits, 32), least])


def inherit(case: Case, made: Class, earlier: list[Class]) -> str:
    names = []
    for base in case.random.sample(earlier, min(len(earlier), case.between(0, 2))):
        is_virtual = case.chance(25)
        bases = {**base.bases, base.name: is_virtual}
        # Only a virtual base may be reached twice.
        shared = bases.keys() & made.bases.keys()
        if not all(bases[name] and made.bases[name] for name in shared):
            continue
        names.append("virtual " * is_virtual + base.name)
        made.bases.update(bases)
        made.leaves += [leaf for leaf in base.leaves if leaf not in made.leaves]
        made.has_table |= is_virtual or base.has_table
    return " : " + ", ".join(names) if names else ""


def scalar_member(case: Case, made: Class) -> str:
    name, scalar = case.name("m"), case.pick(SCALARS)
    form = case.pick(["plain", "bits", "bits", "array", "aligned", "alias", "union"])
    if form == "bits":
        scalar = case.pick(BIT_FIELDS)
        made.leaves.append(Leaf(f".{name}", scalar))
        gap = case.pick(["", "", f" {case.pick(INTEGERS).name} : {case.pick('035')};"])
        return f"{scalar.name} {name} : {bit_width(case, scalar)};{gap}"
    if form == "array" and not made.is_packed:
        made.leaves.append(Leaf(f".{name}[One]", scalar))
        return f"{scalar.name} {name}[{case.between(2, 3)}];"
    made.leaves.append(Leaf(f".{name}", scalar))
    if form == "plain" or made.is_packed:
        return f"{scalar.name} {name};"
    alignment = case.pick([8, 16, 32])
    if form == "aligned":
        return f"alignas({alignment}) {scalar.name} {name};"
    if form == "union":
        other = f"{case.pick(NUMBERS).name} {case.name('u')}[{case.between(1, 3)}]"
        return (
            f"union {{ {other}; struct {{ char {name}a; {scalar.name} {name}; }}; }};"
        )
    alias = case.name("Alias")
    aligned = f"__attribute__((aligned({alignment})))"
    if scalar.kind != "enum" and case.chance(50):
        case.declarations.append(f"using {alias} = {scalar.name} {aligned};")
    else:
        case.declarations.append(f"typedef {scalar.name} {alias} {aligned};")
    return f"{alias} {name};"


def class_member(case: Case, made: Class, inner: Class) -> str:
    name = case.name("m")
    bounds, index = case.pick([("", ""), ("", ""), ("[2]", "[One]")])
    if not inner.leaves and case.chance(30):
        bounds, index = "[2][3]", "[One][2]"
    made.leaves += [leaf.within(f".{name}{index}") for leaf in inner.leaves[-3:]]
    made.parts.append(f".{name}{index}")
    made.has_table |= inner.has_table
    # Beside a virtual base, nvcc's PTX gets such a member wrong.
    may_overlap = case.standard >= 20 and not bounds and not made.has_table
    may_overlap &= case.chance(50)
    return "[[no_unique_address]] " * may_overlap + f"{inner.name} {name}{bounds};"


def define_class(case: Case, earlier: list[Class]) -> Class:
    made = Class(case.name("Class"), is_packed=case.chance(15))
    bases = "" if made.is_packed else inherit(case, made, earlier)
    lines = []
    for _ in case.times(1, 4) if case.chance(75) else ():
        if earlier and not made.is_packed and case.chance(35):
            lines.append(class_member(case, made, case.pick(earlier)))
        else:
            lines.append(scalar_member(case, made))
    # These decide whether another class may use the padding at the end.
    special = [f"__device__ {made.name}() {{}}", f"{made.name}() = default;", "", ""]
    lines.append(case.pick(special))
    if not made.is_packed and case.chance(10):
        lines.append(f"virtual __device__ void {case.name('act')}() {{}}")
        made.has_table = True

    before = after = attribute = ""
    if made.is_packed and case.chance(50):
        before = f"#pragma pack(push, {case.pick('124')})\n"
        after = "\n#pragma pack(pop)"
    elif made.is_packed:
        attribute = "__attribute__((packed)) "
    elif case.chance(10):
        attribute = f"__align__({case.pick([4, 16, 64])}) "
    members = "".join(f"\n  {line}" for line in lines if line)
    head = f"struct {attribute}{made.name}{bases}"
    case.declarations.append(f"{before}{head} {{{members}\n}};{after}")
    return made


def layouts(case: Case) -> None:
    """Observes a class through addresses, the bytes that a store changes and copies."""
    defined: list[Class] = []
    for _ in case.times(2, 5):
        defined.append(define_class(case, defined))
    last = defined[-1]
    memory, size = case.name("Memory"), f"sizeof({last.name})"
    case.declarations.append(f"__device__ __align__(64) char {memory}[3][{size}];")
    changes = f"changes({memory}[0], {memory}[2], {size})"
    case.body += [
        f"auto &A = *hide(new ({memory}[0]) {last.name});",
        f"auto &B = *hide(new ({memory}[1]) {last.name});",
        f"{changes};",
    ]
    # For a few classes, nvcc's PTX contradicts its own sizeof. They are skipped.
    case.body.append("if (distance(&A, &A + One) != sizeof A) __trap();")
    case.show("sizeof A")
    for part in last.parts:
        case.show(f"distance(&A, &A{part})")
    for base in last.bases:
        case.show(f"distance(&A, static_cast<{base} *>(&A))")
    leaves = last.leaves[-8:]
    for leaf in leaves:
        case.body.append(f"A{leaf.path} = {case.unknown(leaf.scalar)};")
        case.show(changes)

    # A copy of a base must leave alone what lives in its padding.
    copied = case.pick([*last.bases, last.name])
    function = case.name("copy")
    case.declarations.append(
        f"OUTLINED {last.name} {function}({last.name} X) {{ return X; }}"
    )
    case.body.append(
        case.pick(
            [
                f"static_cast<{copied} &>(A) = B;",
                f"static_cast<{copied} &>(A) = {function}(A);",
                f"new (&A) {last.name}({function}(B = A));",
            ]
        )
    )
    for leaf in leaves:
        case.show(f"hide(&A)[0]{leaf.path}")
    if not last.has_table:
        case.parameters.append(f"{last.name} Given")
        for leaf in leaves:
            if leaf.scalar in NUMBERS:
                case.show(f"Given{leaf.path}")


@dataclass
class Aggregate:
    """A type, with one initializer for it."""

    type: str
    value: str
    # Each has {} where the object goes.
    observations: list[str]


def within(path: str, observations: list[str]) -> list[str]:
    return [text.replace("{}", "{}" + path) for text in observations]


def alias(case: Case, type: str) -> str:
    name = case.name("Type")
    case.declarations.append(f"using {name} = {type};")
    return name


def text_aggregate(case: Case) -> Aggregate:
    prefix, type = case.pick(
        [("", "char"), ("L", "wchar_t"), ("u", "char16_t"), ("U", "char32_t")]
    )
    pieces = ["a", "1", "\\0", "\\xff", "\\\\", '\\"', "%", "?\\?/", "\\n", "\\177"]
    text = " ".join(f'{prefix}"{case.pick(pieces)}"' for _ in range(3))
    observations = [f"{{}}[One + {n}]" for n in (-1, 1, 2)]
    type = f"{type}[{case.between(10, 12)}]" if case.chance(50) else f"const {type} *"
    return Aggregate(alias(case, type), text, observations)


def address_aggregate(case: Case) -> Aggregate:
    owner, target = case.name("Owner"), case.name("Target")
    element = case.pick([*(scalar.name for scalar in NUMBERS), *["Nothing"] * 5])
    case.declarations += [
        f"struct {owner} {{ struct Nothing {{}}; char A; {element} B, C[2][3]; }};",
        f"{case.pick(['__device__', '__constant__'])} {owner} {target}[2];",
    ]
    if case.chance(30):
        value = case.pick([f"&{owner}::B", "nullptr"])
        type = alias(case, f"decltype(&{owner}::B)")
        return Aggregate(type, value, ["*(const long *)hide(&{})"])
    part = case.pick(["", ".B", ".C[1]", ".C[0][2]", ".C[1][1]"])
    value = f"&{target}[{case.pick('01')}]{part}"
    return Aggregate("const void *", value, [f"distance({target}, {{}})"])


def union_aggregate(case: Case) -> Aggregate:
    name, scalar = case.name("Union"), case.pick(INTEGERS)
    members = [f"struct {{ char A; {case.pick(NUMBERS).name} B; }} Parts;"]
    # Only from C++20 on can the second member be initialized.
    position = case.between(0, case.standard >= 20)
    members.insert(position, f"{scalar.name} Words[2];")
    case.declarations.append(f"union {name} {{ {' '.join(members)} }};")
    value = f"{{{case.constant(scalar)}, {case.constant(scalar)}}}"
    value = f"{{{'.Words = ' * position}{value}}}"
    return Aggregate(name, value, ["{}.Words[0]", "{}.Words[One]"])


def struct_aggregate(case: Case, depth: int, is_dynamic: bool) -> Aggregate:
    name = case.name("Struct")
    members, values, observations = [], [], []
    count = case.pick([0, 1, 2, 2, 3, 4])
    given = count if case.chance(70) else case.between(0, count)
    is_designated = case.standard >= 20 and case.chance(30)
    for index in range(count):
        member, width = f"M{index}", ""
        if case.chance(20):
            scalar = case.pick(INTEGERS)
            inner = Aggregate(scalar.name, case.constant(scalar), ["{}"])
            width = f" : {bit_width(case, scalar)}"
        else:
            inner = aggregate(case, depth - 1, is_dynamic)
        is_default = index >= given and not width and "One" not in inner.value
        members.append(
            f"{inner.type} {member}{width}{f' = {inner.value}' * is_default};"
        )
        if index < given:
            values.append(f".{member} = " * is_designated + inner.value)
        if index < given or is_default or inner.observations == ["{}"]:
            observations += within(f".{member}", inner.observations)
    case.declarations.append(f"struct {name} {{ {' '.join(members)} }};")
    return Aggregate(name, f"{{{', '.join(values)}}}", observations)


def constructed_aggregate(case: Case) -> Aggregate:
    name, given, kept = case.name("Made"), case.pick(INTEGERS), case.pick(NUMBERS)
    case.declarations.append(
        f"struct {name} {{ char B = {case.between(0, 99)}; {kept.name} A;"
        f" constexpr {name}({given.name} X = 7) : A(X / 3) {{}} }};"
    )
    return Aggregate(name, f"{name}({case.constant(given)})", ["{}.A", "{}.B"])


def aggregate(case: Case, depth: int, is_dynamic: bool) -> Aggregate:
    if depth > 0 and case.chance(55):
        return struct_aggregate(case, depth, is_dynamic)
    if depth > 0 and case.chance(50):
        inner = aggregate(case, depth - 1, is_dynamic)
        # nvcc's PTX has the wrong size for some arrays of classes that end early.
        given, size = 2, case.pick([2, 3, 20]) if inner.observations == ["{}"] else 2
        observations = within("[One]", inner.observations)
        if inner.observations == ["{}"]:
            observations.append(f"{{}}[{size - 1}]")
        value = f"{{{', '.join([inner.value] * given)}}}"
        return Aggregate(alias(case, f"{inner.type}[{size}]"), value, observations)
    if case.chance(45):
        others = [text_aggregate, address_aggregate, union_aggregate]
        return case.pick([*others, constructed_aggregate])(case)
    scalar = case.pick(SCALARS)
    is_unknown = is_dynamic and case.chance(50)
    value = case.unknown(scalar) if is_unknown else case.constant(scalar)
    return Aggregate(scalar.name, value, ["{}"])


def initializers(case: Case) -> None:
    """Reads back what a variable was initialized with, in each kind of storage."""
    outer = ["__device__", "__constant__", "__device__ const", "__device__ constexpr"]
    for _ in range(2):
        storage = case.pick([*outer, "static", "", "", "const", "constexpr"])
        made = aggregate(case, 3, storage in ("", "const"))
        name, type = case.name("Variable"), alias(case, made.type)
        lines = case.declarations if storage in outer else case.body
        lines.append(f"{storage} {type} {name} = {made.value};".lstrip())
        case.show(f"distance(&{name}, &{name} + One)")
        for observation in made.observations[:10]:
            case.show(observation.format(case.pick([name, f"(*hide(&{name}))"])))
