__attribute__((nvptx_kernel)) void pick(int *Out, const int *In, int I) {
  *Out = In[I + 3];
}
