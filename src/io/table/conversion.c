#include "io/table/conversion.h"

#include <math.h>
#include <string.h>

#include "io/notes.h"
#include "io/text/units.h"

static const char *const DIMENSION_NAMES[HW_OF_OTHER] = {"length", "mass", "velocity"};

typedef struct conversion {
    hw_loading *loading;
    const hw_stated_units *stated;
    const hw_table_header *header;
    bool has_no_units;                   /* the world is a field, or --units is none */
    double hubble, a;                    /* 0 if not known */
    hw_field_name first[HW_OF_OTHER];    /* the first field of each dimension that states a unit */
    hw_parsed_unit targets[HW_OF_OTHER]; /* all zero where there is none */
    hw_error *error;
} conversion;

static bool is_read(const hw_table_header *header, hw_field_name field) {
    return hw_header_has(header, field) && (field != HW_FIELD_VZ || hw_header_has(header, HW_FIELD_Z));
}

static void aim_at(conversion *self, hw_units units) {
    const double cgs[HW_OF_OTHER] = {units.length_cm, units.mass_g, units.velocity_cm_s};
    for (hw_dimension dimension = 0; dimension < HW_OF_OTHER; dimension++)
        if (cgs[dimension] > 0)
            self->targets[dimension] = (hw_parsed_unit){
                cgs[dimension], .hubble = -(units.hubble > 0 && dimension != HW_OF_VELOCITY)};
}

/* Where nothing else gives a unit, the table's own. A world's length and mass are both per h, or neither is.
 */
static hw_units complete_targets(conversion *self) {
    hw_parsed_unit *targets = self->targets;
    for (hw_dimension dimension = 0; dimension < HW_OF_OTHER; dimension++) {
        if (targets[dimension].cgs > 0 || self->first[dimension] == HW_FIELD_IGNORED) continue;
        hw_parsed_unit own = self->stated->units[self->first[dimension]];
        bool per_h = dimension != HW_OF_VELOCITY &&
                     (targets[HW_OF_LENGTH].cgs > 0 ? targets[HW_OF_LENGTH] : own).hubble < 0;
        targets[dimension] = (hw_parsed_unit){own.cgs, .hubble = -per_h};
    }
    hw_units units = {targets[HW_OF_LENGTH].cgs, targets[HW_OF_MASS].cgs, targets[HW_OF_VELOCITY].cgs,
                      targets[HW_OF_LENGTH].hubble < 0 || targets[HW_OF_MASS].hubble < 0};
    /* Particles at rest need a unit of velocity only to give time and G theirs. */
    bool at_rest = !is_read(self->header, HW_FIELD_VX) && !is_read(self->header, HW_FIELD_VY) &&
                   !is_read(self->header, HW_FIELD_VZ);
    if (at_rest && units.length_cm > 0 && units.mass_g > 0 && units.velocity_cm_s == 0)
        units.velocity_cm_s = HW_KILOMETRE_CM;
    return units;
}

/* An unknown unit does no harm where the world has none, if its whole dimension is in it. */
static hw_status check_unknown(const conversion *self, hw_field_name field) {
    hw_dimension dimension = hw_field_dimension(field);
    const char *text = self->stated->texts[field], *first = self->stated->texts[self->first[dimension]];
    bool is_unused = self->targets[dimension].cgs == 0 && (self->has_no_units || self->loading->bodies);
    if (is_unused && strcmp(text, first) == 0) return HW_OK;
    if (self->stated->units[field].cgs > 0 || is_unused)
        return HW_FAIL(self->error, HW_BAD_INPUT,
                       "%s is in %s and %s is in %s, which cannot be converted to it", HW_FIELD_NAMES[field],
                       text, HW_FIELD_NAMES[self->first[dimension]], first);
    static const char *const examples[HW_OF_OTHER] = {"AU, kpc or Mpc/h", "kg, Msun or 1e10 Msun/h",
                                                      "km/s or AU/day"};
    return HW_FAIL(
        self->error, HW_BAD_INPUT,
        "%s is in '%s', which is not a known unit of %s; use one such as %s, or give --units none to "
        "take the numbers as they stand, with G = 1",
        HW_FIELD_NAMES[field], text, DIMENSION_NAMES[dimension], examples[dimension]);
}

static hw_status find_factor(const conversion *self, hw_field_name field, double *factor) {
    hw_dimension dimension = hw_field_dimension(field);
    hw_parsed_unit from = self->stated->units[field], to = self->targets[dimension];
    const char *name = HW_FIELD_NAMES[field], *text = self->stated->texts[field];
    if (from.cgs == 0 || to.cgs == 0) return check_unknown(self, field);
    if (from.hubble != to.hubble && self->hubble == 0)
        return HW_FAIL(self->error, HW_BAD_INPUT,
                       "%s is in %s, and the rest is %s h; give --hubble H to convert it", name, text,
                       to.hubble ? "per" : "without");
    hw_parsed_unit first = self->stated->units[self->first[dimension]];
    if (self->a == 0 && ((from.proper && first.comoving) || (from.comoving && first.proper)))
        return HW_FAIL(self->error, HW_BAD_INPUT,
                       "%s is in %s and %s is in %s, but no scale factor is stated; "
                       "make both comoving",
                       name, text, HW_FIELD_NAMES[self->first[dimension]],
                       self->stated->texts[self->first[dimension]]);
    *factor = hw_same_unit(from.cgs, to.cgs) ? 1 : from.cgs / to.cgs;
    if (from.hubble != to.hubble) *factor *= pow(self->hubble, from.hubble - to.hubble);
    if (from.proper && dimension == HW_OF_LENGTH && self->a > 0) *factor /= self->a;
    return HW_OK;
}

/* A column that states no unit is in that of the others of its dimension, if they and --units name only one.
 */
static hw_status infer_factor(const conversion *self, hw_field_name field, double *factors) {
    hw_dimension dimension = hw_field_dimension(field);
    hw_field_name first = self->first[dimension];
    if (first == HW_FIELD_IGNORED) return HW_OK;
    factors[field] = factors[first];
    bool is_ambiguous = self->loading->job->units && factors[first] != 1;
    for (hw_field_name other = first; other < HW_FIELDS_WITH_UNITS; other++)
        is_ambiguous |= hw_field_dimension(other) == dimension && is_read(self->header, other) &&
                        *self->stated->texts[other] && factors[other] != factors[first];
    if (!is_ambiguous) return HW_OK;
    return HW_FAIL(self->error, HW_BAD_INPUT,
                   "%s states no unit, and more than one unit of %s is in use; add its own, as in '%s [%s]'",
                   HW_FIELD_NAMES[field], DIMENSION_NAMES[dimension], HW_FIELD_NAMES[field],
                   self->stated->texts[first]);
}

static hw_status find_factors(const conversion *self, hw_row_format *format) {
    for (hw_field_name field = 0; field < HW_FIELDS_WITH_UNITS; field++) {
        format->factors[field] = 1;
        if (is_read(self->header, field) && *self->stated->texts[field])
            HW_TRY(find_factor(self, field, &format->factors[field]));
    }
    for (hw_field_name field = 0; field < HW_FIELDS_WITH_UNITS; field++) {
        if (is_read(self->header, field) && !*self->stated->texts[field])
            HW_TRY(infer_factor(self, field, format->factors));
        format->converts |= format->factors[field] != 1;
    }
    return HW_OK;
}

/* G comes from all three units, so a run must not go on with G = 1 where a table states only some of them. */
static hw_status check_runnable(const conversion *self, hw_units units) {
    const hw_job *job = self->loading->job;
    if (!job->physical && job->sides > 0 && units.length_cm > 0 && units.mass_g > 0)
        return HW_FAIL(
            self->error, HW_BAD_USAGE,
            "it states physical units, but a field is in cells, with G = 1; give --box in place of --field");
    const double cgs[HW_OF_OTHER] = {units.length_cm, units.mass_g, units.velocity_cm_s};
    for (hw_dimension dimension = 0; dimension < HW_OF_OTHER && !self->has_no_units; dimension++)
        if (cgs[dimension] == 0 && cgs[0] + cgs[1] + cgs[2] > 0)
            return HW_FAIL(self->error, HW_BAD_USAGE,
                           "it states no unit of %s, so G is not known; give all three, such as --units "
                           "kpc,Msun,km/s, or --units none for G = 1",
                           DIMENSION_NAMES[dimension]);
    return HW_OK;
}

static hw_status choose_clock(const conversion *self, hw_clock *clock) {
    const hw_loading *loading = self->loading;
    bool has_length = self->first[HW_OF_LENGTH] != HW_FIELD_IGNORED ||
                      (loading->job->units && self->stated->cosmology.omega_matter > 0);
    bool is_comoving = self->stated->a > 0 && !self->has_no_units && has_length;
    *clock = (hw_clock){.cosmology.hubble = self->has_no_units ? 0 : self->stated->cosmology.hubble};
    if (is_comoving && loading->intent == HW_TO_HOLD_STILL)
        hw_note(
            loading->report,
            "%.200s is at a = %g, but is run without expansion, with its comoving lengths taken as physical",
            loading->job->input, self->stated->a);
    else if (is_comoving)
        *clock = (hw_clock){.expanding = true, .now = self->stated->a, .cosmology = self->stated->cosmology};
    if (!clock->expanding && hw_has_background_options(loading->job))
        return HW_FAIL(self->error, HW_BAD_USAGE,
                       "--omega-m and the other options of an expansion are for snapshots and comoving ECSV, "
                       "and this table does not expand");
    hw_override_background(loading->job, &clock->cosmology);
    return HW_OK;
}

static hw_status aim(conversion *self) {
    const hw_job *job = self->loading->job;
    const hw_loading *bodies = self->loading->bodies;
    const char *option = (bodies ? bodies->job : job)->units;
    self->has_no_units = (job->sides > 0 && !job->physical) || (option && strcmp(option, "none") == 0);
    self->hubble = job->cosmology.hubble ? *job->cosmology.hubble : self->stated->cosmology.hubble;
    self->a = self->stated->a;
    hw_units given = {0};
    if (job->units) HW_TRY(hw_units_parse(job->units, &given, self->error));
    aim_at(self, given);
    if (!bodies) return HW_OK;
    hw_world_info info = hw_world_describe(bodies->world);
    aim_at(self, bodies->table_units);
    aim_at(self, info.def.units);
    if (info.cosmology.hubble > 0) self->hubble = info.cosmology.hubble;
    if (info.a != 1) self->a = info.a;
    if (self->targets[HW_OF_LENGTH].cgs == 0 && self->stated->units[HW_FIELD_X].cgs > 0)
        hw_note(self->loading->report,
                "%.200s is in %s; the bodies state no unit, so they are taken to be in that too", job->input,
                self->stated->texts[HW_FIELD_X]);
    return HW_OK;
}

hw_status hw_table_make_world(hw_loading *loading, const hw_stated_units *stated, hw_row_format *format,
                              hw_error *error) {
    conversion self = {loading, stated, &format->header, .error = error};
    for (hw_dimension dimension = 0; dimension < HW_OF_OTHER; dimension++)
        self.first[dimension] = HW_FIELD_IGNORED;
    for (int field = HW_FIELDS_WITH_UNITS - 1; field >= 0; field--)
        if (is_read(self.header, field) && *stated->texts[field])
            self.first[hw_field_dimension(field)] = field;
    if (loading->intent == HW_TO_BIND && !is_read(self.header, HW_FIELD_VX))
        return HW_FAIL(error, HW_BAD_INPUT,
                       "it has no column vx, and without velocities nothing can be called bound; "
                       "name them with --columns, or use `halowell halos`");
    HW_TRY(aim(&self));
    loading->table_units = complete_targets(&self);
    HW_TRY(find_factors(&self, format));
    if (loading->intent != HW_TO_READ) HW_TRY(check_runnable(&self, loading->table_units));
    hw_world_def def = hw_box_defaults(0, 0, 0);
    if (!self.has_no_units) def.units = loading->table_units;
    hw_clock clock;
    HW_TRY(choose_clock(&self, &clock));
    return hw_loading_begin(loading, def, clock, hw_header_dimensions(self.header), error);
}
