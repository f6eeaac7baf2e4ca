kernel void math(global const float *In, global float *Out) {
  size_t I = get_global_id(0);
  float X = In[I];
  Out[6 * I] = native_log(X);
  Out[6 * I + 1] = native_log10(X);
  Out[6 * I + 2] = native_exp(X);
  Out[6 * I + 3] = native_exp10(X);
  barrier(CLK_GLOBAL_MEM_FENCE);
  Out[6 * I + 4] = sqrt(X);
  Out[6 * I + 5] = pow(X, 3.0f);
}
