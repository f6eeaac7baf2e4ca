ptxfold_launcher(clang)
ptxfold_launcher(clang++)
