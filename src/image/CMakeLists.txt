glow64_add_folder(glow64_tools screenshot)
target_link_libraries(glow64_tools PRIVATE deflate m png stb)

# Compiles text files of the calling folder into glow64_tools: page.css becomes `const char glow64_page_css[]`.
function(glow64_embed)
  foreach(file ${ARGN})
    string(MAKE_C_IDENTIFIER glow64_${file} symbol)
    file(READ ${file} digits HEX)
    string(REGEX REPLACE ".." "'\\\\x\\0'," bytes "${digits}")
    file(CONFIGURE OUTPUT ${symbol}.c CONTENT "const char ${symbol}[] = {${bytes}0};\n")
    target_sources(glow64_tools PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
endfunction()

glow64_embed(page.css viewer.js)
