# The npm package's two modules, linked from the same objects: with threads, and without.
find_program(NODE node REQUIRED)

# Its binding is generated from the compiler's own reading of the public headers.
add_custom_command(OUTPUT layout_check.c exports.json modules/binding.js modules/binding.d.ts
  COMMAND ${CMAKE_C_COMPILER} -fsyntax-only -Xclang -ast-dump=json -I${PROJECT_SOURCE_DIR}/include
    -xc ${PROJECT_SOURCE_DIR}/js/bridge.h >headers.json
  COMMAND ${NODE} ${PROJECT_SOURCE_DIR}/js/generate.js headers.json
  DEPENDS js/generate.js js/bridge.h ${public_headers})

# The linker takes from these only what the bridge uses.
file(GLOB text_sources CONFIGURE_DEPENDS src/io/text/unit*.c src/io/text/names.c)
add_library(halowell_js STATIC layout_check.c js/numbers.c src/io/results/catalogue_csv.c ${text_sources})
target_include_directories(halowell_js PRIVATE js)
target_link_libraries(halowell_js PUBLIC halowell_core PRIVATE halowell_options)

# Newer versions of Emscripten give a stack 64 KB by default, which a parallel sort or a search for subhalos can outgrow.
foreach(module core core-threads)
  add_executable(${module} js/bridge.c)
  target_link_libraries(${module} PRIVATE halowell_js halowell_options)
  set_target_properties(${module} PROPERTIES RUNTIME_OUTPUT_DIRECTORY modules
    LINK_DEPENDS ${PROJECT_BINARY_DIR}/exports.json)
  target_link_options(${module} PRIVATE --no-entry -sEXPORTED_FUNCTIONS=@${PROJECT_BINARY_DIR}/exports.json -sMODULARIZE -sEXPORT_ES6
    -sWASM_BIGINT -sFILESYSTEM=0 -sIMPORTED_MEMORY -sALLOW_MEMORY_GROWTH -sDYNAMIC_EXECUTION=0 -sTOTAL_STACK=5MB)
endforeach()

# Given its bytes, the plain module needs nothing of its host, so it runs under Node too.
target_link_options(core PRIVATE -sENVIRONMENT=web)

# A step never returns to the event loop, so its threads must exist before it starts.
target_link_options(core-threads PRIVATE -sENVIRONMENT=web,worker -pthread -Wno-pthreads-mem-growth
  -sMAXIMUM_MEMORY=2GB -sDEFAULT_PTHREAD_STACK_SIZE=2MB -sPTHREAD_POOL_SIZE=Module.helpers)
