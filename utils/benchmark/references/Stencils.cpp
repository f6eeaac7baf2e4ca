//===- Stencils.cpp - References for stencils.cu --------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inputs and expected results for kernels/stencils.cu.
//
//===----------------------------------------------------------------------===//

#include "Trial.h"

using namespace ptxfold::harness;

namespace {

/// Cells are numbered with x fastest.
struct Grid {
  int NX, NY, NZ = 1;

  int plane() const { return NX * NY; }
  int cells() const { return plane() * NZ; }
  ptxfold::Dim3 tiles(uint32_t Depth = 1) const {
    return {blocks(NX, 16), blocks(NY, 16), Depth};
  }

  /// The cells at least Margin from every face, or every edge of a flat grid.
  auto interior(int Margin) const {
    return llvm::make_filter_range(seq(cells()), [*this, Margin](int I) {
      auto Within = [&](int At, int Size) {
        return Size == 1 || (At >= Margin && At < Size - Margin);
      };
      return Within(I % NX, NX) && Within(I / NX % NY, NY) &&
             Within(I / plane(), NZ);
    });
  }
};

} // namespace

static Grid flatGrid(Trial &T) { return {T.size(48, 2048), T.size(32, 2048)}; }
static Grid deepGrid(Trial &T) {
  return {T.size(21, 256), T.size(19, 256), T.size(13, 128)};
}

/// The sum of the four cells at a distance along x and y.
template <typename T>
static T cross(Buffer<T> U, const Grid &G, int I, int Distance = 1) {
  return U[I - Distance] + U[I + Distance] + U[I - Distance * G.NX] +
         U[I + Distance * G.NX];
}

REFERENCE(jacobi_2d) {
  Grid G = flatGrid(T);
  auto In = T.buffer<float>(G.cells()), Out = T.buffer<float>(G.cells());
  T.launch(G.tiles(), {16, 16}, In, Out, G.NX, G.NY);
  for (int I : G.interior(1))
    Out[I] = cross(In, G, I) / 4;
}

REFERENCE(heat_tiled) {
  Grid G = flatGrid(T);
  auto In = T.buffer<float>(G.cells()),
       Conductivity = T.buffer<float>(G.cells()),
       Out = T.buffer<float>(G.cells());
  T.launch(G.tiles(), {16, 16}, In, Conductivity, Out, G.NX, G.NY);
  for (int I : seq(G.cells())) {
    Out[I] = In[I];
    for (auto [DX, DY] : {std::pair(-1, 0), {1, 0}, {0, -1}, {0, 1}}) {
      int Next = std::clamp(I / G.NX + DY, 0, G.NY - 1) * G.NX +
                 std::clamp(I % G.NX + DX, 0, G.NX - 1);
      Out[I] += 0.1f * Conductivity[Next] * (In[Next] - In[I]);
    }
  }
}

REFERENCE(life) {
  Grid G = flatGrid(T);
  auto In = T.buffer<uint8_t>(G.cells(), 0, 1),
       Out = T.buffer<uint8_t>(G.cells());
  T.launch({blocks(G.cells(), 1024)}, {256}, In, Out, G.NX, G.NY);
  for (int I : seq(G.cells())) {
    int Alive = -In[I];
    for (int DY : {G.NY - 1, 0, 1})
      for (int DX : {G.NX - 1, 0, 1})
        Alive += In[(I / G.NX + DY) % G.NY * G.NX + (I + DX) % G.NX];
    Out[I] = Alive == 3 || (Alive == 2 && In[I]);
  }
}

REFERENCE(laplacian_3d) {
  Grid G = deepGrid(T);
  auto U = T.buffer<double>(G.cells()), Out = T.buffer<double>(G.cells());
  T.launch(G.tiles(), {16, 16}, U, Out, G.NX, G.NY, G.NZ);
  for (int I : G.interior(1))
    Out[I] = cross(U, G, I) + U[I - G.plane()] + U[I + G.plane()] - 6 * U[I];
}

REFERENCE(box_27_point) {
  Grid G = deepGrid(T);
  auto U = T.buffer<float>(G.cells()), Out = T.buffer<float>(G.cells());
  T.launch(G.tiles(G.NZ), {16, 16}, U, Out, G.NX, G.NY, G.NZ);
  for (int I : G.interior(1)) {
    int Corner = I - 1 - G.NX - G.plane();
    Out[I] = 0;
    for (int K : seq(27))
      Out[I] += U[Corner + K % 3 + K / 3 % 3 * G.NX + K / 9 * G.plane()] / 27;
  }
}

REFERENCE(wave_3d) {
  Grid G = deepGrid(T);
  auto Now = T.buffer<float>(G.cells()), Other = T.buffer<float>(G.cells()),
       Speed = T.buffer<float>(G.cells());
  T.launch(G.tiles(), {16, 16}, Now, Other, Speed, size_t(G.NX), size_t(G.NY),
           size_t(G.NZ));
  for (int I : G.interior(2)) {
    auto Shell = [&](int R) {
      return cross(Now, G, I, R) + Now[I - R * G.plane()] +
             Now[I + R * G.plane()];
    };
    float Laplacian = -7.5f * Now[I] + Shell(1) * 4 / 3 - Shell(2) / 12;
    Other[I] = 2 * Now[I] - Other[I] + Speed[I] * Laplacian;
  }
}

REFERENCE(lattice_boltzmann) {
  Grid G = flatGrid(T);
  auto In = T.buffer<float>(9 * G.cells()),
       Out = T.buffer<float>(9 * G.cells());
  T.launch(G.tiles(), {16, 16}, In, Out, G.NX, G.NY, 0.5f);
  constexpr float Weights[] = {1, 4, 1, 4, 16, 4, 1, 4, 1};
  for (int I : G.interior(1)) {
    float F[9], Density = 0;
    for (int Q : seq(9))
      Density += F[Q] =
          In[Q * G.plane() + I + (1 - Q % 3) + (1 - Q / 3) * G.NX];
    for (int Q : seq(9))
      Out[Q * G.plane() + I] = (F[Q] + Weights[Q] / 36 * Density) / 2;
  }
}
