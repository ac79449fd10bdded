glow64_add_folder(glow64_models clock cpu cpu/memory devices devices/cartridge devices/joybus diagnosis races)
target_sources(glow64_models PRIVATE cpu/native/in_full.c cpu/native/native.c cpu/native/translate.c)
if(has_native)
  glow64_add_stencils(cpu_stencils SOURCES cpu/native/stencils.c)
endif()
target_link_libraries(glow64_models PUBLIC m)
if(GLOW64_SANITIZE) # with all of them, Clang would take many minutes to instrument the interpreter
  set_source_files_properties(cpu/interpreter.c TARGET_DIRECTORY glow64_models PROPERTIES COMPILE_DEFINITIONS CPU_FEW_PAIRS)
endif()
