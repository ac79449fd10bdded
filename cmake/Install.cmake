# `cmake --install` and `cpack`. Every part finds the others from its own place, so that an install can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR}/glow64)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/glow64)

install(TARGETS glow64 glow64_program EXPORT glow64)
install(TARGETS glow64_models EXPORT glow64 INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS glow64_host EXPORT glow64 INCLUDES DESTINATION ${data}/include/host ${data}/include)
install(DIRECTORY include/glow64 TYPE INCLUDE)

# What a game copies and `glow64 rom` compiles, laid out as in a checkout. src/build adds the headers and the goldens.
install(DIRECTORY src/addblend src/draw src/rom src/runtime DESTINATION ${data}/src
        REGEX "/(CMakeLists\\.txt|rom/gallery)$" EXCLUDE)
install(PROGRAMS cmake/glow64-rom TYPE BIN)

install(EXPORT glow64 NAMESPACE glow64:: FILE glow64-targets.cmake DESTINATION ${package})
write_basic_package_version_file(package/glow64-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/glow64-config.cmake cmake/Glow64Test.cmake ${PROJECT_BINARY_DIR}/package/glow64-config-version.cmake
        DESTINATION ${package})

file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/glow64.pc.in package/glow64.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/glow64.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY docs/ TYPE DOC PATTERN *.in EXCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)

# The manual page takes its options from the program, which a cross build can run only with an emulator.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  set(manual ${PROJECT_BINARY_DIR}/package/glow64.1)
  set(program ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:glow64>)
  add_custom_command(OUTPUT ${manual}
                     COMMAND ${CMAKE_COMMAND} "-Dprogram=${program}" -Dtemplate=docs/glow64.1.in -Doutput=${manual}
                             -P cmake/Manual.cmake
                     DEPENDS glow64 docs/glow64.1.in cmake/Manual.cmake
                     WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
  add_custom_target(manual ALL DEPENDS ${manual})
  install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The glow64 project")
set(CPACK_PACKAGE_DESCRIPTION "Draws libdragon programs, homebrew ROMs and RDP captures to PNG, and tests them
against golden images. Includes the libraries, and addblend for additive blending.")
set(CPACK_STRIP_FILES OFF) # the inspector reads the scenes' line numbers
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | clang, libc6-dev") # `glow64 render` compiles programs
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "binutils, ffmpeg, make")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libdeflate-dev, liblz4-dev, libpng-dev, libstb-dev") # to link glow64::host
include(CPack)
