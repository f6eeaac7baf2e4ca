// Every compiler is asked for the same square root.
//
// REQUIRES: cuda
// RUN: rm -rf %t && ptxfold-compare %s --json --save %t | grep '"precise_sqrt": true'
// RUN: grep -l 'sqrt\.rn\.f32' %t/*/*.ptx | count 3
//
// RUN: ptxfold-compare %s --json --save %t -Xnvcc=--prec-sqrt=false \
// RUN:   | grep '"precise_sqrt": false'
// RUN: grep -l 'sqrt\.approx\.f32' %t/*/*.ptx | count 3

__global__ void root(float *Data) { *Data = sqrtf(*Data); }
