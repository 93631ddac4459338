# Generators and reference answers. They need no test framework, so the portable test uses them too.
file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC halowell_core halowell_options)

if(NOT HALOWELL_PORTABLE)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
endif()

# halowell_add_test(name sources... [LIBRARIES libraries...]) builds the program test_<name> and gives it to
# CTest as <name>. It links the core and test_support, and cmocka in a native build.
function(halowell_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" LIBRARIES)
  add_executable(test_${name} ${test_UNPARSED_ARGUMENTS})
  target_link_libraries(test_${name} PRIVATE ${test_LIBRARIES} test_support
    $<TARGET_NAME_IF_EXISTS:PkgConfig::CMOCKA>)
  add_test(NAME ${name} COMMAND test_${name})
  # cmocka lists failures after skips, so this matches only if nothing passed and nothing failed.
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED +] 0 test.*SKIPPED TEST.S.\n*$")
endfunction()

# Adds each test_<name>.c in those folders.
function(halowell_add_tests library)
  foreach(folder IN LISTS ARGN)
    file(GLOB programs CONFIGURE_DEPENDS ${folder}/test_*.c)
    foreach(program IN LISTS programs)
      string(REGEX REPLACE "^.*/test_(.*)\\.c$" "\\1" name ${program})
      halowell_add_test(${name} ${program} LIBRARIES ${library})
    endforeach()
  endforeach()
endfunction()

add_subdirectory(portable)
if(HALOWELL_PORTABLE)
  return()
endif()
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/ReportSkips.cmake)

# Tests of the core through its public headers. Expected values come from the docs, never from the library.
add_library(test_checks STATIC core/checks.c core/exact_checks.c core/isas.c cosmology/cosmoses.c
  cosmology/growth_reference.c life/lives.c scene/scenes.c subhalos/mock_halos.c subhalos/tracked.c)
target_link_libraries(test_checks PUBLIC test_support PkgConfig::CMOCKA)
halowell_add_tests(test_checks core classic exact cosmology index life game scene subhalos)

target_sources(test_memory PRIVATE core/allocations.c)
target_link_options(test_memory PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign,--wrap=qsort)

# Parts that the public API does not reach on their own.
halowell_add_tests(test_checks internal)
target_sources(test_pencils PRIVATE internal/thread_ranks.c)
target_sources(test_tracker_ranks PRIVATE internal/thread_ranks.c)

# Tests that run the built program as a user would, each in a temporary folder of its own.
add_library(test_shell STATIC files/hdf5_files.c files/numbers.c files/shell.c)
target_link_libraries(test_shell PUBLIC halowell_jobs test_checks PkgConfig::FILES PkgConfig::FRONT)
target_compile_definitions(test_shell PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:halowell>")
target_compile_definitions(test_shell PUBLIC TEST_DATA_FOLDER="${PROJECT_SOURCE_DIR}/tests/data")
add_dependencies(test_shell halowell)
halowell_add_tests(test_shell commands files snapshots)

# The same for the program under mpirun.
add_library(test_ranks INTERFACE)
target_link_libraries(test_ranks INTERFACE test_shell)
add_dependencies(test_ranks halowell-mpi)
halowell_add_tests(test_ranks ranks)
