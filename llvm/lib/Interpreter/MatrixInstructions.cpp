//===- MatrixInstructions.cpp - Warp-wide matrices ------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `ldmatrix`, `stmatrix`, `movmatrix`, `mma` and `wmma`. A matrix is spread
// over the registers of a warp; each lane's part is a fragment. Products are
// summed in double precision and rounded once.
//
//===----------------------------------------------------------------------===//

#include "Interpreter/Decoder.h"
#include "Interpreter/FloatFormats.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Endian.h"
#include <algorithm>
#include <cmath>
#include <cstring>

using namespace llvm;
using namespace llvm::support::endian;

namespace ptxfold {

template <Collective Execute>
static void withWholeWarp(const WarpGroup &Group) {
  if (Group.Mask != UINT32_MAX)
    return Group.first().fault("all 32 threads of a warp must take part");
  Execute(Group);
}

template <Collective Execute> static void gatherWholeWarp(Decoder &D) {
  D.ignore({"sync", "aligned"});
  D.constant(UINT32_MAX);
  D.gather(withWholeWarp<Execute>);
}

/// Where one of a lane's two 16-bit elements lies in an 8x8 tile.
static std::pair<unsigned, unsigned> tilePosition(unsigned Lane, unsigned Half,
                                                  bool Transposed) {
  unsigned Row = Lane / 4, Column = Lane % 4 * 2 + Half;
  return Transposed ? std::pair(Column, Row) : std::pair(Row, Column);
}

/// Moves Count tiles, whose rows the first lanes point to. Mode is `.trans`.
template <Access Kind> static void transferTiles(const WarpGroup &Group) {
  constexpr bool Loads = Kind == Access::Read;
  const Instruction &I = Group.first().current();
  std::array<uint8_t *, WarpSize> Rows;
  for (unsigned Row = 0; Row < 8 * I.Count; ++Row) {
    Thread &T = Group.Warp[Row];
    Rows[Row] =
        T.access(I.AddressSpace, T.read(Loads ? I.Count : 0), 16, 16, Kind);
    if (!Rows[Row])
      return;
  }
  Group.forEach([&](Thread &T) {
    for (unsigned Tile = 0; Tile < I.Count; ++Tile) {
      auto Element = [&](unsigned Half) {
        auto [Row, Column] = tilePosition(T.lane(), Half, I.Mode);
        return Rows[8 * Tile + Row] + 2 * Column;
      };
      if (Loads) {
        T.write(Tile, read16le(Element(0)) | uint32_t(read16le(Element(1)))
                                                 << 16);
      } else {
        write16le(Element(0), T.read(1 + Tile));
        write16le(Element(1), T.read(1 + Tile) >> 16);
      }
    }
  });
}

static void decodeTransferTiles(Decoder &D) {
  Instruction &I = D.I;
  D.takeOne({"m8n8"});
  D.takeOne({"b16"});
  I.Count = 1 << D.takeOne({"x1", "x2", "x4"});
  I.Mode = D.take("trans");
  I.AddressSpace = D.takeSpace();
  if (D.opcode() == "ldmatrix") {
    D.results(U32, I.Count);
    D.address(I.AddressSpace);
    return gatherWholeWarp<transferTiles<Access::Read>>(D);
  }
  D.address(I.AddressSpace);
  D.sources(U32, I.Count);
  gatherWholeWarp<transferTiles<Access::Write>>(D);
}

static void transposeTile(const WarpGroup &Group) {
  uint16_t Tile[8][8];
  Group.forEach([&](Thread &T) {
    for (unsigned Half : {0, 1}) {
      auto [Row, Column] = tilePosition(T.lane(), Half, /*Transposed=*/true);
      Tile[Row][Column] = T.read(1) >> 16 * Half;
    }
  });
  Group.forEach([&](Thread &T) {
    auto [Row, Column] = tilePosition(T.lane(), 0, /*Transposed=*/false);
    T.write(0, Tile[Row][Column] | uint32_t(Tile[Row][Column + 1]) << 16);
  });
}

static void decodeTransposeTile(Decoder &D) {
  D.ignore({"m8n8", "trans", "b16"});
  D.result(U32);
  D.source(U32);
  gatherWholeWarp<transposeTile>(D);
}

namespace {

enum Role { LeftFactor, RightFactor, Accumulator };

/// The dimensions of a product, kept in Instruction::Count.
struct Shape {
  uint8_t M, N, K;
  /// `wmma` leaves the layout of fragments open, and `mma` fixes it.
  bool IsOpaque;
};

/// How one matrix of a product is spread over a warp.
struct Fragment {
  Fragment(Shape S, Role R, Type Element)
      : Part(R), Element(Element), IsOpaque(S.IsOpaque),
        Rows(R == RightFactor ? S.K : S.M),
        Columns(R == LeftFactor ? S.K : S.N),
        PerRegister(std::max(32 / Element.Bits, 1)) {
    // `wmma` holds f16 factors in eight registers, whatever the shape.
    NumRegisters = IsOpaque && R != Accumulator && Element == F16
                       ? 8
                       : Rows * Columns / WarpSize / PerRegister;
  }

  Type registerType() const { return Element.Bits == 64 ? U64 : U32; }

  /// The index, by rows, of element \p N of \p Lane.
  unsigned indexOf(unsigned Lane, unsigned N) const {
    if (IsOpaque)
      return (Lane * NumRegisters * PerRegister + N) % (Rows * Columns);
    unsigned Quad = Lane / 4, InQuad = Lane % 4;
    if (Part == Accumulator)
      return (Quad + N / 2 * 8) * Columns + InQuad * 2 + N % 2;
    unsigned Register = N / PerRegister,
             Bands = Part == LeftFactor ? Rows / 8 : 1;
    unsigned K =
        (Register / Bands * 4 + InQuad) * PerRegister + N % PerRegister;
    return Part == LeftFactor ? (Quad + Register % Bands * 8) * Columns + K
                              : K * Columns + Quad;
  }

  /// Calls \p Visit with the index and the bits of each element.
  template <typename Fn>
  void read(const WarpGroup &Group, unsigned FirstOperand, Fn Visit) const {
    Group.forEach([&](Thread &T) {
      for (unsigned N = 0; N < NumRegisters * PerRegister; ++N)
        Visit(indexOf(T.lane(), N),
              Element.extend(T.read(FirstOperand + N / PerRegister) >>
                             N % PerRegister * Element.Bits));
    });
  }

  /// Fills the first operands with the bits that \p BitsAt gives for an index.
  template <typename Fn> void write(const WarpGroup &Group, Fn BitsAt) const {
    Group.forEach([&](Thread &T) {
      for (unsigned Register = 0; Register < NumRegisters; ++Register) {
        uint64_t Bits = 0;
        for (unsigned N = 0; N < PerRegister; ++N)
          Bits |= (BitsAt(indexOf(T.lane(), Register * PerRegister + N)) &
                   Element.mask())
                  << N * Element.Bits;
        T.write(Register, Bits);
      }
    });
  }

  Role Part;
  Type Element;
  bool IsOpaque;
  unsigned Rows, Columns, PerRegister, NumRegisters;
};

} // namespace

static Shape takeShape(Decoder &D) {
  static constexpr Shape Fixed[] = {{16, 8, 16}, {16, 8, 8}, {16, 8, 4},
                                    {16, 8, 32}, {8, 8, 4},  {8, 8, 16}};
  static constexpr Shape Opaque[] = {
      {16, 16, 16}, {32, 8, 16}, {8, 32, 16}, {16, 16, 8}, {8, 8, 4}};
  Shape S = D.opcode() == "wmma"
                ? Opaque[D.takeOne({"m16n16k16", "m32n8k16", "m8n32k16",
                                    "m16n16k8", "m8n8k4"})]
                : Fixed[D.takeOne({"m16n8k16", "m16n8k8", "m16n8k4", "m16n8k32",
                                   "m8n8k4", "m8n8k16"})];
  S.IsOpaque = D.opcode() == "wmma";
  D.I.Count = bit_cast<uint32_t>(S);
  return S;
}

static void takeFragment(Decoder &D, Shape S, Role R, Type Element,
                         bool IsResult) {
  Fragment F(S, R, Element);
  if (!F.NumRegisters || Element.Bits < 8 || Element.Lanes != 1 ||
      (IsResult && R == Accumulator && Element.Kind > Type::BFloat))
    D.reject("the interpreter does not know this shape with these types");
  if (IsResult)
    D.results(F.registerType(), F.NumRegisters);
  else
    D.sources(F.registerType(), F.NumRegisters);
}

/// The result has the type Ty. The three operands before the member mask carry
/// the types of the sources.
static void multiplyMatrices(const WarpGroup &Group) {
  const Instruction &I = Group.first().current();
  auto S = bit_cast<Shape>(I.Count);
  Fragment Result(S, Accumulator, I.Ty);
  std::array<std::array<double, 512>, 3> Matrices;
  unsigned FirstOperand = Result.NumRegisters;
  for (Role R : {LeftFactor, RightFactor, Accumulator}) {
    Fragment F(S, R, I.Ops[I.Ops.size() - 4 + R].Ty);
    F.read(Group, FirstOperand, [&](unsigned Index, uint64_t Bits) {
      Matrices[R][Index] = F.Element.isFloat() ? toDouble(Bits, F.Element)
                                               : double(int32_t(Bits));
    });
    FirstOperand += F.NumRegisters;
  }
  Result.write(Group, [&](unsigned Index) -> uint64_t {
    double Sum = Matrices[Accumulator][Index];
    for (unsigned K = 0; K < S.K; ++K)
      Sum = std::fma(Matrices[LeftFactor][Index / S.N * S.K + K],
                     Matrices[RightFactor][K * S.N + Index % S.N], Sum);
    if (I.Ty.isFloat())
      return fromDouble(Sum, I.Ty);
    return int64_t(I.Saturate ? std::clamp<double>(Sum, INT32_MIN, INT32_MAX)
                              : Sum);
  });
}

static void decodeMultiply(Decoder &D) {
  Instruction &I = D.I;
  Shape S = takeShape(D);
  if (S.IsOpaque) {
    // A loaded fragment no longer shows how its matrix lay in memory.
    D.ignore({"row", "col"});
  } else if (D.takeOne({"row", "col"}) != 0 || D.takeOne({"row", "col"}) != 1) {
    D.reject("the interpreter knows only the layout '.row.col'");
  }
  D.take("rn");
  I.Ty = D.takeType();
  I.Saturate = !I.Ty.isFloat() && D.take("satfinite");
  // With f16 factors, `wmma` names only the types of the accumulators.
  Type Types[] = {F16, F16, D.takeType()};
  if (D.hasType()) {
    Types[LeftFactor] = Types[Accumulator];
    Types[RightFactor] = D.takeType();
    Types[Accumulator] = D.takeType();
  }
  takeFragment(D, S, Accumulator, I.Ty, /*IsResult=*/true);
  for (Role R : {LeftFactor, RightFactor, Accumulator}) {
    takeFragment(D, S, R, Types[R], /*IsResult=*/false);
    if (Types[R].isFloat() != I.Ty.isFloat() ||
        (!I.Ty.isFloat() && R != Accumulator && Types[R].Bits != 8))
      D.reject("the interpreter does not know this mix of types");
  }
  for (Type Ty : Types)
    I.Ops.push_back({ZeroSlot, Ty});
  gatherWholeWarp<multiplyMatrices>(D);
}

/// Variant is the role, Mode says that columns are contiguous, and the stride
/// comes before the member mask.
template <Access Kind> static void transferMatrix(const WarpGroup &Group) {
  Thread &T = Group.first();
  const Instruction &I = T.current();
  Fragment F(bit_cast<Shape>(I.Count), Role(I.Variant), I.Ty);
  constexpr bool Loads = Kind == Access::Read;
  unsigned AddressIndex = Loads ? F.NumRegisters : 0, Size = I.Ty.bytes();
  uint64_t Base = T.read(AddressIndex), Stride = T.read(I.Ops.size() - 2);
  Group.forEach([&](Thread &Other) {
    if (Other.read(AddressIndex) != Base)
      Other.fault("the threads of a warp must give the same address");
  });

  unsigned NumLines = I.Mode ? F.Columns : F.Rows;
  unsigned LineSize = (I.Mode ? F.Rows : F.Columns) * Size;
  std::array<uint8_t *, 32> Lines;
  for (unsigned N = 0; N < NumLines; ++N) {
    uint64_t Address = I.Ops[AddressIndex].Ty.extend(Base + N * Stride * Size);
    Lines[N] = T.access(I.AddressSpace, Address, LineSize,
                        std::min(LineSize, 16U), Kind);
    if (!Lines[N])
      return;
  }
  auto Element = [&](unsigned Index) {
    unsigned Row = Index / F.Columns, Column = Index % F.Columns;
    return I.Mode ? Lines[Column] + Row * Size : Lines[Row] + Column * Size;
  };
  if (Loads)
    F.write(Group, [&](unsigned Index) {
      uint64_t Bits = 0;
      std::memcpy(&Bits, Element(Index), Size);
      return Bits;
    });
  else
    F.read(Group, 1, [&](unsigned Index, uint64_t Bits) {
      std::memcpy(Element(Index), &Bits, Size);
    });
}

static void decodeOpaqueMatrix(Decoder &D) {
  if (D.take("mma"))
    return decodeMultiply(D);
  Instruction &I = D.I;
  bool Loads = D.takeOne({"store", "load"});
  auto R =
      Role(std::min<unsigned>(D.takeOne({"a", "b", "c", "d"}), Accumulator));
  Shape S = takeShape(D);
  I.Variant = R;
  I.Mode = D.takeOne({"row", "col"});
  I.AddressSpace = D.takeSpace();
  I.Ty = D.takeType();
  if (Loads)
    takeFragment(D, S, R, I.Ty, /*IsResult=*/true);
  D.address(I.AddressSpace);
  if (!Loads)
    takeFragment(D, S, R, I.Ty, /*IsResult=*/false);
  Fragment F(S, R, I.Ty);
  D.sourceOr(U32, I.Mode ? F.Rows : F.Columns);
  if (Loads)
    gatherWholeWarp<transferMatrix<Access::Read>>(D);
  else
    gatherWholeWarp<transferMatrix<Access::Write>>(D);
}

DecodeFunction findMatrixDecoder(StringRef Opcode) {
  return StringSwitch<DecodeFunction>(Opcode)
      .Cases({"ldmatrix", "stmatrix"}, decodeTransferTiles)
      .Case("movmatrix", decodeTransposeTile)
      .Case("mma", decodeMultiply)
      .Case("wmma", decodeOpaqueMatrix)
      .Default(nullptr);
}

} // namespace ptxfold
