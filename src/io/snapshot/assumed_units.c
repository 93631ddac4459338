#include "io/snapshot/assumed_units.h"

#include "api/internal/importing.h"
#include "api/internal/sharing.h"
#include "io/notes.h"
#include "io/text/units.h"

/* A whole box has its Omega_m, less the baryons if they were left out. A cut-out can have any less, but
 * never so many times more. */
static const double LEAST_OF_WHOLE_BOX = 0.75, MOST_OF_WHOLE_BOX = 1.1, TOO_DENSE = 3;

/* A system near equilibrium has its virial G within this factor of the true one. */
static const double NEAR_EQUILIBRIUM = 4;
enum { FEWEST_FOR_VIRIAL = 100, VIRIAL_SAMPLE = 256 };

/* Units that IC generators offer, as multiples of GADGET's. MUSIC and monofonIC write Mpc/h by default. */
static const struct { double length, mass; } USUAL[] = {{1, 1}, {1e3, 1}, {1, 1e-10}, {1e3, 1e-10}};

/* Returns false if the density rules out the units, and no usual ones fit. */
static bool choose_by_density(hw_world *world, hw_cosmology cosmology) {
    hw_world_info info = hw_world_describe(world);
    double ratio = hw_world_omega_matter(world, cosmology) / cosmology.omega_matter;
    for (size_t i = 0; i < HW_COUNT_OF(USUAL); i++) {
        double in_these = ratio * USUAL[i].mass / pow(USUAL[i].length, 3);
        if (!(in_these >= LEAST_OF_WHOLE_BOX && in_these <= MOST_OF_WHOLE_BOX)) continue;
        info.def.units.length_cm *= USUAL[i].length;
        info.def.units.mass_g *= USUAL[i].mass;
        hw_world_relabel_units(world, info.def.units);
        return true;
    }
    return ratio <= TOO_DENSE;
}

/* The G at which 2K + W = 0, from an even sample. Each pair counts through its relative velocity, so that a
 * bulk motion does not. */
static hw_status find_virial_gravity(hw_world *world, double *gravity, hw_error *error) {
    hw_world_info info = hw_world_describe(world);
    hw_particle sample[VIRIAL_SAMPLE];
    size_t count = (size_t)HW_MIN(info.count, VIRIAL_SAMPLE);
    HW_TRY(hw_world_sample(world, count, sample, error));
    double mass = 0, kinetic = 0, potential = 0;
    for (size_t i = 0; i < count; i++) {
        mass += sample[i].mass * (double)info.count / (double)count;
        for (size_t j = 0; j < i; j++) {
            double distance2 = 0, speed2 = 0, weight = sample[i].mass * sample[j].mass;
            for (int axis = 0; axis < info.dimensions; axis++) {
                double offset = sample[i].position[axis] - sample[j].position[axis];
                distance2 += pow(info.def.open ? offset : remainder(offset, info.def.size[axis]), 2);
                speed2 += pow(sample[i].velocity[axis] - sample[j].velocity[axis], 2);
            }
            kinetic += weight * speed2;
            potential += distance2 > 0 ? weight / sqrt(distance2) : 0;
        }
    }
    *gravity = kinetic / (mass * potential);
    return HW_OK;
}

/* Static models are made either in GADGET's units or with G = 1, and their files do not say which. */
static hw_status check_speeds(hw_world *world, hw_error *error) {
    hw_world_info info = hw_world_describe(world);
    if (info.count < FEWEST_FOR_VIRIAL) return HW_OK;
    bool has_units = hw_units_are_known(info.def.units);
    double in_gadgets = hw_space_gravity(&(hw_space){.units = HW_GADGET_UNITS}), virial;
    HW_TRY(find_virial_gravity(world, &virial, error));
    if (!(fabs(log(virial / (has_units ? 1 : in_gadgets))) < log(NEAR_EQUILIBRIUM))) return HW_OK;
    return HW_FAIL(error, HW_BAD_USAGE,
                   "it states no units, and its speeds suit a G of %.3g, not the %.5g that would be assumed; "
                   "give --units, such as kpc,1e10Msun,km/s, or none for G = 1",
                   virial, has_units ? in_gadgets : 1);
}

hw_status hw_judge_assumed_units(hw_loading *loading, const hw_clock *stated, hw_error *error) {
    hw_world *world = loading->world;
    hw_world_info info = hw_world_describe(world);
    if (!info.def.physical) return HW_OK;
    if (loading->intent != HW_TO_READ && !stated->expanding) HW_TRY(check_speeds(world, error));
    if (!hw_units_are_known(info.def.units)) return HW_OK;
    /* A run keeps the units, so that its own test of the density can name the likely mistake. */
    if (loading->has_box && stated->cosmology.omega_matter > 0 &&
        !choose_by_density(world, stated->cosmology) &&
        (loading->intent == HW_TO_READ || loading->intent == HW_TO_BIND)) {
        if (loading->intent == HW_TO_BIND)
            return HW_FAIL(error, HW_BAD_USAGE,
                           "it states no units, and is too dense to be in GADGET's usual ones; give --units");
        hw_world_relabel_units(world, (hw_units){0});
        hw_note(loading->report,
                "%s states no units, and is too dense to be in GADGET's usual ones; give --units",
                loading->job->input);
        return HW_OK;
    }
    char names[3][HW_NAME_SIZE];
    info = hw_world_describe(world);
    hw_units_name(&info.def, names);
    hw_note(loading->report,
            "%s states no units, so they are %s %s, %s and %s; --units gives others, or none for G = 1",
            loading->job->input,
            hw_units_agree(info.def.units, HW_GADGET_UNITS) ? "GADGET's usual" : "taken from its cosmology:",
            names[0], names[1], names[2]);
    return HW_OK;
}
