"""Cases about the type, the value and the order of an expression's parts."""

from cases import FLOATS, INTEGERS, NUMBERS, SCALARS, Case, Scalar
from classes import BIT_FIELDS, bit_width

COMPARISONS = ["<", ">", "<=", "==", "!=", "&&", "||"]


class Operands:
    """Variables of many types. They are small, so that no signed sum overflows."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.types: dict[str, Scalar] = {}
        members = []
        for index in range(6):
            is_field = case.chance(40)
            scalar = case.pick(BIT_FIELDS if is_field else SCALARS)
            width = f" : {bit_width(case, scalar)}" if is_field else ""
            qualifier = "volatile " * case.chance(10)
            members.append(f"{qualifier}{scalar.name} M{index}{width};")
            self.types[f"V.M{index}"] = scalar
        self.types["I"] = case.pick(INTEGERS)
        case.body.append(f"struct {{ {' '.join(members)} }} V = {{}};")
        case.body.append(f"{self.types['I'].name} I;")
        for name in self.types:
            self.reset(name)

    def reset(self, name: str) -> None:
        self.case.body.append(f"{name} = {self.case.unknown(self.types[name])};")

    def variable(self, is_integer: bool) -> str:
        return self.case.pick(
            [
                name
                for name, scalar in self.types.items()
                if not is_integer or scalar.kind != "float"
            ]
        )

    def expression(self, depth: int, is_integer: bool) -> str:
        case = self.case
        if depth == 0:
            if case.chance(85):
                return self.variable(is_integer)
            return case.pick(["-1", "2U", "'\\x80'", "3L", "true", "PlainB", "ShortC"])
        form = case.pick(
            ["unary", "sum", "quotient", "bits", "test", "choice", "comma"]
        )
        left, right = (
            self.expression(case.between(0, depth - 1), is_integer or form == "bits")
            for _ in range(2)
        )
        if form == "unary":
            return f"({case.pick('-+!')} {left})"
        if form == "sum":
            return f"({left} {case.pick('+-')} {right})"
        if form == "quotient":
            return f"({left} / {self.variable(is_integer)})"
        if form == "bits":
            end = case.pick([f"& {right}", f"^ ~{right}", ">> One", "% I", "* 3"])
            return f"({left} {end})"
        if form == "test":
            return f"({left} {case.pick(COMPARISONS)} {right})"
        if form == "choice":
            return f"({case.pick(['One', '!One'])} ? {left} : {right})"
        return f"((void)One, {right})"


def conversions(case: Case) -> None:
    """Mixes types in operators, casts and assignments."""
    operands = Operands(case)
    for _ in range(8):
        value = operands.expression(case.between(1, 2), is_integer=False)
        if case.chance(30):
            value = f"({case.pick(NUMBERS).name}){value}"
        case.show(value)
    for _ in range(5):
        name = operands.variable(is_integer=False)
        kind = operands.types[name].kind
        if kind == "enum":
            continue
        forms = [f"{name} {sign}= {operands.variable(False)}" for sign in ["", *"+-/"]]
        forms.append(f"{name} *= {case.pick(['0.5', '-3', '2.5f'])}")
        if kind != "float":
            forms += [f"{name} {sign}= {operands.variable(True)}" for sign in "%^|"]
            forms.append(f"{name} >>= One")
        if kind != "bool":
            forms += [f"{name}++", f"--{name}"]
        case.show(f"({case.pick(forms)}) {case.pick(['- 1', '/ 2', '< 0'])}")
        case.show(name)
        operands.reset(name)
    for _ in range(2):
        case.show(case.constant(case.pick(SCALARS)))


def overloads(case: Case) -> None:
    """Shows which function is chosen, among the case's own and the toolkit's."""
    chosen, source = case.name("choose"), case.name("Source")
    for index, scalar in enumerate(case.random.sample(INTEGERS + FLOATS, 7)):
        case.declarations.append(
            f"__device__ int {chosen}({scalar.name}) {{ return {index}; }}"
        )
    # The template takes what no other matches exactly, so no call is ambiguous.
    first, second = case.random.sample(INTEGERS + FLOATS, 2)
    case.declarations += [
        f"template <typename T> __device__ int {chosen}(T) {{",
        "  return 10 * sizeof(T) + (T(-1) < T(0)) + 2 * (T(0.5) != T(0));",
        "}",
        f"struct {source} {{",
        f"  __device__ operator {first.name}() const & {{ return 1; }}",
        f"  __device__ operator {first.name}() && {{ return 2; }}",
        f"  __device__ explicit operator {second.name}() const {{ return 3; }}",
        "};",
    ]
    case.body.append(f"{source} S;")
    for value in ["S", f"{source}()"]:
        case.show(f"static_cast<{case.pick([first, second]).name}>({value})")

    def number(*names: str) -> str:
        return f"({case.pick(names)})(One * {case.pick([3, 7, 4097, 50001])})"

    def real() -> str:
        return number("float", "double")

    def mixed() -> str:
        return number("float", "double", "int", "unsigned", "long")

    for _ in range(5):
        integer = number("int", "unsigned")
        value = case.pick(
            [
                f"{case.pick(['min', 'max'])}({integer}, -{number('int', 'unsigned')})",
                f"{case.pick(['min', 'fmax', 'copysign'])}({real()}, -{real()})",
                f"abs(-{number('short', 'int', 'long', 'float', 'double')})",
                f"{case.pick(['sqrt', 'floor', 'lrint', 'ilogb'])}({real()})",
                f"ldexp({real()}, -One)",
                f"{case.pick(['threadIdx.x', 'blockDim.y', 'warpSize'])} - 40",
                f"{mixed()} + {case.unknown(case.pick(SCALARS))}",
            ]
        )
        case.show(f"{chosen}({value})")
        case.show(value)
    case.show(f"{chosen}(decltype(pow({real()}, {number('int', 'float')}))())")


class Effects:
    """Expressions whose every operand tells when it is evaluated."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.cell = case.name("Cell")
        case.declarations += [
            f"struct {self.cell} {{",
            "  unsigned Word, Field : 5;",
            "  __device__ unsigned add(unsigned A, unsigned B) { return A + B + Word; }",
            "  __device__ unsigned operator<<(unsigned A) { return A ^ Word; }",
            "  __device__ unsigned operator+=(unsigned A) { return Word += A; }",
            "};",
        ]
        case.body.append(f"{self.cell} Cells[4] = {{{{1, 2}}, {{3, 4}}, {{5, 6}}}};")

    def object(self, depth: int) -> str:
        return f"Cells[{self.value(depth)} & 3]"

    def value(self, depth: int) -> str:
        case = self.case
        if depth <= 0:
            return f"unsigned(trace({case.number()}))"
        left, right = (self.value(case.between(0, depth - 1)) for _ in range(2))
        cell, other = self.object(depth - 2), self.object(depth - 2)
        member = case.pick(["Word", "Field"])
        return case.pick(
            [
                f"({left} {case.pick(['-', '*', '<', '>', '&&', '||', ','])} {right})",
                f"({left} << ({right} & 7))",
                f"({left} & 1 ? {right} : {cell}.{member})",
                f"({cell}.{member} {case.pick(['=', '+=', '^='])} {right})",
                f"({cell} = {other}).Word",
                f"({cell} = {{0U + {left}, 31U & {right}}}).Word",
                f"({cell} {case.pick(['<<', '+='])} {right})",
                f"{cell}.add({left}, {right})",
                f"({left} & 3)[Cells + 0 * {right}].Word",
                f"max(0U + {left}, 0U + {right})",
            ]
        )


def order(case: Case) -> None:
    """Prints the order of evaluation, also where C++ lets the compiler choose."""
    effects = Effects(case)
    for _ in range(4):
        case.show(effects.value(case.between(1, 2)))
    for index in range(4):
        case.show(f"Cells[{index}].Word * 32 + Cells[{index}].Field")
