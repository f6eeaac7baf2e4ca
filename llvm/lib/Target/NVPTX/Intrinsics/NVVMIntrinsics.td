//===- NVVMIntrinsics.td - The table of NVVM intrinsics -------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// There is one row for each llvm.nvvm.* intrinsic. It gives the PTX (see
// Template.h) and the subtargets that support it (see Requirement.h).
// Selection, printing, diagnostics and address planning all read these rows.
//
//   let Needs = "sm_80/7.0" in
//   def : Row<"mbarrier.inval.shared", "mbarrier.inval.shared.b64 [$w0]">;
//
//===----------------------------------------------------------------------===//

include "llvm/TableGen/SearchableTable.td"
include "llvm/Target/Target.td"

// TableGen finds an intrinsic's number through a target; an empty one will do.
def NoInstructions : InstrInfo;
def NoTarget : Target { let InstructionSet = NoInstructions; }

// The intrinsic llvm.nvvm.<name>. Dots and underscores are interchangeable.
class Named<string name> {
  Intrinsic Record = !cast<Intrinsic>("int_nvvm_" # !subst(".", "_", name));
}

class RowFor<Intrinsic intrinsic, string ptx, string needs = ""> {
  Intrinsic ID = intrinsic;
  string Template =
      !if(!or(!empty(ptx), !eq(!find(ptx, "{"), 0)), ptx, ptx # ";");
  string Needs = needs;
  bit Convergent = false;
}

class Row<string name, string ptx, string needs = "">
    : RowFor<Named<name>.Record, ptx, needs>;

// Where its pointer is known to be in `space`, the intrinsic `generic` may
// become `specific`. One that is overloaded on its pointer needs no such entry.
class SpecificForm<string generic, int space, string specific> {
  Intrinsic Generic = Named<generic>.Record;
  bits<8> Space = space;
  Intrinsic Specific = Named<specific>.Record;
}

defvar GlobalSpace = 1;
defvar SharedSpace = 3;
defvar LocalSpace = 5;

def IntrinsicRows : GenericTable {
  let FilterClass = "RowFor";
  let CppTypeName = "IntrinsicRow";
  let Fields = ["ID", "Template", "Needs", "Convergent"];
  let PrimaryKey = ["ID"];
  let PrimaryKeyName = "findRow";
}

def SpecificForms : GenericTable {
  let FilterClass = "SpecificForm";
  let Fields = ["Generic", "Space", "Specific"];
  let PrimaryKey = ["Generic"];
  let PrimaryKeyName = "findSpecificForms";
  let PrimaryKeyReturnRange = true;
}

//===----------------------------------------------------------------------===//
// Pieces of templates
//===----------------------------------------------------------------------===//

// TableGen reads a global variable on the right of `#` as its own name, hence
// the casts there.

// `count` operands from number `first` on, each in a register.
class Registers<int first, int count> {
  string Text = "$r" # first # "-" # !add(first, count, -1);
}

// The same in braces.
class Vector<int first, int count> {
  string Text = "{" # Registers<first, count>.Text # "}";
}

// `text` if the i1 operand number `flag` is true.
class IfSet<int flag, string text> {
  string Text = "$(flag" # flag # "|0=|1=" # text # ")";
}

// The opcode, the result, and then every argument in order.
class InOrder<string name, string opcode, string needs = "">
    : Row<name,
          opcode # " $d, $0-" # !add(!size(Named<name>.Record.ParamTypes), -1),
          needs>;

// An instruction without operands.
class Bare<string name, string needs = ""> : Row<name, name, needs>;

class IsOneOf<string item, list<string> items> {
  bit Holds = !not(!empty(!filter(other, items, !eq(item, other))));
}

defvar Roundings = [".rn", ".rz", ".rm", ".rp"];

//===----------------------------------------------------------------------===//
// Sets of subtargets that several families need
//===----------------------------------------------------------------------===//

// The subtargets with tensor memory. sm_101 is called sm_110 from PTX 9.0 on.
defvar DataCenterBlackwell =
    "sm_100a/8.6 sm_101a/8.6 sm_100f/8.8 sm_101f/8.8 sm_110f/9.0";
defvar ConsumerBlackwell = "sm_120a/8.7 sm_120f/8.8";
defvar AnyBlackwell = DataCenterBlackwell # " " #
                      !cast<string>(ConsumerBlackwell);

include "Intrinsics/Arithmetic.td"
include "Intrinsics/Conversions.td"
include "Intrinsics/Threads.td"
include "Intrinsics/Barriers.td"
include "Intrinsics/Memory.td"
include "Intrinsics/AsyncCopies.td"
include "Intrinsics/Matrices.td"
include "Intrinsics/TensorMemory.td"
include "Intrinsics/Images.td"
