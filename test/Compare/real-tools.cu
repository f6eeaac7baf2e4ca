// The real compilers and assembler, on a file with CRLF line ends and a name
// that a shell or a page could misread.
//
// REQUIRES: cuda
// DEFINE: %{file} = 'é $(touch marker) <i>.cu'
// RUN: rm -rf %t && mkdir %t && cd %t && sed 's/$/\r/' %s > %{file}
// RUN: ptxfold-compare %{file} --remarks --html page.html --save ptx \
// RUN:   -- -D STEP=33 | FileCheck %s --check-prefix=TABLE
// RUN: not test -e marker
// RUN: grep -l PTXFold ptx/*/*.ptx | FileCheck %s --check-prefix=SAVED
// RUN: FileCheck %s --check-prefix=PAGE --implicit-check-not='<script' \
// RUN:   --implicit-check-not='<i>.cu' < page.html
//
// RUN: ptxfold-compare %{file} --same-ir --no-nvcc --arch sm_80 --sass mix \
// RUN:   --remarks -- -DSTEP=33 | FileCheck %s --check-prefix=SASS
// RUN: ptxfold-compare %{file} --same-ir --no-nvcc --arch sm_120 --sass mix \
// RUN:   --remarks -- -DSTEP=33 | FileCheck %s --check-prefix=SASS
//
// RUN: not ptxfold-compare %{file} --clang --no-nvcc 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FAILS

// SAVED: ptx/ptxfold/é
// SAVED-NOT: ptx/

// FAILS: failed with stock and PTXFold: {{.*}} undeclared identifier 'STEP'

// SASS:      == mix<2>, stock
// SASS:      {{^}}A {{.*}}IMAD.WIDE
// SASS:      {{^}}M | LDG
// SASS:      == mix<2>, PTXFold
// SASS:      missed: {{.*}}unsigned index may wrap
// SASS:      both back ends on the same IR

// Each compiler mangles the name of an internal kernel in its own way.
// TABLE:      mix<2>
// TABLE-NEXT:   stock
// TABLE-NEXT:   PTXFold
// TABLE-NEXT:   nvcc
// TABLE:        <i>.cu:[[#@LINE+18]]: missed: {{.*}}unsigned index may wrap
// TABLE:      each compiler's whole pipeline, with ptxfold-nvcc

// PAGE:      <b>mix&lt;2&gt;</b>
// PAGE:      <i>[[#@LINE+13]]</i>{{.*}}&lt;script&gt;</div>
// PAGE-NEXT: id="[[LINE:[^"]*]]" class="[[MARK:m[0-9]+]]"><a href="#[[STOCK:[^"]*]]" {{.*}}<a href="#[[FORK:[^"]*]]" {{.*}}<a href="#[[NVCC:[^"]*]]" {{.*}}<i>[[#@LINE+13]]</i>
// PAGE-NEXT: <p class="missed">{{.*}}unsigned index may wrap
// PAGE:      <h3>stock
// PAGE:      <div id="[[STOCK]]" class="{{.*}} [[MARK]]"><a href="#[[LINE]]">[[#@LINE+10]]</a>
// PAGE:      <h3>PTXFold
// PAGE:      <div id="[[FORK]]" class="{{.*}} [[MARK]]"><a href="#[[LINE]]">[[#@LINE+8]]</a>
// PAGE:      class="access loop {{.*}}>[[#@LINE+9]]</a>LDG
// PAGE:      <h3>nvcc
// PAGE:      <div id="[[NVCC]]" class="{{.*}} [[MARK]]"><a href="#[[LINE]]">[[#@LINE+5]]</a>

template <int Scale> static __global__ void mix(float *Data, int Count) {
  unsigned I = blockIdx.x * blockDim.x + threadIdx.x;
  Data[I] = 0; // <script>
  float Sum = Data[I + STEP];
  for (int K = 0; K < Count; ++K)
    Sum += Data[K] * Scale;
  Data[0] = Sum;
}

void launch(float *Data) { mix<2><<<1, 1>>>(Data, 1); }
