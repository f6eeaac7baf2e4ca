target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @element(ptr addrspace(1) %p, i32 %i) {
  %j = add nsw i32 %i, 3
  %a = getelementptr inbounds i32, ptr addrspace(1) %p, i32 %j
  %v = load i32, ptr addrspace(1) %a
  store i32 %v, ptr addrspace(1) %p
  ret void
}
