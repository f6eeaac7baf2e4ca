module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @neighbors(%in: memref<64xf32>, %out: memref<64xf32>) kernel {
      %one = arith.constant 1 : index
      %i = gpu.thread_id x
      %next = arith.addi %i, %one : index
      %a = memref.load %in[%i] : memref<64xf32>
      %b = memref.load %in[%next] : memref<64xf32>
      %sum = arith.addf %a, %b : f32
      %grown = math.exp %sum : f32
      memref.store %grown, %out[%i] : memref<64xf32>
      gpu.return
    }
  }
}
