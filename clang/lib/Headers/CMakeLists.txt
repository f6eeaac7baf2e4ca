# copy_headers(<source folder> <folder under lib/ptxfold>)
function(copy_headers source destination)
  # A header that has left the source must not stay in the build, and shadow another.
  file(REMOVE_RECURSE "${private}/${destination}")
  file(MAKE_DIRECTORY "${private}/${destination}")
  file(GLOB headers CONFIGURE_DEPENDS "${source}/*.h")
  foreach(header ${headers})
    configure_file("${header}" "${private}/${destination}/" COPYONLY)
  endforeach()
  install(FILES ${headers} DESTINATION lib/ptxfold/${destination})
endfunction()

copy_headers("${CMAKE_CURRENT_SOURCE_DIR}" include)
copy_headers("${CMAKE_CURRENT_SOURCE_DIR}/nvcc" nvcc)

# ptxfold-time and ptxfold-check implement this one.
configure_file("${PROJECT_SOURCE_DIR}/llvm/include/PTXFold/Probe.h"
  "${private}/nvcc/__ptxfold_probe.h" COPYONLY)
install(FILES "${private}/nvcc/__ptxfold_probe.h" DESTINATION lib/ptxfold/nvcc)
