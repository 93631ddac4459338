#include "summary.h"

#include <inttypes.h>

#include "base/ranks/ranks.h"

static void print_world(const hw_report *report) {
    const hw_world_info *world = &report->world;
    bool has_unit = *report->unit_names[0] && world->def.size[0] != 0;
    printf("%-10s ", world->def.physical ? "box" : "field");
    if (world->def.size[0] == 0) printf(world->def.open ? "none: open" : "not stated");
    for (int axis = 0; axis < world->dimensions && world->def.size[0] != 0; axis++)
        printf("%s%g", axis ? " x " : "", world->def.size[axis]);
    printf("%s%s, a %s\n", has_unit ? " " : "", has_unit ? report->unit_names[0] : "",
           world->dimensions == 2 ? "sheet" : "volume");
    printf("particles  %" PRIu64, world->count);
    const char *separator = ": ";
    for (hw_kind kind = HW_STAR; kind < HW_KIND_COUNT; kind++) {
        if (world->counts[kind] == 0) continue;
        printf("%s%" PRIu64 " %s", separator, world->counts[kind], hw_kind_name(kind));
        separator = ", ";
    }
    printf("\n");
}

static void print_gravitational_constant(const request *asked, const hw_report *report) {
    double gravity = world_gravity(report);
    const char(*units)[HW_NAME_SIZE] = report->unit_names;
    printf("G          %.6g", gravity_in_use(asked, report));
    if (!report->world.def.physical)
        printf(", in cells and drawn mass\n");
    else if (!hw_units_are_known(report->world.def.units))
        printf(", for want of units of length, mass and velocity; --units gives them\n");
    else if (asked->command == FORCES)
        printf("; multiply the accelerations by %.6g for (%s)^2 / (%s)\n", gravity, units[2], units[0]);
    else
        printf(", in %s, %s and %s\n", units[0], units[1], units[2]);
}

static void print_cosmology(const hw_report *report) {
    hw_cosmology cosmology = report->world.cosmology;
    if (cosmology.omega_matter <= 0) {
        printf("cosmology  not stated\n");
        return;
    }
    printf("cosmology  Omega_m %g, Omega_Lambda %g, h %g", cosmology.omega_matter, cosmology.omega_lambda,
           cosmology.hubble);
    if (cosmology.omega_radiation != 0) printf(", Omega_r %g", cosmology.omega_radiation);
    if (cosmology.omega_neutrinos != 0) printf(", Omega_nu %g", cosmology.omega_neutrinos);
    if (cosmology.neutrino_mass != 0) printf(" (%g eV each)", cosmology.neutrino_mass);
    if (cosmology.one_plus_w0 != 0 || cosmology.wa != 0)
        printf(", w0 %g, wa %g", cosmology.one_plus_w0 - 1, cosmology.wa);
    printf(report->sigma8 > 0 ? ", sigma8 %.4g; started at z = %g\n" : "\n", report->sigma8,
           report->start_redshift);
}

static void print_moment(const request *asked, const hw_report *report) {
    if (is_cosmological(report)) print_cosmology(report);
    if (is_cosmological(report))
        printf("moment     a = %g, z = %g", report->world.a, (1 / (float)report->world.a) - 1.0);
    else if (report->expanding)
        printf("moment     a = %g", report->world.a);
    else
        printf("moment     time %g, without expansion", report->world.time);
    if (asked->command == RUN) printf(", after %" PRIu64 " steps", report->world.steps);
    printf("\n");
}

static void print_bodies(const char *title, uint64_t count, hw_kinds kinds) {
    printf("%-10s %" PRIu64 " bodies (", title, count);
    const char *separator = "";
    for (hw_kind kind = HW_STAR; kind < HW_KIND_COUNT; kind++) {
        if (!(kinds & HW_KIND_BIT(kind))) continue;
        printf("%s%s", separator, hw_kind_name(kind));
        separator = ", ";
    }
    printf(")");
}

static void print_halos(const hw_report *report) {
    const hw_halos *halos = &report->halos;
    print_bodies("linked", halos->bodies, halos->def.bodies);
    printf(" within %g, or %.3g mean spacings\n", halos->def.link_length, halos->def.link);
    printf("halos      %zu of %d or more members", halos->count, halos->def.min_members);
    if (halos->count > 0)
        printf(", holding %.3g%% of the bodies; the heaviest is %g%s%s",
               100 * (double)halos->members / (double)halos->bodies, halos->heaviest,
               *report->unit_names[1] ? " in " : "", report->unit_names[1]);
    printf("\n");
}

static void print_knee(const hw_report *report, double knee) {
    printf("knee       %g%s%s\n", knee, *report->unit_names[1] ? " in " : "", report->unit_names[1]);
}

static void print_subhalos(const hw_report *report) {
    const hw_subhalos *subhalos = &report->subhalos;
    printf("subhalos   %zu of %d or more bound particles: %" PRIu64 " centrals and %" PRIu64 " satellites\n",
           subhalos->count, subhalos->def.min_bound, subhalos->count - subhalos->satellites,
           subhalos->satellites);
    if (subhalos->galaxies == 0 || report->has_index) return;
    printf("galaxies   %" PRIu64 " with stars, of which %" PRIu64 " dwarfs\n", subhalos->galaxies,
           subhalos->dwarfs);
    print_knee(report, subhalos->knee);
}

static void print_trees(const hw_tree_counts *trees) {
    printf("trees      %" PRIu64 ", of %" PRIu64 " tracks over %" PRIu64 " moments\n", trees->trees,
           trees->tracks, trees->moments);
}

static void print_power(const hw_power *power) {
    printf("power      %zu bins from k = %.3g to %.3g, on a mesh of %d; shot noise %.3g, %s; the particles "
           "resolve up to k = %.3g\n",
           power->count, power->lowest_k, power->highest_k, power->def.mesh, power->shot_noise,
           power->def.shot_noise == HW_NOISE_KEPT ? "not subtracted" : "subtracted", power->nyquist_k);
}

static void print_index(const hw_report *report) {
    const hw_catalogue *index = &report->index;
    print_bodies("index", index->bodies, index->def.bodies);
    printf(" of mass %g; reach %g, cell %g\n", index->total_mass, index->def.reach, index->def.cell);
    printf("galaxies   %" PRIu64 ", of which %" PRIu64 " dwarfs; %" PRIu64 " satellites, %" PRIu64 " empty\n",
           index->galaxies, index->dwarfs, index->satellites, index->empty);
    print_knee(report, index->knee);
}

static void print_gravity(const hw_report *report) {
    const hw_world_info *world = &report->world;
    if (world->def.law == HW_CLASSIC_LAW)
        printf("gravity    classic law, block %d", world->def.block);
    else
        printf("gravity    exact law, accuracy %g, softening %g", world->def.accuracy, world->softening);
    for (int axis = 0; axis < world->dimensions && !world->def.open; axis++)
        printf("%s%d", axis == 0 ? ", mesh " : " x ", world->mesh[axis]);
    printf("\n");
    const hw_force_error *check = &report->check;
    if (check->samples > 0)
        printf("error      rms %.2g, 99th percentile %.2g, worst %.2g, among %zu particles\n", check->rms,
               check->percentile_99, check->worst, check->samples);
    if (report->has_energy)
        printf(report->expanding
                   ? "energy     Layzer-Irvine error %.2g of max(K, |W|); log.csv has every step\n"
                   : "energy     dE/|E| = %.2g since the start; log.csv has its history\n",
               report->energy_error);
}

static void print_outputs(const request *asked, const hw_report *report) {
    if (asked->command == RUN) {
        printf("wrote      final.hdf5, final.png%s%s%s%s%s in %s\n",
               report->has_index ? ", galaxies.csv" : "", report->has_halos ? ", halos.csv, power.csv" : "",
               report->has_trees ? ", subhalos.csv, trees.hdf5" : "",
               report->expanding && !is_cosmological(report) ? ", events.csv" : "",
               report->has_energy ? ", log.csv" : "", asked->output);
        return;
    }
    if (asked->command == TREES) {
        printf("wrote      trees.hdf5, subhalos.csv, halos.csv and each snapshot's catalogues in %s\n",
               asked->output);
        return;
    }
    for (size_t i = 0; i < asked->output_count; i++) printf("wrote      %s\n", asked->outputs[i]);
    if (!asked->output && (asked->command == INDEX || asked->command == HALOS || asked->command == SUBHALOS))
        printf("For the catalogue itself, add --out %s.csv\n",
               asked->command == INDEX ? "galaxies" : COMMANDS[asked->command].name);
}

static const char *known(const char *unit) {
    return *unit ? unit : "not stated";
}

void print_summary(const request *asked, const hw_report *report) {
    if (asked->command == INFO)
        printf(report->files > 1 ? "format     %s, in %d files\n" : "format     %s\n", report->format,
               report->files);
    print_world(report);
    if (asked->command == INFO)
        printf("units      length: %s; mass: %s; velocity: %s\n", known(report->unit_names[0]),
               known(report->unit_names[1]), known(report->unit_names[2]));
    print_gravitational_constant(asked, report);
    if (asked->command == INFO || asked->command == RUN || asked->command == TREES)
        print_moment(asked, report);
    if (report->has_gravity) print_gravity(report);
    if (report->has_halos) print_halos(report);
    if (report->has_subhalos) print_subhalos(report);
    if (report->has_trees) print_trees(&report->trees);
    if (report->has_power) print_power(&report->power);
    if (report->has_index) print_index(report);
    if (report->counted_mass > HW_TOTAL_MASS)
        printf("counted    %s, for the mass function\n", hw_mass_definition_name(report->counted_mass));
    if (report->filled.part > 0 && report->filled.part < 1)
        printf("cut-out    the bodies fill only a small part of the box: %.3g of it, a volume of %.4g\n",
               report->filled.part, report->filled.volume);
    if (asked->command == INFO) return;
    printf("seconds    %.3g, of which %.3g computing (", report->total_seconds, report->compute_seconds);
    if (hw_all_ranks()) printf("%d ranks of ", hw_rank_count(hw_all_ranks()));
    printf("%d threads, %s)\n", report->world.def.threads, report->world.simd);
    print_outputs(asked, report);
}
