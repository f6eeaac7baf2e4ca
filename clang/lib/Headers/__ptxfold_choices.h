//===- __ptxfold_choices.h - Shows the saved choices to builds ------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The name of this type has a hash of the choices file, which ccache finds in
// the output of -E. nvcc makes its dependency files from the line markers in
// that output, so the last line adds the file to them.
//
//===----------------------------------------------------------------------===//

#ifndef __ASSEMBLER__
typedef int __PTXFOLD_CHOICES_HASH;
#endif
#line 1 __PTXFOLD_CHOICES_FILE
