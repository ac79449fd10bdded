glow64_add_folder(glow64_tools screenshot)
target_link_libraries(glow64_tools PRIVATE deflate m png stb)

# Compiles text files of the calling folder into glow64_tools: page.css becomes `const char glow64_page_css[]`.
function(glow64_embed)
  foreach(file ${ARGN})
    string(MAKE_C_IDENTIFIER glow64_${file} symbol)
    glow64_write_array(${file} ${symbol} ${symbol}.c)
    target_sources(glow64_tools PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
endfunction()

glow64_embed(page.css viewer.js)
