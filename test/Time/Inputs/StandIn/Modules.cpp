//===- Modules.cpp - The stand-in's loader and linker ---------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A module runs the PTX in its fatbins. Linking joins the files' text.
//
//===----------------------------------------------------------------------===//

#include "StandIn.h"
#include "Toolkit/Fatbin.h"
#include "Toolkit/Interface.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/raw_ostream.h"
#include <elf.h>

using namespace llvm;
using namespace llvm::support::endian;
using namespace ptxfold;
using namespace stand_in;

/// The interpreter starts every module's global variables at the same address,
/// so each module begins with a different amount of padding.
static constexpr uint64_t ModuleSpacing = 16 << 10;

static bool definesSymbol(StringRef Cubin, StringRef Name) {
  auto At = [&](uint64_t Offset) -> const void * {
    return &Cubin.data()[Offset];
  };
  const auto *Header = static_cast<const Elf64_Ehdr *>(At(0));
  ArrayRef Sections(static_cast<const Elf64_Shdr *>(At(Header->e_shoff)),
                    Header->e_shnum);
  for (const Elf64_Shdr &Table : Sections)
    if (Table.sh_type == SHT_SYMTAB)
      for (const Elf64_Sym &Symbol :
           ArrayRef(static_cast<const Elf64_Sym *>(At(Table.sh_offset)),
                    Table.sh_size / sizeof(Elf64_Sym)))
        if (Symbol.st_shndx != SHN_UNDEF &&
            Name == Cubin.data() + Sections[Table.sh_link].sh_offset +
                        Symbol.st_name)
          return true;
  return false;
}

static std::string link(ArrayRef<const void *> Fatbins, uint64_t Padding) {
  std::string Text = ".version 7.0\n.address_size 64\n.global .b8 __padding[" +
                     utostr(Padding) + "];\n";
  // The PTX of libcudadevrt is compressed, so its functions stay undefined.
  for (const void *Fatbin : Fatbins)
    if (StringRef PTX = findImage(Fatbin, PTXImage); !PTX.contains('\0'))
      Text += PTX;
  return Text;
}

CUresult stand_in::loadModule(CUmodule *Module, ArrayRef<const void *> Fatbins,
                              const void *Linked) {
  static uint64_t Loaded = 0;
  std::string Text = link(Fatbins, ++Loaded * ModuleSpacing);
  Expected<Program> Code = Program::parse(Text, "module");
  if (!Code) {
    errs() << toString(Code.takeError()) << '\n';
    return CUDA_ERROR_INVALID_PTX;
  }
  *Module = new CUmod_st{*Code};
  CUmod_st &M = **Module;

  Interface Declared = Interface::parse(Text);
  for (const auto &[Name, S] : Declared.Symbols)
    if (S.Kind == Symbol::Kernel)
      M.Kernels[Name] = {
          &M,
          Name,
          S.ParameterSizes,
          {{CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 48 << 10},
           // No two builds are likely to have the same number.
           {CU_FUNC_ATTRIBUTE_NUM_REGS, 8 + StringRef(S.Text).count(';')}}};

  StringRef Cubin = Linked ? findImage(Linked, MachineCode) : "";
  for (auto &[Name, Contents] : Code->variables()) {
    CUdeviceptr Address = Contents.Address;
    if (Name == "__padding") {
      reserve(Address + Contents.Bytes.size(), ModuleSpacing);
      continue;
    }
    if (const Symbol *S = Declared.find(Name); S && S->Space == ".const")
      Address = M.Constants[Contents.Address] =
          allocate(MemoryKind::Device, Contents.Bytes.size());
    state().Memory[Address] = {MemoryKind::Device, state().Device,
                               std::move(Contents.Bytes)};
    if (Cubin.empty() || definesSymbol(Cubin, Name))
      M.Variables[Name] = Address;
  }
  return CUDA_SUCCESS;
}

struct CUlinkState_st {
  std::vector<std::string> Fatbins;
  bool HasDeviceRuntime = false;
};

/// The result of a link is this, in place of a cubin.
static CUlinkState LastLink;

CUresult cuLinkCreate(unsigned, CUjit_option *, void **, CUlinkState *Link) {
  LastLink = *Link = new CUlinkState_st;
  return CUDA_SUCCESS;
}

CUresult cuLinkAddData(CUlinkState Link, CUjitInputType Kind, void *Data,
                       size_t Size, const char *, unsigned, CUjit_option *,
                       void **) {
  if (Kind == CU_JIT_INPUT_LIBRARY &&
      StringRef(static_cast<char *>(Data), Size).starts_with("!<arch>")) {
    Link->HasDeviceRuntime = true;
    return CUDA_SUCCESS;
  }
  if (Kind != CU_JIT_INPUT_FATBINARY || read32le(Data) != FatbinMagic)
    return CUDA_ERROR_INVALID_IMAGE;
  Link->Fatbins.emplace_back(static_cast<char *>(Data), Size);
  return CUDA_SUCCESS;
}

CUresult cuLinkComplete(CUlinkState Link, void **Cubin, size_t *Size) {
  std::map<std::string, bool> IsDefined;
  for (const std::string &Fatbin : Link->Fatbins)
    for (const auto &[Name, S] :
         Interface::parse(findImage(Fatbin.data(), PTXImage)).Symbols)
      IsDefined[Name] |=
          S.Linkage != Symbol::Extern || S.Space == ".shared" ||
          isDefinedByDriver(Name) ||
          (Link->HasDeviceRuntime && StringRef(Name).starts_with("__cuda"));
  if (is_contained(make_second_range(IsDefined), false))
    return CUDA_ERROR_INVALID_IMAGE;
  *Cubin = Link;
  *Size = sizeof(*Link);
  return CUDA_SUCCESS;
}

CUresult cuLinkDestroy(CUlinkState Link) {
  LastLink = nullptr;
  delete Link;
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule *Module, const void *Image, unsigned,
                            CUjit_option *, void **) {
  return inContext([&] {
    if (Image != LastLink)
      return loadModule(Module, Image, Image);
    std::vector<const void *> Fatbins;
    Fatbins.reserve(LastLink->Fatbins.size());
    for (const std::string &Fatbin : LastLink->Fatbins)
      Fatbins.push_back(Fatbin.data());
    return loadModule(Module, Fatbins, nullptr);
  });
}

CUresult cuModuleUnload(CUmodule Module) {
  cuCtxSynchronize();
  for (const auto &[Name, Address] : Module->Variables)
    state().Memory.erase(Address);
  delete Module;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *Kernel, CUmodule Module,
                             const char *Name) {
  auto Found = Module->Kernels.find(Name);
  if (Found == Module->Kernels.end())
    return CUDA_ERROR_NOT_FOUND;
  *Kernel = &Found->second;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr *Address, size_t *Size, CUmodule Module,
                           const char *Name) {
  auto Found = Module->Variables.find(Name);
  if (Found == Module->Variables.end())
    return CUDA_ERROR_NOT_FOUND;
  *Address = Found->second;
  if (Size)
    *Size = state().Memory.at(*Address).Bytes.size();
  return CUDA_SUCCESS;
}

CUresult cuFuncGetModule(CUmodule *Module, CUfunction Kernel) {
  *Module = Kernel->Module;
  return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *Value, CUfunction_attribute Kind,
                            CUfunction Kernel) {
  *Value = Kernel->Attributes[Kind];
  return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction Kernel, CUfunction_attribute Kind,
                            int Value) {
  Kernel->Attributes[Kind] = Value;
  return CUDA_SUCCESS;
}
