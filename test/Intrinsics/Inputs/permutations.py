"""Prints a function for each mode and control of prmt, on constants."""

LOW, HIGH = "i32 u0x44B32291", "i32 u0x18F766D5"
CALLS = [("", f"{LOW}, {HIGH}", control) for control in (0x7531, 0x89AB, 0xC4D5, -2)]
for mode in "f4e", "b4e", "rc8", "ecl", "ecr", "rc16":
    sources = f"{LOW}, {HIGH}" if mode.endswith("4e") else LOW
    CALLS += [(f".{mode}", sources, control) for control in range(4, 8)]

print('target triple = "nvptx64-nvidia-cuda"')
for number, (suffix, sources, control) in enumerate(CALLS):
    print(f"define i32 @f{number}() {{")
    print(f"  %r = call i32 @llvm.nvvm.prmt{suffix}({sources}, i32 {control})")
    print("  ret i32 %r\n}")
