"""usage: same_images.py NVCC FOLDER [FLAG...]

Calls every texture and surface function, and fails unless both compilers give the same
instructions the same operands. The interpreter has no textures, so each instruction is
replaced by a hash of its opcode and inputs.
"""

import itertools
import re
import subprocess
import sys
import zlib
from pathlib import Path

SCALARS = ["char", "signed char", "unsigned char", "short", "unsigned short", "int"]
VECTORS = ["char", "uchar", "short", "ushort", "int", "uint", "float"]
TEXELS = [*SCALARS, "unsigned", "float", *(v + n for v in VECTORS for n in "124")]
WIDE = ["long long", "unsigned long long", "longlong1", "ulonglong1", "ulonglong2"]

TEXTURES = {
    "1D": ("F[0]", "F[4], F[5]"),
    "1DLayered": ("F[0], I[0]", "F[4], F[5]"),
    "2D": ("F[0], F[1]", "V2[2], V2[3]"),
    "2DLayered": ("F[0], F[1], I[0]", "V2[2], V2[3]"),
    "3D": ("F[0], F[1], F[2]", "V4[1], V4[2]"),
    "Cubemap": ("F[0], F[1], F[2]", "V4[1], V4[2]"),
    "CubemapLayered": ("F[0], F[1], F[2], I[0]", "V4[1], V4[2]"),
}
SURFACES = {"1D": 1, "1DLayered": 2, "2D": 2, "2DLayered": 3, "3D": 3}
SURFACES |= {"Cubemap": 3, "CubemapLayered": 3}
INSTRUCTION = re.compile(r"\b((?:tex|tld4|suld|sust)\.\S+)\s+([^;]*);")
SLOT = 32


def reads() -> list[str]:
    calls = ["tex1Dfetch<T>(O, I[0])", "tex2Dgather<T>(O, F[0], F[1], N)"]
    calls.append("tex2Dgather<T>(O, F[0], F[1], Resident, N)")
    for shape, (place, gradients) in TEXTURES.items():
        for form, more in ("", ""), ("Lod", ", F[3]"), ("Grad", ", " + gradients):
            calls.append(f"tex{shape}{form}<T>(O, {place}{more})")
            if shape[0] in "23":
                calls.append(f"tex{shape}{form}<T>(O, {place}{more}, Resident)")
    return calls


def statements() -> list[tuple[str, str]]:
    """Each form gets some types, and each type some forms."""
    types = itertools.cycle(TEXELS)
    result = [(next(types), f"*(T *)O = {call}") for call in reads() for _ in range(2)]
    types = itertools.cycle(TEXELS + WIDE)
    for shape, count in SURFACES.items():
        place = ", ".join(f"I[{n}]" for n in range(count))
        place += ", cudaSurfaceBoundaryMode(N % 3)"
        for kind in itertools.islice(types, 5):
            result.append((kind, f"*(T *)O = surf{shape}read<T>(O, {place})"))
            result.append((kind, f"surf{shape}write(((T *)V4)[2], O, {place})"))
    return result


def program(cases: list[tuple[str, str]]) -> str:
    """The object is the address of a slot, and the first slots have the arguments."""
    body = "".join(
        f"  {{ using T = {kind}; O += 4 * {SLOT}; Resident = (bool *)O + 16; {text}; }}\n"
        for kind, text in cases
    )
    return f"""extern "C" __global__ void run(float *F) {{
  int *I = (int *)F + 16, N = threadIdx.x;
  float2 *V2 = (float2 *)F;
  float4 *V4 = (float4 *)F;
  unsigned long long O = (unsigned long long)F + N * {SLOT};
  bool *Resident;
{body}}}
"""


def width_of(register: str) -> int:
    return (
        16 if register.startswith("%rs") else 64 if register.startswith("%rd") else 32
    )


def as_hash(instruction: re.Match[str]) -> str:
    opcode, operands = instruction.groups()
    before, _, after = operands.partition("[")
    outputs, _, predicate = before.strip(", \t").partition("|")
    handle, *inputs = re.findall(r"[%\w]+", after)
    code = f".reg .b64 hash, word; mov.b64 hash, {zlib.crc32(opcode.encode())};"
    stir = "mad.lo.u64 hash, hash, 0x5851F42D4C957F2D, word; shr.u64 word, hash, 31;"
    for register in inputs:
        width = width_of(register)
        # A byte's register may have anything in its other bits.
        read = 8 if width == 16 and ".b8" in opcode else width
        code += f"{{ .reg .b{width} bits; mov.b{width} bits, {register};"
        code += f"cvt.u64.u{read} word, bits; }} {stir}"
    for register in re.findall(r"%\w+", outputs):
        width = width_of(register)
        code += f"{stir} {{ .reg .b{width} bits; cvt.u{width}.u64 bits, word;"
        code += f"mov.b{width} {register}, bits; }}"
    if predicate:
        code += f"{stir} setp.lt.s64 {predicate}, hash, 0;"
    return f"{{ {code} st.u64 [{handle}+24], hash; }}"


def main() -> None:
    nvcc, folder, *flags = sys.argv[1:]
    source, ptx, data = (Path(folder, name) for name in ("all.cu", "all.ptx", "data"))
    cases = statements()
    source.write_text(program(cases))
    row = 4 * SLOT
    results = []
    for compiler in ([nvcc], ["ptxfold-nvcc", "--ptxfold-strict"]):
        subprocess.run([*compiler, *flags, "-ptx", source, "-o", ptx], check=True)
        ptx.write_text(INSTRUCTION.sub(as_hash, ptx.read_text()))
        data.write_bytes(bytes(range(1, row + 1)) + bytes(row * len(cases)))
        launch = ["--kernel=run", "--block=4", f"buf:{data}"]
        subprocess.run(["ptxfold-run", ptx, *launch], check=True)
        results.append(data.read_bytes())

    wrong = 0
    for n, (kind, text) in enumerate(cases, 1):
        expected, found = (result[n * row : (n + 1) * row] for result in results)
        if expected != found or not any(found):
            print(f"{text} differs for {kind}")
            wrong += 1
    print(f"{len(cases)} run, {wrong} differ")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
