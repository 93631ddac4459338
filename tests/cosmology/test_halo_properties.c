/* What is measured in spheres round halos, against a brute force and against analytic NFW halos. */
#include "cosmology/cosmoses.h"

/* In Mpc/h, 1e10 Msun/h and km/s, from G = 6.6743e-8 in cgs. */
static const double GRAVITY = 6.6743e-8 * 1.989e43 / 3.085678e24 / 1e10;
static const hw_units UNITS = {3.085678e24, 1.989e43, 1e5, 0.7};
static const hw_cosmology FLAT = {0.3, 0.7, .hubble = 0.7};

typedef struct epoch {
    hw_cosmology cosmology;
    double a;
} epoch;

static double hubble_at(epoch when) {
    hw_cosmology c = when.cosmology;
    double a = when.a, curvature = 1 - c.omega_matter - c.omega_lambda - c.omega_radiation;
    double dark_energy = pow(a, -3 * (c.one_plus_w0 + c.wa)) * exp(-3 * c.wa * (1 - a));
    return 100 * sqrt(c.omega_matter / pow(a, 3) + c.omega_radiation / pow(a, 4) + curvature / (a * a) +
                      c.omega_lambda * dark_energy);
}

static double comoving_critical(epoch when) {
    return 3 * pow(hubble_at(when), 2) / (8 * M_PI * GRAVITY) * pow(when.a, 3);
}

static double comoving_mean(epoch when) {
    return when.cosmology.omega_matter * comoving_critical((epoch){when.cosmology, 1});
}

static double ball_volume(double radius) {
    return 4 * M_PI / 3 * pow(radius, 3);
}

static double nfw_mass(double x) {
    return log1p(x) - x / (1 + x);
}

typedef struct nfw {
    double centre[3], mass, radius, concentration;
    double edge;                /* in units of the radius */
    double turning, dispersion; /* its angular speed about z, and its random speeds */
    size_t count;               /* within the radius */
    bool mixed;                 /* of four kinds, and of unequal masses */
} nfw;

/* The radii are the profile's quantiles, so that only the directions are random. */
static void add_nfw(sample *set, rng *random, nfw halo) {
    const hw_kind kinds[] = {HW_DARK, HW_GAS, HW_DARK, HW_STAR, HW_DARK, HW_WELL, HW_DARK};
    double c = halo.concentration, x = 0;
    for (size_t i = 0; x < c * halo.edge; i++) {
        double wanted = (double)i / (double)halo.count * nfw_mass(c);
        x = sqrt(2 * wanted);
        for (int step = 0; step < 12 && i > 0; step++) x += (wanted - nfw_mass(x)) * pow(1 + x, 2) / x;
        double z = rng_uniform(random, -1, 1), angle = rng_uniform(random, 0, 2 * M_PI);
        double r = x / c * halo.radius, across = r * sqrt(1 - z * z);
        double offset[3] = {across * cos(angle), across * sin(angle), r * z};
        hw_particle *added =
            sample_add(set, halo.mixed ? kinds[i % COUNT_OF(kinds)] : HW_DARK, 0, 0,
                       halo.mass / (double)halo.count * (halo.mixed ? rng_uniform(random, 0.5, 1.5) : 1));
        for (int axis = 0; axis < 3; axis++) {
            added->position[axis] = halo.centre[axis] + offset[axis];
            added->velocity[axis] = 300 + halo.dispersion * rng_normal(random);
        }
        added->velocity[0] -= halo.turning * offset[1];
        added->velocity[1] += halo.turning * offset[0];
    }
}

static sample box_of(double side) {
    sample set = sample_box(side, side, side);
    set.def.units = UNITS;
    set.def.lattice_only = true;
    return set;
}

static hw_world *world_at(const sample *set, epoch when) {
    hw_world *world;
    assert_ok(hw_world_create(&set->def, &world, &last_error));
    assert_ok(hw_world_set_epoch(world, when.cosmology, when.a, &last_error));
    assert_ok(hw_world_add(world, set->particles, set->count, &last_error));
    return world;
}

/* ---- The brute force ---- */

typedef struct neighbour {
    double radius, offset[3];
    const hw_particle *particle;
} neighbour;

static int by_radius(const void *left, const void *right) {
    double one = ((const neighbour *)left)->radius, other = ((const neighbour *)right)->radius;
    return (one > other) - (one < other);
}

static neighbour *sorted_round(const sample *set, const double centre[3]) {
    neighbour *all = zeroed_array(set->count, sizeof *all);
    for (size_t i = 0; i < set->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double offset = set->particles[i].position[axis] - centre[axis];
            all[i].offset[axis] = set->def.open ? offset : remainder(offset, set->def.size[axis]);
        }
        all[i].radius = hypot(hypot(all[i].offset[0], all[i].offset[1]), all[i].offset[2]);
        all[i].particle = &set->particles[i];
    }
    qsort(all, set->count, sizeof *all, by_radius);
    return all;
}

/* Returns how many particles the sphere holds. */
static size_t assert_sphere(const neighbour *all, double density, double mass, double radius) {
    size_t count = 0;
    double inside = 0;
    while (inside + all[count].particle->mass >= density * ball_volume(all[count].radius))
        inside += all[count++].particle->mass;
    assert_relative(mass, inside, 1e-12);
    assert_relative(mass / ball_volume(radius), density, 1e-9);
    return count;
}

static void assert_contents(const neighbour *all, size_t count, epoch when, const hw_halo *halo) {
    double mass = 0, of_kind[HW_KIND_COUNT] = {0}, vmax = 0, rmax = 0, centre[3] = {0}, bulk[3] = {0};
    for (size_t i = 0; i < count; i++) {
        const hw_particle *particle = all[i].particle;
        mass += particle->mass;
        of_kind[particle->kind] += particle->mass;
        double speed = i >= 6 ? sqrt(GRAVITY * mass / (when.a * all[i].radius)) : 0;
        if (speed > vmax) rmax = all[i].radius;
        vmax = fmax(vmax, speed);
        for (int axis = 0; axis < 3; axis++) {
            centre[axis] += particle->mass * all[i].offset[axis] / halo->m200c;
            bulk[axis] += particle->mass * particle->velocity[axis] / halo->m200c;
        }
    }
    double speed2 = 0, turning[3] = {0};
    for (size_t i = 0; i < count; i++) {
        double x[3], v[3], share = all[i].particle->mass / mass;
        for (int axis = 0; axis < 3; axis++) {
            x[axis] = when.a * (all[i].offset[axis] - centre[axis]);
            v[axis] = all[i].particle->velocity[axis] - bulk[axis] + hubble_at(when) * x[axis];
            speed2 += share * v[axis] * v[axis];
        }
        for (int k = 0; k < 3; k++)
            turning[k] += share * (x[(k + 1) % 3] * v[(k + 2) % 3] - x[(k + 2) % 3] * v[(k + 1) % 3]);
    }
    double radius = when.a * halo->r200c, j = hypot(hypot(turning[0], turning[1]), turning[2]);
    assert_relative(halo->vmax, vmax, 1e-9);
    assert_relative(halo->rmax, rmax, 1e-9);
    assert_relative(halo->velocity_dispersion, sqrt(speed2 / 3), 1e-9);
    assert_relative(halo->spin, j / (sqrt(2 * GRAVITY * mass / radius) * radius), 1e-8);
    assert_relative(halo->dark_mass, of_kind[HW_DARK], 1e-12);
    assert_relative(halo->gas_mass, of_kind[HW_GAS], 1e-12);
    assert_relative(halo->star_mass, of_kind[HW_STAR], 1e-12);
    assert_relative(halo->black_hole_mass, of_kind[HW_WELL], 1e-12);
}

/* A crowd of halos, in a thin background. In a box, the first lies across a corner. */
static sample crowd(bool mixed, bool open) {
    const double side = 12;
    sample set = box_of(side);
    set.def.open = open;
    rng random = {3};
    for (int i = 0; i < 12; i++) {
        nfw halo = {.mass = 3000.0 / (i + 1),
                    .concentration = 4 + i,
                    .edge = 1.4,
                    .turning = 100,
                    .dispersion = 200,
                    .count = (size_t)(1500 / (i + 1)),
                    .mixed = mixed};
        halo.radius = cbrt(halo.mass / (ball_volume(1) * 200 * comoving_critical((epoch){FLAT, 1})));
        for (int axis = 0; axis < 3 && (i > 0 || open); axis++)
            halo.centre[axis] = rng_uniform(&random, 2, 8);
        add_nfw(&set, &random, halo);
    }
    for (int i = 0; i < 1500; i++) sample_add_anywhere(&set, &random, HW_DARK, 2);
    return set;
}

static void assert_as_brute_force(const sample *source, epoch when) {
    hw_world *world = world_at(source, when);
    sample set = sample_from_world(world);
    hw_halos halos = halos_of(world, (hw_halos_def){.link_length = 0.1});
    assert_true(halos.count >= 10);
    assert_int_equal(halos.with_m200c, halos.count);
    double critical = comoving_critical(when), mean = comoving_mean(when), x = mean / critical - 1;
    double virial =
        18 * M_PI * M_PI + (when.cosmology.omega_lambda != 0 ? 82 * x - 39 * x * x : 60 * x - 32 * x * x);
    for (const hw_halo *halo = halos.rows; halo < halos.rows + halos.count; halo++) {
        neighbour *all = sorted_round(&set, halo->position);
        assert_sphere(all, 200 * mean, halo->m200m, halo->r200m);
        assert_sphere(all, 500 * critical, halo->m500c, halo->r500c);
        assert_sphere(all, virial * critical, halo->mvir, halo->rvir);
        assert_contents(all, assert_sphere(all, 200 * critical, halo->m200c, halo->r200c), when, halo);
        free(all);
    }
    sample_free(&set);
    hw_world_destroy(world);
}

TEST(spheres_are_the_brute_forces_under_any_background) {
    const epoch epochs[] = {{FLAT, 1},
                            {FLAT, 0.2},
                            {{0.3, 0, .hubble = 0.7}, 0.8},
                            {{0.3, 0.69, 0.7, .omega_radiation = 0.01, .one_plus_w0 = 0.2, .wa = -0.5}, 0.5}};
    for (size_t i = 0; i < COUNT_OF(epochs); i++) {
        sample set = crowd(i > 0, i == 3);
        set.def.lattice_only = i != 2;
        assert_as_brute_force(&set, epochs[i]);
        sample_free(&set);
    }
}

TEST(other_units_give_the_same_halos) {
    const double length = 1000 / 0.7, mass = 1e10 / 0.7;
    sample set = crowd(true, false);
    hw_world *first = world_at(&set, (epoch){FLAT, 0.5});
    set.def.units = (hw_units){UNITS.length_cm / 1000, UNITS.mass_g / 1e10, .velocity_cm_s = 100};
    for (int axis = 0; axis < 3; axis++) set.def.size[axis] *= length;
    for (hw_particle *particle = set.particles; particle < set.particles + set.count; particle++) {
        particle->mass *= mass;
        for (int axis = 0; axis < 3; axis++) {
            particle->position[axis] *= length;
            particle->velocity[axis] *= 1000;
        }
    }
    hw_world *second = world_at(&set, (epoch){FLAT, 0.5});
    hw_halo one = halos_of(first, (hw_halos_def){0}).rows[0],
            other = halos_of(second, (hw_halos_def){0}).rows[0];
    assert_relative(other.m200m, one.m200m * mass, 1e-9);
    assert_relative(other.r200c, one.r200c * length, 1e-9);
    assert_relative(other.vmax, one.vmax * 1000, 1e-6);
    assert_relative(other.spin, one.spin, 1e-5);
    assert_relative(other.concentration, one.concentration, 1e-5);
    hw_world_destroy(first);
    hw_world_destroy(second);
    sample_free(&set);
}

/* ---- One NFW halo ---- */

static nfw cluster(double concentration, double edge, size_t count, epoch when) {
    nfw halo = {{10, 10, 10},   1e4,           .concentration = concentration, .edge = edge,
                .turning = 150, .count = count};
    halo.radius = cbrt(halo.mass / (ball_volume(1) * 200 * comoving_critical(when)));
    return halo;
}

/* The mean of r^2 within the radius, over the radius squared. */
static double nfw_mean_square(double c) {
    return (c * c / 2 - 2 * c + 3 * log1p(c) - c / (1 + c)) / (c * c * nfw_mass(c));
}

TEST(an_nfw_halo_has_its_concentration_vmax_and_spin) {
    const double peak = 2.16258, concentrations[] = {3, 8, 25};
    const epoch when = {FLAT, 0.5};
    for (size_t i = 0; i < COUNT_OF(concentrations); i++) {
        nfw made = cluster(concentrations[i], 1.5, 20000, when);
        sample set = box_of(20);
        add_nfw(&set, &(rng){i}, made);
        hw_world *world = world_at(&set, when);
        hw_halo found = halos_of(world, (hw_halos_def){.link_length = 0.05}).rows[0];
        double c = made.concentration, radius = when.a * made.radius,
               speed = sqrt(GRAVITY * made.mass / radius);
        double j = when.a * made.turning * 2 / 3 * nfw_mean_square(c) * made.radius * made.radius;
        assert_relative(found.m200c, made.mass, 0.003);
        assert_relative(found.concentration, c, 0.015);
        assert_relative(found.vmax, speed * sqrt(c / nfw_mass(c) * nfw_mass(peak) / peak), 0.005);
        assert_relative(found.rmax, peak * made.radius / c, 0.15);
        assert_relative(found.spin, j / (M_SQRT2 * speed * radius), 0.02);
        hw_world_destroy(world);
        sample_free(&set);
    }
}

/* The satellite has a twentieth of the host's mass and a far denser core. The host lies across the box's
 * corner, and the larger one is sampled. */
TEST(a_dense_satellite_does_not_take_its_hosts_centre) {
    const epoch when = {FLAT, 1};
    const double distances[] = {0.25, 0.5, 1};
    for (size_t i = 0; i < 2 * COUNT_OF(distances); i++) {
        nfw host = cluster(4, 1.2, i % 2 ? 6000 : 1400, when), satellite = host;
        memset(host.centre, 0, sizeof host.centre);
        memset(satellite.centre, 0, sizeof satellite.centre);
        satellite.centre[i % 3] = -distances[i / 2] * host.radius;
        satellite.count /= 20;
        satellite.mass /= 20;
        satellite.radius /= 20;
        sample set = box_of(20);
        add_nfw(&set, &(rng){i}, host);
        add_nfw(&set, &(rng){i}, satellite);
        hw_world *world = world_at(&set, when);
        hw_halos_def def = {.link_length = 0.2 * host.radius};
        hw_halo found = halos_of(world, def).rows[0];
        assert_true(found.members > host.count + satellite.count);
        assert_true(distance_squared(found.position, host.centre, set.def.size) < pow(0.08 * host.radius, 2));
        assert_relative(found.m200c, host.mass + satellite.mass, 0.04);
        def.groups_only = true;
        assert_memory_equal(halos_of(world, def).rows[0].position, found.position, sizeof found.position);
        hw_world_destroy(world);
        sample_free(&set);
    }
}

/* It is large enough for the threads to share its sort and its sums. */
TEST(threads_and_the_order_of_adding_change_no_bit) {
    const epoch when = {FLAT, 1};
    nfw made = cluster(6, 1.3, 120000, when);
    made.mixed = true;
    sample set = box_of(20);
    add_nfw(&set, &(rng){1}, made);
    hw_halo found[2];
    for (int i = 0; i < 2; i++) {
        set.def.threads = 1 + 2 * i;
        hw_world *world = world_at(&set, when);
        found[i] = halos_of(world, (hw_halos_def){.link_length = 0.03}).rows[0];
        hw_world_destroy(world);
        sample_shuffle(&set, &(rng){2});
    }
    assert_relative(found[0].concentration, 6, 0.02);
    assert_memory_equal(&found[0], &found[1], sizeof found[0]);
    sample_free(&set);
}

/* ---- What cannot be known ---- */

static hw_halo heaviest_in(hw_world *world, hw_halos_def def, const char *note) {
    def.link_length = 0.1;
    hw_halo found = halos_of(world, def).rows[0];
    hw_notes notes = hw_halos_notes(world, &def);
    assert_int_equal(notes.count, note != NULL);
    if (note) assert_non_null(strstr(notes.lines[0].text, note));
    hw_world_destroy(world);
    return found;
}

TEST(a_sphere_that_leaves_a_cut_out_has_no_mass) {
    const epoch when = {FLAT, 1};
    nfw made = cluster(6, 0.85, 5000, when);
    sample set = box_of(20);
    add_nfw(&set, &(rng){1}, made);
    for (int open = 0; open < 2; open++) {
        set.def.open = open;
        hw_halo found = heaviest_in(world_at(&set, when), (hw_halos_def){0}, "beyond the cut-out");
        assert_true(isnan(found.m200c) && isnan(found.r200m) && isnan(found.concentration) &&
                    isnan(found.spin));
        assert_relative(found.m500c, made.mass * nfw_mass(6 * found.r500c / made.radius) / nfw_mass(6), 0.01);
        assert_relative(found.dark_mass, made.mass * nfw_mass(6 * 0.85) / nfw_mass(6), 0.01);
    }
    for (size_t i = 0; i < set.count; i++) set.particles[i].kind = HW_STAR;
    assert_true(isnan(heaviest_in(world_at(&set, when), (hw_halos_def){0}, "dark matter is missing").m500c));
    sample_free(&set);
}

TEST(an_isolated_system_has_what_its_units_give) {
    nfw made = cluster(6, 1.3, 5000, (epoch){FLAT, 1});
    sample set = box_of(20);
    set.def.open = true;
    add_nfw(&set, &(rng){1}, made);
    hw_halo per_h = heaviest_in(sample_world(&set), (hw_halos_def){0}, NULL);
    assert_relative(per_h.m200c, made.mass, 0.01);
    assert_true(isnan(per_h.m200m) && isnan(per_h.mvir));
    assert_true(isnan(heaviest_in(sample_world(&set), (hw_halos_def){.groups_only = true}, NULL).vmax));
    set.def.units = (hw_units){0};
    hw_halo unitless = heaviest_in(sample_world(&set), (hw_halos_def){0}, NULL);
    assert_true(isnan(unitless.m200c));
    assert_relative(unitless.vmax, per_h.vmax / sqrt(GRAVITY), 1e-9);
    sample_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(spheres_are_the_brute_forces_under_any_background),
                                       cmocka_unit_test(other_units_give_the_same_halos),
                                       cmocka_unit_test(an_nfw_halo_has_its_concentration_vmax_and_spin),
                                       cmocka_unit_test(a_dense_satellite_does_not_take_its_hosts_centre),
                                       cmocka_unit_test(threads_and_the_order_of_adding_change_no_bit),
                                       cmocka_unit_test(a_sphere_that_leaves_a_cut_out_has_no_mass),
                                       cmocka_unit_test(an_isolated_system_has_what_its_units_give)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
