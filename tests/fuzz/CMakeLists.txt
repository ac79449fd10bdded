# Each file is a libFuzzer entry. Every build compiles them. With -DGLOW64_FUZZ=ON and Clang, the target `fuzzers` links
# them as fuzz_<name>, and CTest gives each a short run from a fixed seed.
file(GLOB entries CONFIGURE_DEPENDS *.c)
add_custom_target(fuzzers)
# Each run of these starts a whole console.
set(options_inspect -runs=200)
set(options_rom -runs=60)
# Random bytes would not get past its signature.
set(options_png -runs=5000 -seed_inputs=${PROJECT_SOURCE_DIR}/tests/programs/assets/logo.png)
set(options_test_file -runs=5000 -seed_inputs=${CMAKE_CURRENT_SOURCE_DIR}/test_file.yml)
foreach(entry ${entries})
  get_filename_component(name ${entry} NAME_WE)
  if(GLOW64_FUZZ)
    add_executable(fuzz_${name} ${entry})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    # Compared values include addresses, which would make each run take another path.
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -use_cmp=0 -runs=1000 -len_control=0 -max_len=1024
                                       -verbosity=0 -print_funcs=0 ${options_${name}})
    set_tests_properties(fuzz_${name} PROPERTIES LABELS fuzz)
  else()
    add_library(fuzz_${name} OBJECT ${entry})
  endif()
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_${name} PRIVATE glow64_tools)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
