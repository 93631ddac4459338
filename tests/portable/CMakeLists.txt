# Programs with no test framework, which also run as WebAssembly, on Arm and on Windows.
add_library(test_verdicts STATIC verdicts.c)
target_link_libraries(test_verdicts PUBLIC test_support)

foreach(name portable fft hooks)
  halowell_add_test(${name} test_${name}.c LIBRARIES test_verdicts)
  if(EMSCRIPTEN)
    # This Emscripten's loader asks Node's fetch for a file path, so the module is embedded instead.
    target_link_options(test_${name} PRIVATE -sSINGLE_FILE=1 -sALLOW_MEMORY_GROWTH=1 -sEXIT_RUNTIME=1)
    target_link_libraries(test_${name} PRIVATE $<TARGET_OBJECTS:kernels_scalar>) # see src/base/simd/isa.h
  endif()
endforeach()

if(EMSCRIPTEN)
  # Its loader is not a module, as the workspace's scripts are.
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/package.json [[{"type": "commonjs"}]])
endif()
