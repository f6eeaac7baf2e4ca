ptxfold_launcher(llc llc.cpp)
