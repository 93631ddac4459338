cmake_minimum_required(VERSION 3.21)
project(halowell VERSION 0.2.0 LANGUAGES C)

option(HALOWELL_PORTABLE "Build only halowell::core, on PFFFT, with no system library" ${CMAKE_CROSSCOMPILING})
option(HALOWELL_PYTHON "Build the Python package's extension; pip sets this" OFF)
option(HALOWELL_DEVELOP "Build the tests and the benchmark" OFF)
option(HALOWELL_WERROR "Make warnings errors" ${HALOWELL_DEVELOP})
option(HALOWELL_FUZZ "Build the fuzz targets; the preset fuzz sets this, with Clang's flags" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

if(EMSCRIPTEN)
  # Earlier versions can delay a load that fills a vector until after its memory has been overwritten.
  if(CMAKE_C_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "Clang ${CMAKE_C_COMPILER_VERSION} miscompiles WebAssembly SIMD. Use an Emscripten with Clang 16 "
      "or later, or on Debian 12 install clang-16 and set EM_CLANG_ADD_VERSION=16. Then remove this build folder.")
  endif()
  # So that one set of objects links both with threads and without.
  add_compile_options(-matomics -mbulk-memory -msimd128 -mnontrapping-fptoint)
endif()

# No fused multiply-add unless asked for: the index and the classic law round alike on every code path.
add_library(halowell_options INTERFACE)
target_include_directories(halowell_options INTERFACE include src)
target_compile_definitions(halowell_options INTERFACE _GNU_SOURCE)
target_compile_options(halowell_options INTERFACE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
  -Wformat=2 $<$<BOOL:${HALOWELL_WERROR}>:-Werror>)
if(MINGW)
  # _GNU_SOURCE selects MinGW's standard printf, but GCC checks our own functions' formats as Microsoft's.
  target_compile_options(halowell_options INTERFACE -Wno-format)
endif()

file(GLOB public_headers CONFIGURE_DEPENDS include/halowell/*.h)
include(cmake/Core.cmake)
if(EMSCRIPTEN)
  include(cmake/Wasm.cmake)
endif()
if(HALOWELL_PORTABLE)
  include(cmake/Portable.cmake)
else()
  include(cmake/Native.cmake)
endif()
include(cmake/Install.cmake)

if(HALOWELL_DEVELOP)
  enable_testing()
  add_subdirectory(tests)
elseif(HALOWELL_FUZZ)
  enable_testing()
  add_subdirectory(tests/fuzz)
endif()
