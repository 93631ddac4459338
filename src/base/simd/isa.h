/* The instruction sets that kernels are compiled for, and the choice among them at run time. */
#ifndef HW_BASE_SIMD_ISA_H
#define HW_BASE_SIMD_ISA_H

#include "base/error.h"

/* Slowest first. cmake/Kernels.cmake lists the same. */
#if defined(HW_SCALAR_ONLY)
#define HW_EACH_ISA(X, name) X(name, scalar)
#elif defined(__EMSCRIPTEN__)
#define HW_EACH_ISA(X, name) X(name, scalar) X(name, wasm)
#elif defined(__x86_64__) && defined(HW_AVX2_ONLY)
#define HW_EACH_ISA(X, name) X(name, scalar) X(name, avx2)
#elif defined(__x86_64__)
#define HW_EACH_ISA(X, name) X(name, scalar) X(name, sse2) X(name, avx2) X(name, avx512)
#elif defined(__aarch64__)
#define HW_EACH_ISA(X, name) X(name, scalar) X(name, neon)
#else
#define HW_EACH_ISA(X, name) X(name, scalar)
#endif

/* No instruction set has more lanes, and arrays that kernels walk are padded to a multiple of this. */
enum { HW_MOST_LANES = 16 };

/* A place in HW_EACH_ISA. */
typedef int hw_isa;

/* The fastest instruction set that the processor has, or the one that HALOWELL_SIMD names. */
hw_status hw_isa_choose(hw_isa *isa, hw_error *error);
const char *hw_isa_name(hw_isa isa);

/* In WebAssembly only the tests run the scalar kernels, which would add a sixth to a page's download. A weak
 * reference leaves them out of a program that does not link their objects itself. */
#ifdef __EMSCRIPTEN__
#define HW_WEAKEN_SCALAR(name) extern const name name##_scalar __attribute__((weak));
#else
#define HW_WEAKEN_SCALAR(name)
#endif

/* For a struct type `name` of function pointers, declares the copy for each instruction set, and
 * name_for(isa). */
#define HW_KERNELS_EXTERN(name, isa) extern const name name##_##isa;
#define HW_KERNELS_ADDRESS(name, isa) &name##_##isa,
#define HW_DECLARE_KERNELS(name)                                                                             \
    HW_WEAKEN_SCALAR(name)                                                                                   \
    HW_EACH_ISA(HW_KERNELS_EXTERN, name)                                                                     \
    static inline const name *name##_for(hw_isa isa) {                                                       \
        static const name *const copies[] = {HW_EACH_ISA(HW_KERNELS_ADDRESS, name)};                         \
        return copies[isa];                                                                                  \
    }

/* Starts the definition of the copy that a *_kernels.c file is being compiled into. */
#define HW_KERNELS_NAME(name, isa) name##_##isa
#define HW_KERNELS_OF(name, isa) HW_KERNELS_NAME(name, isa)
#define HW_DEFINE_KERNELS(name) const name HW_KERNELS_OF(name, HW_ISA)

#endif
