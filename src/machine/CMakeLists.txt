glow64_add_folder(glow64_models clock cpu cpu/memory devices devices/cartridge devices/joybus diagnosis races)
target_link_libraries(glow64_models PUBLIC m)
