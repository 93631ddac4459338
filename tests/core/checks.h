/* cmocka, and the assertions that the core tests share. */
#ifndef TESTS_CORE_CHECKS_H
#define TESTS_CORE_CHECKS_H

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/sample.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

#define FRAME_SECONDS (1.0 / 60)

/* Give this to a call inside assert_ok or assert_refused, which then show or check its message. */
extern hw_error last_error;

#define assert_ok(call) check_status((forget_last_error(), (call)), HW_OK, __FILE__, __LINE__)
#define assert_fails_with(expected, call)                                                                    \
    check_status((forget_last_error(), (call)), expected, __FILE__, __LINE__)

/* For refusals whose status the headers leave open. */
#define assert_refused(call) check_refused((forget_last_error(), (call)), __FILE__, __LINE__)

/* A NaN is within no margin. */
#define assert_within(got, expected, margin) check_within(got, expected, margin, #got, __FILE__, __LINE__)
#define assert_exactly(got, expected) assert_within(got, expected, 0)
#define assert_relative(got, expected, tolerance)                                                            \
    assert_within(got, expected, fabs((double)(expected)) * (tolerance))

typedef struct vector {
    double x, y;
} vector;

#define assert_vector_within(got, expected, margin)                                                          \
    check_vector(got, expected, margin, #got, __FILE__, __LINE__)

double length_of(vector value);

/* From one particle to the nearest image of another, in a sheet. */
vector offset_between(const hw_particle *from, const hw_particle *to, const double size[3]);

hw_particle particle_of(hw_world *world, uint64_t id);
void step_frames(hw_world *world, int frames);

/* In the order of adding. The caller frees them. */
vector *world_accelerations(hw_world *world);
vector *sample_accelerations(const sample *source);

typedef struct saved_world {
    unsigned char *bytes; /* the caller frees them */
    size_t size;
} saved_world;

saved_world save_world(hw_world *world);
hw_world *restored_copy(hw_world *world, int threads);

hw_world *world_on_threads(sample source, int threads);

/* A step could leave something behind in a world. So before each frame a fresh world is made from the running
 * one's particles, and the two must then step to the same bits. */
void assert_fresh_worlds_keep_up(const sample *start, int frames);

/* What the macros call. */
void forget_last_error(void);
void check_status(hw_status got, hw_status expected, const char *file, int line);
void check_refused(hw_status got, const char *file, int line);
void check_within(double got, double expected, double margin, const char *what, const char *file, int line);
void check_vector(vector got, vector expected, double margin, const char *what, const char *file, int line);

#endif
