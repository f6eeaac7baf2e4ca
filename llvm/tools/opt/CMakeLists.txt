ptxfold_launcher(opt opt.cpp)
