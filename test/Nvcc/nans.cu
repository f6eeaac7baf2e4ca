// nvcc's C does not give the sign of a NaN. A kernel keeps nvcc's code if the
// source may have negated one, and not for any other minus sign.
//
// RUN: %generate --file %s --max-unchecked 0 | FileCheck %s
// RUN: %generate --file %s --max-unchecked 100 -- -DNEGATIVE \
// RUN:   | FileCheck %s --check-prefix=NEGATIVE
// CHECK: 2 same, 0 different
// NEGATIVE: 0 same, 0 different, 0 rejected, 2 kept

#include "Inputs/Show.h"

#ifdef NEGATIVE
#define MISSING -NAN
#else
#define MISSING NAN
#endif

KERNEL(constant) { SHOW(__float_as_uint(One - 1 ? -1 : MISSING)); }

__device__ constexpr float Table[] = {1, MISSING};
KERNEL(table) { SHOW(__float_as_uint(Table[One / One])); }
