//===- __ptxfold_nvcc_images.h - Textures and surfaces --------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every access is a call of one function, with the operation's name and a
// pointer to the value. This adds the value's type, and Images.cpp replaces the
// call.
//
//===----------------------------------------------------------------------===//

#ifndef __PTXFOLD_NVCC_IMAGES_H__
#define __PTXFOLD_NVCC_IMAGES_H__

#pragma clang system_header

void __ptxfold_access_image(const char *, const char *, int, ...);

#define __PTXFOLD_TEXELS(__scalar, __vector, __ptx)                            \
  __scalar:                                                                    \
  __ptx, struct __vector##1 : __ptx,                                           \
                              struct __vector##2 : __ptx,                      \
                                                   struct __vector##4 : __ptx

#define __nv_tex_surf_handler(__name, __p, ...)                                \
  __ptxfold_access_image(__name,                                               \
                         _Generic(*(__p),                                      \
                             signed char: "s8",                                \
                             __PTXFOLD_TEXELS(char, char, "s8"),               \
                             __PTXFOLD_TEXELS(unsigned char, uchar, "u8"),     \
                             __PTXFOLD_TEXELS(short, short, "s16"),            \
                             __PTXFOLD_TEXELS(unsigned short, ushort, "u16"),  \
                             __PTXFOLD_TEXELS(int, int, "s32"),                \
                             __PTXFOLD_TEXELS(unsigned, uint, "u32"),          \
                             __PTXFOLD_TEXELS(float, float, "f32"),            \
                             long long: "s64",                                 \
                             struct longlong1: "s64",                          \
                             struct longlong2: "s64",                          \
                             unsigned long long: "u64",                        \
                             struct ulonglong1: "u64",                         \
                             struct ulonglong2: "u64"),                        \
                         sizeof(*(__p)), __p, __VA_ARGS__)

#endif // __PTXFOLD_NVCC_IMAGES_H__
