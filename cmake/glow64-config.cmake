# find_package(glow64): the targets glow64::glow64, ::models, ::host and ::program, and glow64_add_test().
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/glow64-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Glow64Test.cmake")
