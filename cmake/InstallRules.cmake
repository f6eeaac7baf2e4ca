# The installed tree, and the packages made of it. The launchers find the
# library at ../lib, so the folders' names are fixed.

include(CMakePackageConfigHelpers)

# libLLVM may be outside the loader's search path. If the path were set only on
# installing, CMake would reserve room with a colon, which means the current folder.
set_target_properties(PTXFold ptxfold-compare ptxfold-nvcc FamilyTargets PROPERTIES
  INSTALL_RPATH "${LLVM_LIBRARY_DIR}" BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS PTXFold LIBRARY DESTINATION lib)
install(TARGETS ptxfold-run ptxfold-compare ptxfold-nvcc RUNTIME DESTINATION bin)
install(TARGETS ptxfold-time ptxfold-check RUNTIME DESTINATION bin)
install(TARGETS PTXFoldProbe PTXFoldRuntime LIBRARY DESTINATION lib/ptxfold)
install(TARGETS clang-nvlink-wrapper-launcher RUNTIME DESTINATION lib/ptxfold)
install(TARGETS FamilyTargets LIBRARY DESTINATION lib/ptxfold)
install(DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ptxfold/family"
  DESTINATION lib/ptxfold USE_SOURCE_PERMISSIONS)
install(FILES clang/tools/driver/cudart.cfg clang/tools/driver/SeparableCompilation.cmake
  clang/tools/driver/cmake-fatbinary.in DESTINATION lib/ptxfold)
install(FILES llvm/include/PTXFold.h DESTINATION include)

set(links "${PROJECT_BINARY_DIR}/install/bin")
file(MAKE_DIRECTORY "${links}")
foreach(tool clang clang++ llc opt)
  install(PROGRAMS $<TARGET_FILE:${tool}-launcher>
    DESTINATION bin RENAME ptxfold-${tool})
  file(CREATE_LINK ../../../bin/ptxfold-${tool} "${links}/${tool}" SYMBOLIC)
endforeach()
install(DIRECTORY "${links}" DESTINATION lib/ptxfold)

set(package "${PROJECT_BINARY_DIR}/install/PTXFoldConfig")
configure_file(cmake/PTXFoldConfig.cmake.in "${package}.cmake" @ONLY)
write_basic_package_version_file("${package}Version.cmake"
  COMPATIBILITY SameMinorVersion)
install(FILES "${package}.cmake" "${package}Version.cmake"
  DESTINATION lib/cmake/PTXFold)

install(DIRECTORY docs DESTINATION share/doc/ptxfold)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/ptxfold OPTIONAL)
install(FILES LICENSE.txt DESTINATION share/doc/ptxfold RENAME copyright)

set(CPACK_GENERATOR TGZ)
# A .deb can depend only on Debian's LLVM.
if(LLVM_INSTALL_PREFIX MATCHES "^(/usr)?/lib/llvm-")
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME ptxfold)
set(CPACK_PACKAGE_VENDOR PTXFold)
set(CPACK_PACKAGE_CONTACT "The PTXFold project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "NVPTX back end for LLVM that selects better addressing modes")
set(CPACK_PACKAGE_DESCRIPTION
  "PTXFold takes over the nvptx and nvptx64 targets in the stock clang and llc.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(major ${PTXFOLD_LLVM_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "llvm-${major}, clang-${major}, clang-tools-${major}")
include(CPack)
