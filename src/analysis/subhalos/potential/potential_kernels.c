#include "analysis/subhalos/potential/potential_kernels.h"

#include "base/simd/simd.h"
#include "solver/solver.h"

/* Keeps the potential of unsoftened particles on one point finite. */
static const float LEAST_SOFTENING = 1e-7F;

/* The potential is Plummer's, with a softening that fades to nothing at the spline's radius. That is within
 * 0.6% of the solver's spline, equals it at 0 and beyond the radius, and needs no branch. */
static void add(const hw_sample *sample, hw_sample_run sources, hw_sample_run targets, float sign,
                float *phi) {
    const float per_radius2 = (float)(1 / (HW_SPLINE_RADIUS * HW_SPLINE_RADIUS));
    float *const *fields = sample->fields;
    for (size_t first = targets.first; first < targets.end; first += HW_LANES) {
        vfloat x = v_load(fields[0] + first), y = v_load(fields[1] + first), z = v_load(fields[2] + first);
        vfloat own = v_max(v_load(fields[HW_SAMPLE_SOFTENING] + first), v_all(LEAST_SOFTENING)), sum = {0};
        vfloat softening2 = {0}, fading = {0};
        vint index = v_lanes() + (int32_t)first;
        float last_softening = -1;
        for (size_t source = sources.first; source < sources.end; source++) {
            if (fields[HW_SAMPLE_SOFTENING][source] != last_softening) {
                last_softening = fields[HW_SAMPLE_SOFTENING][source];
                softening2 = v_max(own, v_all(last_softening));
                softening2 *= softening2;
                fading = per_radius2 / softening2;
            }
            vfloat dx = x - fields[0][source], dy = y - fields[1][source], dz = z - fields[2][source];
            vfloat distance2 = dx * dx + dy * dy + dz * dz, left = v_max(1 - distance2 * fading, v_all(0));
            left *= left;
            vfloat term = fields[HW_SAMPLE_MASS][source] / v_sqrt(distance2 + softening2 * left * left);
            sum += v_keep(index != (int32_t)source, term);
        }
        v_store(phi + first, v_load(phi + first) + sign * sum);
    }
}

HW_DEFINE_KERNELS(hw_potential_kernels) = {add};
