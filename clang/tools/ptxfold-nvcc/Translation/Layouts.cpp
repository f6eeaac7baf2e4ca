//===- Layouts.cpp - Checks of the layouts in nvcc's C --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Translation/Layouts.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::nvcc;

/// The tokens of each member between \p Braces, without its semicolon.
static SmallVector<ArrayRef<Token>> splitMembers(ArrayRef<Token> Braces) {
  SmallVector<ArrayRef<Token>> Members;
  const Token *First = Braces.begin() + 1;
  for (ArrayRef<Token> Rest = Braces.drop_front(); Rest.size() > 1;
       Rest = Rest.drop_front(bracketed(Rest).size()))
    if (Rest[0] == ";") {
      if (First != Rest.begin())
        Members.emplace_back(First, Rest.begin());
      First = Rest.begin() + 1;
    }
  return Members;
}

static bool isBase(ArrayRef<Token> Member) {
  return any_of(Member, [](const Token &T) {
    return T.Text.starts_with("__b_") || T.Text.starts_with("__v_");
  });
}

/// Whether \p Member is a copy of a member of a [[no_unique_address]] member.
static bool isCopied(ArrayRef<Token> Member) {
  return !isBase(Member) && any_of(Member.drop_front(), [](const Token &T) {
    return T.Text.starts_with("__") && T != "__attribute__";
  });
}

std::string LayoutChecks::assertionFor(const Item &Type) {
  if (Type.members().empty())
    return "";
  SmallVector<ArrayRef<Token>> Members = splitMembers(Type.members());
  StringRef Padding;
  if (!Members.empty() && Members.back().size() > 1 &&
      Members.back()[1].Text.starts_with("__nv_no_debug_dummy_end_padding"))
    Padding = Members.pop_back_val()[1].Text;

  // After a [[no_unique_address]] member that ends in a bit-field of no bits,
  // nvcc leaves a gap that the C lacks. The C lacks the attribute too.
  bool MayHaveGap = false, Overlaps = false, IsZeroWidth = false;
  ArrayRef<Token> Previous;
  for (ArrayRef<Token> Member : Members) {
    // A filler shows that the empty member before it has an address of its own.
    MayHaveGap |= Overlaps && (Member.size() < 2 ||
                               !Member[1].Text.starts_with("__dummy_empty"));
    // Nor does the C align copied members that start with a filler.
    MayHaveGap |= any_of(Member, [](const Token &T) {
      return T.Text.contains("___nv_no_debug_dummy0");
    });
    bool IsOwn =
        Member.size() > 2 && Member.back() == "0" && Member.end()[-2] == ":";
    bool IsNested =
        !is_contained(Member, "*") && any_of(Member, [&](const Token &T) {
          return EndInZeroWidth.contains(T.Text);
        });
    Overlaps = IsOwn ? !Previous.empty() && isCopied(Previous)
                     : IsNested && !isBase(Member) && Member.back() != "]";
    IsZeroWidth = IsOwn || IsNested;
    Previous = Member;
  }
  if (IsZeroWidth)
    EndInZeroWidth.insert(Type.name());

  if (MayHaveGap)
    return "_Static_assert(0);";
  if (Padding.empty())
    return "";
  return formatv("_Static_assert(sizeof(struct {0}) == __builtin_offsetof("
                 "struct {0}, {1}) + sizeof(((struct {0} *)0)->{1}));",
                 Type.name(), Padding);
}
