/* With the default sub-steps, orbits that are far too quick for a frame stay whole for ten seconds of play.
 */
#include "game/play.h"

enum { FRAMES = 600, SIDE = 128 };
static const double well_mass = 1000, softening = 0.5;

static double circular_speed(double mass, double radius) {
    return sqrt(mass * radius / (radius * radius + softening * softening));
}

/* The work to take a unit mass to infinity against M / (d^2 + softening^2). */
static double binding_energy(double distance) {
    return well_mass / softening * (PI / 2 - atan(distance / softening));
}

/* Stars 1 to 4 cells from the first particle: at rest, on eccentric orbits and on circular ones. */
static void add_orbiting_stars(sample *field) {
    hw_particle well = field->particles[0];
    for (int star = 0; star < 84; star++) {
        double radius = 1 + 0.5 * (star % 7), angle = 2.4 * star;
        double speed = 0.5 * (star % 3) * circular_speed(well_mass, radius);
        hw_particle *added = sample_add(field, HW_STAR, well.position[0] + radius * cos(angle),
                                        well.position[1] + radius * sin(angle), 0.01);
        added->velocity[0] = well.velocity[0] - speed * sin(angle);
        added->velocity[1] = well.velocity[1] + speed * cos(angle);
    }
}

/* The field wraps, so a star that has left may be passing by again: it must be both near and slow. */
static size_t count_escaped(hw_world *world) {
    sample now = sample_from_world(world);
    const hw_particle *well = &now.particles[0];
    size_t escaped = 0;
    for (size_t row = 1; row < now.count && now.particles[row].kind == HW_STAR; row++) {
        const hw_particle *star = &now.particles[row];
        double distance = length_of(offset_between(well, star, now.def.size));
        double speed = hypot(star->velocity[0] - well->velocity[0], star->velocity[1] - well->velocity[1]);
        escaped += !(distance < SIDE / 4.0 && speed * speed / 2 < binding_energy(distance));
    }
    sample_free(&now);
    return escaped;
}

static size_t escapes_from(hw_particle well, int block, size_t pulling_count, int max_substeps) {
    sample field = sample_field(SIDE, SIDE, block);
    if (max_substeps) field.def.max_substeps = max_substeps;
    sample_append(&field, well);
    add_orbiting_stars(&field);
    sample_pad_pulling_wells(&field, pulling_count);
    hw_world *world = sample_world(&field);
    step_frames(world, FRAMES);
    size_t escaped = count_escaped(world);
    hw_world_destroy(world);
    sample_free(&field);
    return escaped;
}

/* Off the nodes, and close enough to a corner that the orbits cross the edges. */
static hw_particle heavy_well(void) {
    return (hw_particle){
        .kind = HW_WELL, .position = {1.3, SIDE - 0.6}, .mass = well_mass, .softening = HW_AUTO_SOFTENING};
}

static void assert_stars_stay_bound(hw_particle well) {
    size_t total = 0;
    for (int block = 1; block <= 4; block *= 2) {
        for (size_t pulling_count = 1; pulling_count <= 257; pulling_count += 256) {
            size_t escaped = escapes_from(well, block, pulling_count, 0);
            if (escaped)
                print_error("%zu stars escaped, with block %d and nPull = %zu\n", escaped, block,
                            pulling_count);
            total += escaped;
        }
    }
    assert_int_equal(total, 0);
}

TEST(stars_stay_bound_to_a_free_well) {
    assert_stars_stay_bound(heavy_well());
}

TEST(stars_stay_bound_to_a_pinned_well) {
    hw_particle well = heavy_well();
    well.pinned = true;
    assert_stars_stay_bound(well);
}

TEST(stars_stay_bound_to_a_well_that_crosses_the_mesh) {
    hw_particle well = heavy_well();
    well.velocity[0] = 2;
    well.velocity[1] = 1;
    assert_stars_stay_bound(well);
}

TEST(without_substeps_the_same_stars_are_flung_out) {
    assert_true(escapes_from(heavy_well(), 2, 1, 1) > 0);
}

/* The orbits are chaotic, so which stars stray changes with any rounding, and only the rate is a property of
 * the law. Each sample is large enough that chance exceeds its limit less than once in a thousand. */
enum { JERKED_STARS = 40, COASTING_STARS = 280, DRAGGED_STARS = 800, MOST_STARS = DRAGGED_STARS };

/* What a player does to the well before each frame. */
typedef void hand(hw_world *world, int frame);

/* Massless stars on circles 1 to 4 blocks from a well. Returns the percentage that stray to three times as
 * far, or to a third, within 30 seconds. */
static double strays_from_circles(int stars, int block, double mass, vector coasting, hand *drag) {
    enum { ROUND = 32 };
    sample field = sample_field(64 * block, 64 * block, block);
    field.def.threads = 1;
    hw_particle *well = sample_add(&field, HW_WELL, 20.3, 20.7, mass);
    well->kinematic = drag != NULL;
    well->velocity[0] = coasting.x;
    well->velocity[1] = coasting.y;
    hw_world *world = sample_world(&field);
    double radii[MOST_STARS];
    for (int star = 0; star < stars; star++) {
        /* The law's own pull, averaged round the circle, sets the speed. */
        double radius = radii[star] = block * (1 + star % 4), angle = 2.4 * star, inward = 0;
        for (int i = 0; i < ROUND; i++) {
            double x = cos(2 * PI * i / ROUND), y = sin(2 * PI * i / ROUND), acceleration[2];
            assert_ok(hw_world_acceleration_at(world, (double[]){20.3 + radius * x, 20.7 + radius * y}, 1,
                                               acceleration, &last_error));
            inward -= (acceleration[0] * x + acceleration[1] * y) / ROUND;
        }
        hw_particle *added =
            sample_add(&field, HW_STAR, 20.3 + radius * cos(angle), 20.7 + radius * sin(angle), 0);
        added->velocity[0] = coasting.x - sqrt(inward * radius) * sin(angle);
        added->velocity[1] = coasting.y + sqrt(inward * radius) * cos(angle);
    }
    hw_world_destroy(world);
    world = sample_world(&field);
    bool strayed[MOST_STARS] = {false};
    size_t strays = 0;
    for (int frame = 0; frame < 3 * FRAMES; frame += 10) {
        for (int next = frame; next < frame + 10; next++) {
            if (drag) drag(world, next);
            step_frames(world, 1);
        }
        hw_particle centre = particle_of(world, 0);
        for (int star = 0; star < stars; star++) {
            hw_particle now = particle_of(world, (uint64_t)star + 1);
            double ratio = length_of(offset_between(&centre, &now, field.def.size)) / radii[star];
            strays += !strayed[star] && fabs(log(ratio)) > log(3);
            strayed[star] |= fabs(log(ratio)) > log(3);
        }
    }
    hw_world_destroy(world);
    sample_free(&field);
    return 100.0 * (double)strays / stars;
}

/* Of 4,000 stars, 0.65% stray in the worst of these cases. */
TEST(circular_orbits_round_a_resting_or_coasting_well_last_half_a_minute) {
    const vector speeds[] = {{0, 0}, {3, 0}, {2.5, 1.6}, {-5, 3}};
    for (int block = 1; block <= 2; block++)
        for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++)
            assert_within(strays_from_circles(COASTING_STARS, block, i == 3 ? 500 : 2000, speeds[i], NULL), 0,
                          2.5);
}

/* A circle of radius 15, at 3 cells a second, that sets out along x. */
static vector on_circle(double seconds) {
    return (vector){20.3 + 15 * sin(seconds / 5), 20.7 + 15 * (1 - cos(seconds / 5))};
}

static void drag_by_velocity(hw_world *world, int frame) {
    double angle = (frame + 0.5) * FRAME_SECONDS / 5;
    throw_at(world, 0, (vector){3 * cos(angle), 3 * sin(angle)});
}

static void drag_by_target(hw_world *world, int frame) {
    if (frame > 0) assert_vector_within(position_of(world, 0), on_circle(frame * FRAME_SECONDS), 1e-4);
    steer_to(world, 0, on_circle((frame + 1) * FRAME_SECONDS), 0);
}

/* Ten times a second, to a point that is several cells off. */
static void jerk(hw_world *world, int frame) {
    if (frame % 6 == 0) steer_to(world, 0, (vector){20 + 4 * sin(frame), 20 + 3 * cos(frame * 0.7)}, 0.1);
}

static void jerk_with_passengers(hw_world *world, int frame) {
    uint64_t stars[JERKED_STARS];
    for (uint64_t i = 0; i < JERKED_STARS; i++) stars[i] = i + 1;
    if (frame == 0) assert_ok(hw_world_carry(world, 0, stars, JERKED_STARS, &last_error));
    jerk(world, frame);
}

/* Of 4,000 stars, 2 to 3% stray with blocks of one cell, nearly all from the innermost circle. With blocks of
 * two, under 0.1% do. */
TEST(circular_orbits_round_a_well_that_is_dragged_on_a_curve_last_half_a_minute) {
    for (int block = 1; block <= 2; block++) {
        const double most = block == 1 ? 5 : 0.75;
        assert_within(strays_from_circles(DRAGGED_STARS, block, 2000, (vector){3, 0}, drag_by_velocity), 0,
                      most);
        assert_within(strays_from_circles(DRAGGED_STARS, block, 2000, (vector){3, 0}, drag_by_target), 0,
                      most);
    }
}

TEST(a_well_that_is_jerked_about_keeps_its_stars_only_if_it_carries_them) {
    assert_within(strays_from_circles(JERKED_STARS, 2, 2000, (vector){0, 0}, jerk_with_passengers), 0, 2.5);
    assert_true(strays_from_circles(JERKED_STARS, 2, 2000, (vector){0, 0}, jerk) >= 50);
}

/* Wells of mass 1,000 and 250 on a circular orbit, whose centre of mass drifts across an edge. */
static void assert_binary_keeps_its_orbit(double separation, double tolerance) {
    const double light_mass = 250, total_mass = well_mass + light_mass, drift = 3;
    double speed = circular_speed(total_mass, separation);
    sample field = sample_field(64, 64, 2);
    sample_add(&field, HW_WELL, 20, 50, well_mass)->velocity[1] = drift - speed * light_mass / total_mass;
    sample_add(&field, HW_STELLAR_WELL, 20 + separation, 50, light_mass)->velocity[1] =
        drift + speed * well_mass / total_mass;
    hw_world *world = sample_world(&field);
    for (int frame = 0; frame < FRAMES; frame++) {
        step_frames(world, 1);
        hw_particle heavy = particle_of(world, 0), light = particle_of(world, 1);
        assert_relative(length_of(offset_between(&heavy, &light, field.def.size)), separation, tolerance);
        vector momentum = {well_mass * heavy.velocity[0] + light_mass * light.velocity[0],
                           well_mass * heavy.velocity[1] + light_mass * light.velocity[1]};
        assert_vector_within(momentum, ((vector){0, total_mass * drift}), 1e-3 * light_mass * speed);
    }
    hw_world_destroy(world);
    sample_free(&field);
}

TEST(a_wide_binary_keeps_its_orbit_and_momentum) {
    assert_binary_keeps_its_orbit(6, 0.005);
}

/* It turns by 0.9 radians in a frame, which plain leapfrog would stretch by a fifth or more. */
TEST(a_tight_binary_keeps_its_orbit_and_momentum) {
    assert_binary_keeps_its_orbit(0.6, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stars_stay_bound_to_a_free_well),
        cmocka_unit_test(stars_stay_bound_to_a_pinned_well),
        cmocka_unit_test(stars_stay_bound_to_a_well_that_crosses_the_mesh),
        cmocka_unit_test(without_substeps_the_same_stars_are_flung_out),
        cmocka_unit_test(circular_orbits_round_a_resting_or_coasting_well_last_half_a_minute),
        cmocka_unit_test(circular_orbits_round_a_well_that_is_dragged_on_a_curve_last_half_a_minute),
        cmocka_unit_test(a_well_that_is_jerked_about_keeps_its_stars_only_if_it_carries_them),
        cmocka_unit_test(a_wide_binary_keeps_its_orbit_and_momentum),
        cmocka_unit_test(a_tight_binary_keeps_its_orbit_and_momentum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
