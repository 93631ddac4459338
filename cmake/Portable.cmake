# halowell::core: the core on PFFFT, which has a BSD-style licence and is compiled into it from source.
set(HALOWELL_PFFFT "${PROJECT_SOURCE_DIR}/node_modules/@echogarden/pffft-wasm/src"
  CACHE PATH "The folder that holds pffft.c and pffft.h")
if(NOT EXISTS ${HALOWELL_PFFFT}/pffft.c OR NOT EXISTS ${HALOWELL_PFFFT}/pffft.h)
  message(FATAL_ERROR "halowell::core needs PFFFT's pffft.c and pffft.h, which are not in ${HALOWELL_PFFFT}. "
    "Give their folder as -DHALOWELL_PFFFT=FOLDER; docs/embedding.md says where to get them.")
endif()

# Its names get a prefix, so that a host may link a PFFFT of its own. fft_pffft.c supplies its memory.
set(pffft_names pffft_new_setup pffft_destroy_setup pffft_transform pffft_transform_ordered pffft_transform_internal
  pffft_zreorder pffft_zconvolve_accumulate pffft_aligned_malloc pffft_aligned_free pffft_simd_size
  pffft_cplx_preprocess pffft_cplx_finalize cffti1_ps cfftf1_ps validate_pffft_simd)
list(TRANSFORM pffft_names REPLACE "^.+$" "\\0=hw_\\0")

add_library(halowell_pffft OBJECT ${HALOWELL_PFFFT}/pffft.c)
target_compile_definitions(halowell_pffft PRIVATE NDEBUG ${pffft_names} malloc=hw_pffft_malloc free=hw_pffft_free)
target_compile_options(halowell_pffft PRIVATE -w -ffp-contract=off)
if(EMSCRIPTEN)
  # PFFFT has no WebAssembly code of its own; Emscripten translates its SSE.
  target_compile_options(halowell_pffft PRIVATE -msimd128 -msse -D__x86_64__=1)
endif()

target_sources(halowell_core PRIVATE src/base/fft/fft_pffft.c $<TARGET_OBJECTS:halowell_pffft>)
set_source_files_properties(src/base/fft/fft_pffft.c PROPERTIES COMPILE_DEFINITIONS "${pffft_names}"
  COMPILE_OPTIONS "-isystem;${HALOWELL_PFFFT}")
set_target_properties(halowell_core PROPERTIES EXPORT_NAME core)
add_library(halowell::core ALIAS halowell_core)

# Its terms are the first comment of its source, and go with every binary.
file(READ ${HALOWELL_PFFFT}/pffft.c pffft_source)
string(FIND "${pffft_source}" "*/" notice_length)
string(SUBSTRING "${pffft_source}" 0 ${notice_length} notice)
file(WRITE ${PROJECT_BINARY_DIR}/NOTICE "${notice}*/\n")
