add_library(PTXFold SHARED)
target_link_options(PTXFold PRIVATE LINKER:-z,defs)

ptxfold_component(Plugin PassPlugin.cpp)
add_subdirectory(Intrinsics)
add_subdirectory(Addressing)
