include(GNUInstallDirs)
glow64_add_folder(glow64_tools host rom)
target_link_libraries(glow64_tools PRIVATE ${CMAKE_DL_LIBS} pthread)

# How a libdragon program is built for the host, by `glow64 render` and by a build system alike: with the console's
# dialect and arithmetic, with lines for the inspector, and keeping its own functions where the C library has one of the
# same name.
set(preprocess_flags -includeglow64_libc.h -DN64 -U_FORTIFY_SOURCE)
set(compile_flags -std=gnu17 -g -fno-optimize-sibling-calls -ffp-contract=off -fno-fast-math -fsigned-char -fwrapv
                  -fno-strict-aliasing -Werror=implicit-function-declaration)
set(link_flags -Wl,-Bsymbolic,-z,lazy -lm)

# A MODULE library that links this is a source for `glow64 render`, `test` and `inspect`.
add_library(glow64_program INTERFACE)
add_library(glow64::program ALIAS glow64_program)
set_target_properties(glow64_program PROPERTIES EXPORT_NAME program)
target_compile_options(glow64_program INTERFACE ${preprocess_flags} ${compile_flags})
target_link_libraries(glow64_program INTERFACE ${link_flags})
foreach(folder include/host include)
  target_include_directories(glow64_program INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${folder}>
                                                      $<INSTALL_INTERFACE:${CMAKE_INSTALL_DATADIR}/glow64/${folder}>)
endforeach()

foreach(step preprocess compile link)
  list(JOIN ${step}_flags "\",\"" ${step}_words)
endforeach()
file(RELATIVE_PATH installed_data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/glow64)
file(CONFIGURE OUTPUT build/settings.h CONTENT [[
#define GLOW64_PREPROCESS_FLAGS "@preprocess_words@"
#define GLOW64_COMPILE_FLAGS "@compile_words@"
#define GLOW64_LINK_FLAGS "@link_words@"
#define GLOW64_INSTALLED_DATA "@installed_data@"
]])
target_include_directories(glow64_tools PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# The program finds these from its own place: through links in the build tree, and as copies once installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/glow64)
foreach(folder include scenes src fixtures/golden)
  get_filename_component(name ${folder} NAME)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/glow64/${name} SYMBOLIC)
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/scenes ${PROJECT_SOURCE_DIR}/fixtures/golden
        DESTINATION ${CMAKE_INSTALL_DATADIR}/glow64 PATTERN CMakeLists.txt EXCLUDE)

include(${PROJECT_SOURCE_DIR}/cmake/Glow64Test.cmake)
