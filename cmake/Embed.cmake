cmake_policy(VERSION 3.19)

# Writes the C file `output`, in which the array `symbol` is the bytes of `file` and a zero.
function(glow64_write_array file symbol output)
  file(READ ${file} digits HEX)
  string(REGEX REPLACE ".." "'\\\\x\\0'," bytes "${digits}")
  file(CONFIGURE OUTPUT ${output} CONTENT "_Alignas(8) const char ${symbol}[] = {${bytes}0};\n")
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  glow64_write_array(${file} ${symbol} ${output})
endif()
