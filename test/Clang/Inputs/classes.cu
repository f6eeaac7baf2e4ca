// Two files that pass classes to each other. -DCALLER selects the one with the
// kernel.
#ifndef __device__
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#endif
extern "C" __device__ int printf(const char *, ...);

struct Cursor {
  int Value, *At = &Value;
  __device__ Cursor(int Value) : Value(Value) {}
  __device__ Cursor(const Cursor &Other) : Value(Other.Value) {}
  __device__ int bump() { return ++Value, *At; }
};
template <typename T> struct Holder {
  int Before;
  T Inner;
};
/// The size and alignment are a pointer's.
struct Owner {
  int *Count;
  __device__ Owner(int *Count) : Count(Count) {}
  __device__ Owner(Owner &&Other) : Count(Other.Count) {
    Other.Count = nullptr;
  }
  __device__ ~Owner() {
    if (Count)
      ++*Count;
  }
};
/// This has only a destructor, which sees what the callee wrote.
struct Logged {
  int Value, *Log;
  __device__ ~Logged() { *Log = Value; }
};
/// The layout is Cursor's, but the bytes are passed.
struct Plain {
  int Value, *At;
};

struct First {
  __device__ virtual int first(Cursor) = 0;
};
struct Second {
  __device__ virtual int second(Cursor) = 0;
};

__device__ int direct(Cursor);
__device__ int member(Holder<Cursor>);
__device__ void sink(Owner);
__device__ void overwrite(Logged);
__device__ int plain(Plain);
__device__ Cursor make(int);
__device__ int (*choose())(Cursor);
__device__ int callBack(int (*)(Cursor));
__device__ int callVirtual(First &, Second &);

#ifdef CALLER
struct Both : First, Second {
  __device__ int first(Cursor C) override { return C.bump() + 10; }
  __device__ int second(Cursor C) override { return C.bump() + 20; }
};

extern "C" __global__ void k(Cursor Launched) {
  int Five = Launched.Value;
  Cursor Kept(Five);
  printf("direct %d %d\n", direct(Kept), member({0, Kept}));
  printf("indirect %d %d\n", choose()(Kept),
         callBack([](Cursor C) { return C.bump(); }));
  Both Object;
  printf("virtual %d\n", callVirtual(Object, Object));
  printf("result %d\n", make(Five).bump());

  int Count = 0, Log = 0;
  sink(Owner(&Count));
  overwrite({Five, &Log});
  printf("destroyed %d, logged %d\n", Count, Log);

  Plain Bytes = {Five, &Bytes.Value};
  int Seen = plain(Bytes);
  printf("unchanged %d %d %d\n", Seen, Bytes.Value, Kept.Value);
}
#else
__device__ int direct(Cursor C) { return C.bump(); }
__device__ int member(Holder<Cursor> H) { return H.Inner.bump(); }
__device__ void sink(Owner O) { Owner Last(static_cast<Owner &&>(O)); }
__device__ void overwrite(Logged L) { L.Value = 9; }
__device__ int plain(Plain P) { return ++P.Value, *P.At; }
__device__ Cursor make(int Value) { return Cursor(Value); }
__device__ int (*choose())(Cursor) { return direct; }
__device__ int callBack(int (*Function)(Cursor)) { return Function(7); }
__device__ int callVirtual(First &A, Second &B) {
  return 100 * A.first(1) + B.second(2);
}
#endif
