/* A table for a box of side 10. */
#ifndef TESTS_RANKS_MIXTURE_H
#define TESTS_RANKS_MIXTURE_H

#include <stdio.h>

#include "support/basics.h"
#include "support/rng.h"

/* Kinds and ids in no order, and columns that vary in some kinds and not in others. */
static inline void write_mixture(const char *path, int count) {
    static const char *const kinds[] = {"dark", "star", "dark", "gas", "dark", "dark", "star"};
    rng random = {1};
    FILE *file = fopen(path, "w");
    fputs("id,kind,x,y,z,vx,vy,vz,mass,softening\n", file);
    for (int row = 0; row < count; row++) {
        const char *kind = row == count / 2 ? "well" : kinds[rng_below(&random, COUNT_OF(kinds))];
        fprintf(file, "%d,%s", row * 7919 % 100003, kind);
        for (int i = 0; i < 6; i++) fprintf(file, ",%.6f", rng_uniform(&random, 0, 10));
        fprintf(file, ",%d,%s\n", *kind == 's' ? 1 + row % 3 : 1, row == count - 1 ? "0.25" : "");
    }
    fclose(file);
}

#endif
