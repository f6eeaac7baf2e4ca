"""compile() with the IR of LLVM 23. Each pair is LLVM 23's spelling, then 22's."""

import unittest

import ptxfold

LITERALS = {
    "half": [
        ("3.332520e-01", "0xH3555"),
        ("5.960460e-08", "0xH0001"),
        ("+inf", "0xH7C00"),
        ("+qnan", "0xH7E00"),
        ("-nan(0x1)", "0xHFE01"),
        ("+snan(0x101)", "0xH7D01"),
        ("f0x8000", "0xH8000"),
    ],
    "bfloat": [("1.000980e-01", "0xR3DCD"), ("-inf", "0xRFF80")],
    "float": [
        ("f0x3FB8AA3B", "0x3FF7154760000000"),
        ("1.000000e-01", "0x3FB99999A0000000"),
        ("1.401300e-45", "0x36A0000000000000"),
        ("-0.000000e+00", "0x8000000000000000"),
        ("0x1.8p3", "0x4028000000000000"),
        ("+nan(0x3FFFFF)", "0x7FFFFFFFE0000000"),
        ("-snan(0x200000)", "0xFFF4000000000000"),
        # By way of a double, this would be a tie, and round down to 1.
        ("1.00000005960464477539062501", "0x3FF0000020000000"),
    ],
    "double": [
        ("f0x3FF7154760000001", "0x3FF7154760000001"),
        ("4.940660e-324", "0x1"),
        ("+nan(0x1)", "0x7FF8000000000001"),
    ],
}


def function(body, attributes="", pointer="ptr"):
    return f"""
define void @f({pointer} %p, float %x, double %d, i32 %i) {attributes} {{
entry:
  {body}
  %sum = fadd float %r, %x
  store float %sum, ptr %p
  %wide = fadd double %d, %d
  store volatile double %wide, ptr %p
  ret void
}}
"""


PLAIN = "%r = fmul float %x, %x"


def compiled(ir):
    return ptxfold.compile(ir, "sm_90")


class SamePTX(unittest.TestCase):
    def same(self, template, new, old):
        self.assertEqual(compiled(template % new), compiled(template % old), new)

    def template(self, *args, **kwargs):
        return function(*args, **kwargs).replace("%", "%%").replace("HERE", "%s")

    def test_literals(self):
        for name, pairs in LITERALS.items():
            new, old = (
                ", ".join(f"{name} {x}" for x in side)
                for side in zip(*pairs, strict=True)
            )
            self.same(f"@a = global [{len(pairs)} x {name}] [%s]", new, old)

    def test_literals_far_from_their_type(self):
        for body in [
            "%r = fsub float HERE, %x",
            "%h = fpext float %x to double\n%r = fmul float %x, HERE",
            "br label %float\nfloat:\n%r = phi float [ HERE, %entry ]",
            "br label %half\nhalf:\n%r = phi float [ HERE, %entry ]",
            "%r = extractelement <2 x float> splat (float HERE), i32 1",
            "%r = fmul float %x, ; not a double\n HERE",
        ]:
            self.same(self.template(body), "1.000000e-01", "0x3FB99999A0000000")

    def test_denormals(self):
        template = self.template(PLAIN, "HERE")
        flushes = '"denormal-fp-math-f32"="preserve-sign,preserve-sign"'
        self.assertIn(".ftz", compiled(template % flushes))
        for new, old in [
            ("float: preservesign", flushes),
            ("preservesign", flushes),
            ("preservesign, float: ieee", ""),
            ("ieee|preservesign", '"denormal-fp-math"="ieee,preserve-sign"'),
            ("preservesign|ieee", '"denormal-fp-math"="preserve-sign,ieee"'),
        ]:
            self.same(template, f"denormal_fpenv({new})", old)

    def test_hints(self):
        attributes = self.template(PLAIN, "#0") + "attributes #0 = { %s }"
        for new in [
            "flatten nooutline",
            "memory(readwrite, inaccessiblemem: none, target_mem: none)",
            "memory(target_mem: read, argmem: readwrite)",
        ]:
            self.same(attributes, new, "nounwind")
        self.same(self.template(PLAIN, pointer="ptr HERE"), "dead_on_return(2)", "")
        conversion = self.template("%r = uitofp HERE i32 %i to float")
        self.same(conversion, "nnan nsz nneg", "nneg")

    def test_dialect(self):
        unit = """
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1%s)
!1 = !DIFile(filename: "k.py", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
"""
        self.same(unit, ", dialect: DW_LLVM_LANG_DIALECT_simt", "")

    def test_names_and_strings_stay(self):
        ptx = compiled("""
define float @flatten(float %f0x3F800000, float %-inf) {
  call void asm sideeffect "// float +inf, 0.1; nooutline", ""()
  br label %target_mem
target_mem:
  %x1.5 = fsub float %f0x3F800000, %-inf
  ret float %x1.5
}""")
        self.assertIn("flatten(", ptx)
        self.assertIn("// float +inf, 0.1; nooutline", ptx)
        self.assertRegex(ptx, r"sub\S* \s*%r\d, %r\d, %r\d;")


class NotMisread(unittest.TestCase):
    def refuses(self, cause, ir):
        with self.assertRaisesRegex(ptxfold.CompileError, cause) as caught:
            compiled(ir)
        self.assertNotIn("signal", str(caught.exception))

    def test_bad_literals(self):
        for literal in [
            "f0x1",
            "f0x3FF7154760000000",
            "1.0e40",
            "1.0e-50",
            "1.2.3",
            "inf",
            "+nan(0x400000)",
            "+nan(",
        ]:
            self.refuses("line [45]: ", function(f"%r = fmul float %x, {literal}"))

    def test_new_meanings(self):
        self.refuses("line 2: ", function(PLAIN, "denormal_fpenv(future)"))
        self.refuses("line 2: ", function(PLAIN, "noipa"))
        self.refuses("line 4: ", function(f"%byte = load b8, ptr %p\n{PLAIN}"))
        self.refuses(
            'f has the unknown attribute "nvvm.future"',
            function(PLAIN, '"nvvm.future"="1"'),
        )
        self.refuses(
            'unknown attribute "nvvm.future"',
            function(PLAIN, pointer='ptr "nvvm.future"'),
        )

    def test_intrinsics(self):
        new = "%r = call float @llvm.nvvm.future(float %x)"
        self.refuses(
            "llvm.nvvm.future", function(new) + "declare float @llvm.nvvm.future(float)"
        )
        name = "@llvm.nvvm.tcgen05.ld.32x32b.x1"
        changed = f"call <1 x i32> {name}(ptr addrspace(6) null, i1 false)\n{PLAIN}"
        self.refuses(
            "incorrect return type",
            function(changed) + f"declare <1 x i32> {name}(ptr addrspace(6), i1)",
        )

    def test_data_layout(self):
        self.refuses(
            "64-bit pointers in address space 4, where PTXFold's have 32",
            'target datalayout = "e-p3:32:32"',
        )

    def test_layout_that_the_option_shortens(self):
        # Triton 3.3 does this.
        ir = 'target datalayout = "e-i64:64"\ndefine void @f(ptr addrspace(3)) { ret void }'
        ptx = ptxfold.compile(ir, "sm_90", options=["-nvptx-short-ptr"])
        self.assertRegex(ptx, r"\.param \..32 f_param_0")

    def test_bitcode(self):
        # The identification block of LLVM 23's bitcode, and nothing else.
        block = bytes.fromhex(
            "4243c0de3514000005000000620c30244a59bea67dfbb57f0b51804c01000000"
        ) + bytes(12)
        self.refuses("bitcode from LLVM 23 cannot be read", block)

    def test_text_that_ends_early(self):
        for end in '"', "/*", "float +snan(0x", "denormal_fpenv(", "%", "float -":
            self.refuses("line 1: ", f"@a = global {end}")


unittest.main()
