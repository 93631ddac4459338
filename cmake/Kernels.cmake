# Compiles the kernel files once for each instruction set of the target processor. src/base/simd/isa.h lists the same.
if(HALOWELL_FUZZ)
  # The parsers need no speed from the kernels, which take most of the time of a build.
  set(HALOWELL_ISAS scalar)
  target_compile_definitions(halowell_options INTERFACE HW_SCALAR_ONLY)
elseif(EMSCRIPTEN)
  set(HALOWELL_ISAS scalar wasm)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_C_FLAGS MATCHES "-fsanitize")
  # Instrumented kernels are slow to compile, and one vector width exercises the same source as the others.
  set(HALOWELL_ISAS scalar avx2)
  target_compile_definitions(halowell_options INTERFACE HW_AVX2_ONLY)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(HALOWELL_ISAS scalar sse2 avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(HALOWELL_ISAS scalar neon)
else()
  set(HALOWELL_ISAS scalar)
endif()

set(HALOWELL_FLAGS_scalar -DHW_LANES=1)
set(HALOWELL_FLAGS_sse2 -DHW_LANES=4)
set(HALOWELL_FLAGS_neon -DHW_LANES=4)
set(HALOWELL_FLAGS_wasm -DHW_LANES=4 -msimd128)
set(HALOWELL_FLAGS_avx2 -DHW_LANES=8 -mavx2 -mfma)
set(HALOWELL_FLAGS_avx512 -DHW_LANES=16 -mavx512f -mavx512dq -mavx512vl -mfma)
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  # Few tests run the scalar kernels, and forced inlining makes their instrumented code thrice as slow to compile.
  list(APPEND HALOWELL_FLAGS_scalar -Dalways_inline=unused)
endif()
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # On Windows GCC spills wide vectors with aligned moves, to a stack that it aligns only to 16 bytes.
  list(APPEND HALOWELL_FLAGS_avx2 -Wa,-muse-unaligned-vector-move)
  list(APPEND HALOWELL_FLAGS_avx512 -Wa,-muse-unaligned-vector-move)
endif()

# Its rows are eight wide on every instruction set, so it has no v_fma and leaves fusing to the compiler.
set_source_files_properties(src/mesh/spline/spline_kernels.c PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

# Instrumented, these unrolled loops of pure arithmetic would take minutes to compile.
set_source_files_properties(src/solver/fmm/expansion_kernels.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

function(halowell_add_kernels library)
  foreach(isa IN LISTS HALOWELL_ISAS)
    add_library(kernels_${isa} OBJECT ${ARGN})
    target_link_libraries(kernels_${isa} PRIVATE halowell_options)
    target_compile_options(kernels_${isa} PRIVATE -DHW_ISA=${isa} ${HALOWELL_FLAGS_${isa}})
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:kernels_${isa}>)
  endforeach()
endfunction()
