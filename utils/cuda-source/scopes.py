"""Cases about what a name means, and how long an object lives."""

from cases import NUMBERS, SCALARS, Case


def extended_lambda(case: Case) -> None:
    """The host makes the closure, so the kernel shows where it finds each capture."""
    case.head = f"template <typename F> __global__ void {case.kernel}"
    case.parameters.append("F Function")
    case.body.append("Function(One);")
    types = {name: case.pick(NUMBERS).name for name in "ABCD"}
    used = case.random.sample([*types, "Row[One]", "Member", "Folded"], 5)
    captures = "=, *this"
    if case.chance(50):
        names = [name.split("[")[0].replace("Member", "*this") for name in used]
        captures = ", ".join(case.random.sample(names, len(names)))
    host = case.name("Host")
    parameters = ", ".join(f"{type} {name}" for name, type in types.items())
    case.tail = (
        f"struct {host} {{\n"
        f"  {case.pick(NUMBERS).name} Other, Member;\n"
        f"  void launch({parameters});\n"
        "};\n"
        f"void {host}::launch({parameters}) {{\n"
        f"  {case.pick(NUMBERS).name} Row[3] = {{}};\n"
        f"  const int Folded = {case.between(1, 99)};\n"
        f"  {case.kernel}<<<1, 1>>>(1, [{captures}] "
        f"{case.pick(['', '__host__ '])}__device__(int One) {{\n"
        "#ifdef __CUDA_ARCH__\n"
        "#define SHOW show\n#else\n#define SHOW(Tag, Bits) (void)(Bits)\n#endif\n"
        + "".join(
            f"    SHOW({n}, (long)({name} * 1024));\n" for n, name in enumerate(used)
        )
        + "#undef SHOW\n  });\n}\n"
    )


def closure(case: Case, variables: list[str], depth: int) -> str:
    """A lambda that changes and shows some of the variables."""
    used = case.random.sample(variables, case.between(1, len(variables)))
    forms = ["{0}", "&{0}", "{0} = {0} + 1", "&{0} = {0}"]
    explicit = ", ".join(case.pick(forms).format(name) for name in used)
    captures = case.pick(["=", "&", f"=, &{used[0]}", f"&, {used[0]}", *[explicit] * 3])
    lines = [f"{name} = {name} / 2 + X; {case.showing(name)}" for name in used]
    if depth and case.chance(60):
        lines.insert(1, f"{closure(case, used, depth - 1)}(X + 1);")
    body = "".join(f"\n{'  ' * (4 - depth)}{line}" for line in lines)
    parameter = case.pick(["auto X", "int X", "auto X, auto...", "long X, int = 3"])
    return f"[{captures}]({parameter}) mutable {{{body} }}"


def lambdas(case: Case) -> None:
    if case.chance(40):
        extended_lambda(case)
        return
    variables = list("ABCD")
    for name in variables:
        type = case.pick(NUMBERS).name
        case.body.append(f"{type} {name} = One * {case.between(1, 99)};")
    case.body += [f"auto F = {closure(case, variables, 2)};", "F(One);", "auto G = F;"]
    case.body += ["(*hide(&G))(2);", "F(3);"]
    case.show("distance(&F, &F + One)")
    for name in variables:
        case.show(name)
    scalar, pack = case.pick(SCALARS), case.name("pack")
    case.body.append(f"long (*P)({scalar.name}) = [](auto X) {{ return long(X); }};")
    case.show(f"(*hide(&P))({case.unknown(scalar)})")
    fold = case.pick(["(X - ...)", "(... - X)", "(1L - ... - X)"])
    case.declarations.append(
        f"template <typename... T> __device__ auto {pack}(T... X) {{"
        f" return [{case.pick(['=', '&', 'X...'])}] {{ return {fold}; }}(); }}"
    )
    case.show(f"{pack}({', '.join(case.unknown(case.pick(NUMBERS)) for _ in 'abc')})")


def nested_scopes(case: Case, pool: list[str], depth: int) -> str:
    """Statements that declare the few names of the pool again and again."""
    shown = " ".join(case.showing(name) for name in pool)
    if depth == 0:
        return shown
    name, other = case.random.sample(pool, 2)
    value = f"{other} + {case.between(1, 99)}"
    inner = f"{{\n  {nested_scopes(case, pool, depth - 1)} }}"
    local = case.name("Local")
    return shown + case.pick(
        [
            f" {{ int {name} = {value}; {inner} }}",
            f" {{ static int {name} = {case.number()}; {inner} }}",
            f" {{ enum {{ {name} = {case.number()} }}; {inner} }}",
            f" {{ using {name} = short; {case.showing(f'{name}(70000 * {other})')} }}",
            f" for (int {name} = {value}, Once = 1; Once; Once = 0) {inner}",
            f" {{ int Row[] = {{{value}, {name}}}; for (int {name} : Row) {inner} }}",
            f" if (int {name} = {value}) {inner}",
            f" switch (int {name} = {value}; {name}) default: {inner}",
            f" while (int {name} = {value}) {{ {inner} break; }}",
            (
                f" {{ int2 Two = {{{value}, 5}}; auto [{name}, Rest] = Two;"
                f" {case.showing(f'{name} + Rest')} }}"
            ),
            f" [&](int {name}) {inner}({value});",
            (
                f" {{ struct {local} {{ int {name}; __device__ int get(int {name}) {{"
                f" return this->{name} - {name}; }} }};"
                f" {case.showing(f'{local}{{{value}}}.get({name})')} }}"
            ),
        ]
    )


def names(case: Case) -> None:
    """Hides global variables and each other's names in every kind of scope."""
    pool = [case.name("x") for _ in range(3)]
    function, helper, first = case.name("scopes"), case.name("helper"), pool[0]
    case.declarations += [f"__device__ int {name} = {case.number()};" for name in pool]
    # These reach a name while it is hidden, so ptxfold-nvcc may keep nvcc's code.
    detours = [
        ("", f"::{first}"),
        ("", f"({{ extern __device__ int {first}; {first}; }})"),
        (
            f"__device__ int {helper}(int A = 2 * {first}) {{ return A; }}",
            f"{helper}()",
        ),
        (f"struct {helper} {{ int A{{{first}}}; }};", f"{helper}{{}}.A"),
        (f"constexpr int *{helper} = &{first};", f"*{helper}"),
        (f"constexpr __device__ int &{helper}() {{ return {first}; }}", f"{helper}()"),
    ]
    declaration, value = case.pick(detours) if case.chance(12) else ("", "blockDim.x")
    case.declarations += [
        declaration,
        f"OUTLINED void {function}(int {first}, int max, dim3 blockDim) {{",
        f"  {case.showing(value)} {case.showing(f'::max(max, {first})')}",
        f"  {nested_scopes(case, pool, 3)}",
        "}",
    ]
    case.body.append(f"{function}(One + 500, {case.between(400, 600)}, 7);")
    for name in pool:
        case.show(name)


def statement(case: Case, guard: str, depth: int, exits: list[str]) -> str:
    """Creates objects of the class guard, and leaves their scopes in many ways."""
    name, value = case.name("g"), case.number()
    made = f"{guard}({value})"
    if depth == 0:
        return case.pick(
            [
                f"{guard} {name}({value});",
                f"const {guard} &{name} = {made};",
                f"const int &{name} = {made}.Id;",
                f"{guard} {name}[2] = {{{value}}};",
                f"{guard} {name} = {guard}::pass({made});",
                f"trace({made}.Id + {guard}::pass({value}).Id);",
                f"trace({case.pick(['One', '!One'])} ? {made}.Id : {guard}().Id);",
                f"trace({case.pick(['One', '!One'])} && {made});",
                f"delete[] new {guard}[One + 1];",
                f"int {name}[20] = {{One}}; trace(hide({name})[{value % 20}]++);",
                f"if ({case.pick(['One', '!One'])}) {case.pick(exits)};",
            ]
        )
    head, tail, more = case.pick(
        [
            ("", "", []),
            (f"if ({guard} {name} = {value})", "", []),
            (
                f"for ({guard} {name}(2); {name}; --{name}.Id)",
                "",
                ["break", "continue"],
            ),
            ("do", f" while ({made}.Id < One);", ["break", "continue"]),
            (f"switch ({made}.Id) case {value}:", "", ["break"]),
            ("", f" {name}:;", [f"goto {name}"]),
        ]
    )
    lines = [
        statement(case, guard, case.between(0, depth - 1), exits + more * 2)
        for _ in case.times(2, 3)
    ]
    return f"{head} {{\n    {' '.join(lines)} }}{tail}".lstrip()


def lifetimes(case: Case) -> None:
    """Prints each construction, copy and destruction."""
    guard = case.name("Guard")
    case.declarations += [
        f"struct {guard} {{",
        "  int Id;",
        f"  const {guard} *Self = this;",
        f"  __device__ {guard}(int Id = 99) : Id(trace(Id)) {{}}",
        f"  __device__ {guard}(const {guard} &From) : Id(trace(From.Id + 100)) {{}}",
        f"  __device__ ~{guard}() {{ trace(Self == this ? -Id : 1000); }}",
        "  __device__ explicit operator bool() const { return Id; }",
        f"  static {case.pick(['__device__', 'OUTLINED'])} {guard} pass({guard} G) {{",
        f"    {case.pick(['return G;', f'{guard} R(G.Id + 1); return R;'])}",
        "  }",
        "};",
    ]
    case.body.append("trace(0);")
    case.body += [statement(case, guard, 2, ["return"]) for _ in range(2)]


# What a program can ask of its compiler and of the headers that it did not include.
CONDITIONS = ["defined(__clang__)", "defined(__NVCC__)", "CUDA_VERSION >= 11000"]
CONDITIONS += ["__GNUC__ > 4", "__cplusplus > 201703L", "__CUDA_ARCH__ >= 800"]
CONDITIONS += ["defined(INT_MAX)", "defined(M_PI)", "defined(assert)", "'\\xff' < 0"]
CONDITIONS += ["defined(UINT32_MAX)", "__cpp_constexpr > 201907L", "defined(__SSE2__)"]
CONDITIONS += ["__has_cpp_attribute(no_unique_address)", "defined(__OPTIMIZE__)"]
VALUES = ["__CUDACC_VER_MINOR__", "__GNUC_MINOR__", "__cplusplus"]
VALUES += ["alignof(std::max_align_t)", "sizeof(std::max_align_t)", "sizeof(__func__)"]
VALUES += ["__BIGGEST_ALIGNMENT__", "__LDBL_DIG__", "sizeof(__PRETTY_FUNCTION__)"]


def macros(case: Case) -> None:
    """Lets the preprocessor choose types and values."""
    type, text, join = case.name("Type"), case.name("TEXT"), case.name("JOIN")
    first, second = case.random.sample(NUMBERS, 2)
    function = case.name("signature")
    case.declarations += [
        f"#if {case.pick(CONDITIONS)}",
        f"using {type} = {first.name};",
        "#else",
        f"using {type} = {second.name};",
        "#endif",
        f"#define {text}(...) #__VA_ARGS__",
        f"#define {join}(A, B) A##B",
        f"template <typename T> __device__ void {function}() {{",
        '  printf("%s\\n", __PRETTY_FUNCTION__);',
        "}",
    ]
    case.show(f"({type})(One * -{case.between(1, 99)})")
    case.show(case.pick(VALUES))
    suffix = case.pick(["U", "L", "ULL", "e3", "e3f"])
    case.show(f"One - {join}({case.between(1, 99)}, {suffix})")
    words = ["a", '"\\n"', "'\\\\'", "%d", "- -", ",", "__LINE__", "/* */", "1.0e+3"]
    spelled = " ".join(case.pick(words) for _ in range(4))
    case.body.append(f'printf("%s\\n", {text}({spelled}));')
    if case.chance(30):
        case.body.append(f"{function}<{case.pick(SCALARS).name} *>();")
