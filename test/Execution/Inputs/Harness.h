//===- Harness.h - The host side of an execution test -----------*- C++ -*-===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An execution test is one file with two readings. CUDA compilers see its
// kernels. A C++ compiler sees its main(), which launches them through
// ptxfold-run and compares their results with a reference:
//
//   check FILE.ptx [options of ptxfold-run]
//
//===----------------------------------------------------------------------===//

#ifndef PTXFOLD_TEST_EXECUTION_INPUTS_HARNESS_H
#define PTXFOLD_TEST_EXECUTION_INPUTS_HARNESS_H

#ifdef __CUDACC__

#define KERNEL extern "C" __global__ void

#else

#include <math.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string>
#include <sys/wait.h>
#include <type_traits>
#include <unistd.h>
#include <vector>

/// The same numbers on every machine, from [Least, Least + Range).
template <typename T>
std::vector<T> randomValues(size_t Count, double Least, double Range) {
  static uint64_t State = 1;
  std::vector<T> Values(Count);
  for (T &Value : Values) {
    State = State * 6364136223846793005U + 1442695040888963407U;
    Value = T(Least + Range * ldexp(State >> 32, -32));
  }
  return Values;
}

class Harness {
public:
  Harness(int Argc, char **Argv) : Options(Argv + 1, Argv + Argc) {}

  /// Dynamic shared memory for the launches that follow.
  unsigned SharedBytes = 0;

  /// A vector is passed as a buffer, and receives what the kernel wrote.
  template <typename... Ts>
  void launch(const char *Kernel, std::string Grid, std::string Block,
              Ts &&...Args) {
    Command = {"ptxfold-run", std::string("--kernel=") + Kernel,
               "--grid=" + Grid, "--block=" + Block,
               "--shared=" + std::to_string(SharedBytes)};
    Command.insert(Command.end(), Options.begin(), Options.end());
    Buffers.clear();
    (pass(Args), ...);
    bool Succeeded = runCommand();
    for (Buffer &B : Buffers) {
      rewind(B.File = freopen(B.Path.c_str(), "rb", B.File));
      Succeeded &= fread(B.Bytes, 1, B.Size, B.File) == B.Size;
      fclose(B.File);
      remove(B.Path.c_str());
    }
    if (!Succeeded) {
      fprintf(stderr, "the launch of %s failed\n", Kernel);
      exit(1);
    }
  }

  /// The tolerance is relative to the expected value's magnitude plus \p Floor.
  template <typename T, typename U>
  void expect(const char *What, const std::vector<T> &Actual,
              const std::vector<U> &Expected, double Tolerance = 0,
              double Floor = 0) {
    for (size_t I = 0; I < Expected.size(); ++I) {
      long double Got = Actual.at(I), Wanted = Expected[I];
      if (fabsl(Got - Wanted) <= Tolerance * (fabsl(Wanted) + Floor))
        continue;
      fprintf(stderr, "%s[%zu] is %.17Lg, not %.17Lg\n", What, I, Got, Wanted);
      exit(1);
    }
  }

private:
  struct Buffer {
    std::string Path;
    FILE *File;
    void *Bytes;
    size_t Size;
  };

  void pass(int Value) { Command.push_back("i32:" + std::to_string(Value)); }

  template <typename T> void pass(std::vector<T> &Values) {
    Buffer B{"buffer-XXXXXX", nullptr, Values.data(),
             Values.size() * sizeof(T)};
    B.File = fdopen(mkstemp(B.Path.data()), "wb");
    if (!B.File || fwrite(B.Bytes, 1, B.Size, B.File) != B.Size ||
        fflush(B.File)) {
      perror("cannot write a buffer");
      exit(1);
    }
    Command.push_back("buf:" + B.Path);
    Buffers.push_back(B);
  }

  bool runCommand() {
    std::vector<char *> Words;
    for (std::string &Word : Command)
      Words.push_back(Word.data());
    Words.push_back(nullptr);
    pid_t Child;
    int Status;
    return posix_spawnp(&Child, Words[0], nullptr, nullptr, Words.data(),
                        environ) == 0 &&
           waitpid(Child, &Status, 0) == Child && Status == 0;
  }

  std::vector<std::string> Options, Command;
  std::vector<Buffer> Buffers;
};

#endif

#endif // PTXFOLD_TEST_EXECUTION_INPUTS_HARNESS_H
