glow64_add_folder(glow64_tools)
add_subdirectory(report)
