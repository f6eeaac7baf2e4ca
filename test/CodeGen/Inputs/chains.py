"""Prints a kernel in which each of many values depends on the one before.

Usage: chains.py KIND LENGTH [ROOT]

The kernel takes (ptr out, i32 n). With n = 0, it stores 7 to out[0].
"""

import sys

# In each link, {p} is the number of the previous value and {i} that of the next.
POINTER_LINKS = {
    "gep": "%v{i} = getelementptr i8, ptr %v{p}, i32 %n",
    "gep-inbounds": "%v{i} = getelementptr inbounds i8, ptr %v{p}, i32 %n",
    "gep-constant": "%w{i} = getelementptr i8, ptr %v{p}, i32 3\n"
    "%v{i} = getelementptr i8, ptr %w{i}, i32 -3",
    "phi": "br label %b{i}\nb{i}:\n%v{i} = phi ptr [%v{p}, %b{p}]",
    "phi-diamond": "%c{i} = icmp eq i32 %n, {i}\n"
    "br i1 %c{i}, label %a{i}, label %b{i}\n"
    "a{i}:\n%w{i} = getelementptr i8, ptr %v{p}, i32 4\nbr label %b{i}\n"
    "b{i}:\n%v{i} = phi ptr [%v{p}, %b{p}], [%w{i}, %a{i}]",
    "select": "%c{i} = icmp eq i32 %n, {i}\n"
    "%v{i} = select i1 %c{i}, ptr %other, ptr %v{p}",
    "cast": "%w{i} = ptrtoint ptr %v{p} to i64\n%v{i} = inttoptr i64 %w{i} to ptr",
    "gep-accessed": "%v{i} = getelementptr i8, ptr %v{p}, i32 %n\n"
    "store volatile i32 1, ptr %v{i}",
    "phi-pair": "%c{i} = icmp eq i32 %n, {i}\n"
    "br i1 %c{i}, label %a{i}, label %b{i}\n"
    "a{i}:\nstore i32 0, ptr %out\nbr label %b{i}\n"
    "b{i}:\n%v{i} = phi ptr [%v{p}, %b{p}], [%other, %a{i}]",
    "freeze": "%v{i} = freeze ptr %v{p}",
}
INTEGER_LINKS = {
    "add": "%v{i} = add nsw i32 %v{p}, %n",
    "add-constant": "%w{i} = add nsw i32 %v{p}, 3\n%v{i} = sub nsw i32 %w{i}, 3",
    "mul": "%v{i} = mul i32 %v{p}, %n",
    "xor": "%w{i} = shl i32 %v{p}, 1\n%v{i} = xor i32 %w{i}, %n",
    "or": "%v{i} = or disjoint i32 %v{p}, %n",
    "udiv": "%w{i} = udiv i32 %v{p}, 3\n%v{i} = add i32 %w{i}, %n",
    "extend": "%w{i} = sext i32 %v{p} to i64\n%v{i} = trunc i64 %w{i} to i32",
    "max": "%v{i} = call i32 @llvm.smax(i32 %v{p}, i32 %n)",
    "integer-phi": "br label %b{i}\nb{i}:\n%v{i} = phi i32 [%v{p}, %b{p}]",
    "integer-diamond": "%c{i} = icmp eq i32 %n, {i}\n"
    "br i1 %c{i}, label %a{i}, label %b{i}\n"
    "a{i}:\n%w{i} = add i32 %v{p}, 4\nbr label %b{i}\n"
    "b{i}:\n%v{i} = phi i32 [%v{p}, %b{p}], [%w{i}, %a{i}]",
    "integer-select": "%c{i} = icmp eq i32 %n, {i}\n"
    "%v{i} = select i1 %c{i}, i32 {i}, i32 %v{p}",
}
ROOTS = {
    "global": "%out",
    "shared": "addrspacecast (ptr addrspace(3) @tile to ptr)",
    "local": "%slot",
}


def main(kind: str, length: int, root: str = "global") -> None:
    print("@tile = addrspace(3) global [4 x i32] undef")
    print("@escaped = addrspace(1) global ptr null")
    print("define ptx_kernel void @k(ptr %out, i32 %n) {")
    print("b0:\n%slot = alloca [4 x i32]")
    print(f"%other = getelementptr i8, ptr {ROOTS[root]}, i32 4")
    if kind in POINTER_LINKS:
        print(f"%v0 = getelementptr i8, ptr {ROOTS[root]}, i32 %n")
    else:
        print("%v0 = mul i32 %n, %n")
    link = (POINTER_LINKS | INTEGER_LINKS)[kind]
    for i in range(1, length + 1):
        print(link.format(i=i, p=i - 1))
    if kind in POINTER_LINKS:
        print(f"%end = getelementptr i8, ptr %v{length}, i32 0")
    else:
        print(f"%end = getelementptr i32, ptr {ROOTS[root]}, i32 %v{length}")
    print("store volatile i32 7, ptr %end")
    print(f"%read = load volatile i32, ptr {ROOTS[root]}")
    print("store i32 %read, ptr %out")
    print("store volatile ptr %end, ptr addrspace(1) @escaped")
    print("ret void\n}")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), *sys.argv[3:])
