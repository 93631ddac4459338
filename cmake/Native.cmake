# The core on FFTW, and everything that touches files: the jobs, the shared library, the command line and the examples.
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3f)
target_sources(halowell_core PRIVATE src/base/fft/fft_fftw.c)
target_link_libraries(halowell_core PRIVATE PkgConfig::FFTW)

enable_language(CXX)
# On Debian, installing an MPI build of HDF5 repoints hdf5.pc to it, while hdf5-serial.pc stays as it is.
pkg_search_module(HDF5 REQUIRED hdf5-serial hdf5)
pkg_check_modules(FILES REQUIRED IMPORTED_TARGET ${HDF5_MODULE_NAME} libpng zlib)
include(CheckSymbolExists)
set(CMAKE_REQUIRED_INCLUDES ${HDF5_INCLUDE_DIRS})
check_symbol_exists(H5_HAVE_PARALLEL H5pubconf.h HALOWELL_HDF5_NEEDS_MPI)
unset(CMAKE_REQUIRED_INCLUDES)
if(HALOWELL_HDF5_NEEDS_MPI)
  message(WARNING "The only HDF5 found is an MPI build, so Halowell will need MPI's libraries to start. "
    "To avoid that, install the serial build (libhdf5-dev on Debian) and configure a new build folder.")
endif()
pkg_check_modules(FRONT REQUIRED IMPORTED_TARGET jansson popt)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE job_sources CONFIGURE_DEPENDS src/io/*.c src/io/*.cpp src/jobs/*.c)
add_library(halowell_jobs STATIC ${job_sources})
target_link_libraries(halowell_jobs PUBLIC halowell_core PRIVATE halowell_options PkgConfig::FILES ${CSV_LIBRARY})

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
add_library(halowell_cli STATIC ${cli_sources})
target_include_directories(halowell_cli PUBLIC cli)
target_link_libraries(halowell_cli PUBLIC halowell_jobs PRIVATE halowell_options PkgConfig::FRONT)

# With and without MPI, the program differs in one file.
function(halowell_add_program name with_mpi)
  add_executable(${name} cli/main.c cli/ranks/$<IF:$<BOOL:${with_mpi}>,mpi.c,alone.c>)
  target_link_libraries(${name} PRIVATE halowell_cli halowell_options $<$<BOOL:${with_mpi}>:MPI::MPI_C>)
endfunction()

option(HALOWELL_MPI "Build the program to run under mpirun" OFF)
if(HALOWELL_MPI OR HALOWELL_DEVELOP)
  find_package(MPI REQUIRED COMPONENTS C)
endif()
halowell_add_program(halowell ${HALOWELL_MPI})
if(HALOWELL_DEVELOP)
  halowell_add_program(halowell-mpi ON)
endif()

add_executable(write_options EXCLUDE_FROM_ALL python/write_options.c)
target_link_libraries(write_options PRIVATE halowell_cli halowell_options)

foreach(example game_loop embedded)
  add_executable(${example} examples/${example}.c)
  target_link_libraries(${example} PRIVATE halowell_core halowell_options)
endforeach()

# It exports the functions that are marked HW_API. The script hides what the C++ library's templates would add.
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: hw_*; local: *; };\n")
add_library(halowell_shared SHARED $<TARGET_OBJECTS:halowell_jobs>)
add_library(halowell::halowell ALIAS halowell_shared)
set_target_properties(halowell_shared PROPERTIES OUTPUT_NAME halowell EXPORT_NAME halowell LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(halowell_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(halowell_shared PRIVATE halowell_jobs INTERFACE m)
target_link_options(halowell_shared PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map
  LINKER:--whole-archive,$<TARGET_FILE:halowell_core>,--no-whole-archive)

add_custom_command(TARGET halowell POST_BUILD COMMAND halowell --manual >halowell.1)

if(HALOWELL_PYTHON)
  include(cmake/Python.cmake)
endif()

if(HALOWELL_DEVELOP)
  add_executable(measure bench/measure.c bench/critical_path.c bench/recycled_memory.c)
  target_link_libraries(measure PRIVATE halowell_jobs halowell_options)
  target_link_options(measure PRIVATE -no-pie LINKER:--wrap=hw_parallel_for_some)
  add_executable(count_ranks EXCLUDE_FROM_ALL bench/count_ranks.c cli/ranks/mpi.c)
  target_link_libraries(count_ranks PRIVATE halowell_cli halowell_options MPI::MPI_C)
endif()
