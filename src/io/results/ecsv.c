#include "io/results/ecsv.h"

#include "api/internal/properties.h"
#include "base/maths.h"
#include "io/text/ecsv_header.h"
#include "io/text/names.h"
#include "io/text/numbers.h"
#include "io/text/units.h"

typedef struct column {
    const char *names;
    hw_value_type type;
    int lengths, masses, velocities, volumes; /* its unit's powers */
    bool is_signed;
} column;

/* The columns that the galaxy catalogue does not describe itself, by their names between spaces. Any other is
 * a number with no unit. */
static const column COLUMNS[] = {
    {" vx vy vz vmax peak_vmax velocity_dispersion ", HW_NUMBER, .velocities = 1},
    {" ax ay az ", HW_NUMBER, .lengths = -2, .masses = 1},
    {" potential ", HW_NUMBER, .lengths = -1, .masses = 1},
    {" mass mass_low mass_high m200c m200m m500c mvir dark_mass gas_mass star_mass black_hole_mass "
     "star_mass_30kpc peak_mass ",
     HW_NUMBER, .masses = 1},
    {" softening r200c r200m r500c rvir rmax half_mass_radius star_half_mass_radius ", HW_NUMBER,
     .lengths = 1},
    {" jx jy jz ", HW_NUMBER, .lengths = 1, .velocities = 1},
    {" k ", HW_NUMBER, .lengths = -1},
    {" power raw_power ", HW_NUMBER, .volumes = 1},
    {" number_density error ", HW_NUMBER, .volumes = -1},
    {" pinned owner subhalo central dwarf members most_bound_id modes past_nyquist count ",
     .type = HW_WHOLE_NUMBER},
    {" halo parent track ", HW_WHOLE_NUMBER, .is_signed = true}};

static column column_named(const char *name, size_t length, const hw_world *world) {
    const hw_heading *heading;
    for (size_t i = 0; (heading = hw_index_heading(world, i)); i++)
        if (hw_name_is(name, length, heading->name))
            return (column){heading->name, heading->type, heading->quantity == HW_IN_LENGTHS,
                            .masses = heading->quantity == HW_IN_MASSES};
    char word[HW_NAME_SIZE];
    snprintf(word, sizeof word, " %.*s ", (int)length, name);
    for (size_t i = 0; i < HW_COUNT_OF(COLUMNS); i++)
        if (strstr(COLUMNS[i].names, word)) return COLUMNS[i];
    return (column){.type = HW_NUMBER};
}

static hw_unit unit_of(column own, const hw_world *world) {
    return hw_world_unit(world, own.lengths + own.volumes * hw_world_dimensions(world), own.masses,
                         own.velocities);
}

hw_unit hw_column_unit(const hw_world *world, const char *name) {
    return unit_of(column_named(name, strlen(name), world), world);
}

/* YAML 1.1 takes 1e-05 for a word unless it has a decimal point. */
static void write_number(FILE *file, const char *key, double value) {
    char text[HW_LONGEST_NUMBER + 1];
    *hw_write_double(text, value) = '\0';
    int mantissa = (int)strcspn(text, ".e");
    fprintf(file, ", %s: %.*s%s%s", key, mantissa, text, text[mantissa] == 'e' ? ".0" : "", text + mantissa);
}

static void write_meta(FILE *file, const hw_world_info *info, bool comoving) {
    char names[3][HW_NAME_SIZE];
    hw_units_name(&info->def, names);
    fprintf(file, "# meta: {length: '%s', mass: '%s', comoving: %s", names[0], names[1],
            comoving ? "true" : "false");
    write_number(file, "a", info->a);
    hw_cosmology cosmology = info->cosmology;
    hw_ecsv_entry entries[HW_ECSV_COSMOLOGY_ENTRIES];
    hw_ecsv_cosmology_entries(&cosmology, entries);
    for (size_t i = 0; i < HW_COUNT_OF(entries); i++)
        if (*entries[i].value != 0) write_number(file, entries[i].key, *entries[i].value);
    fputs("}\n", file);
}

void hw_ecsv_begin(FILE *file, const char *header, const hw_world *world) {
    static const char *const types[] = {
        [HW_NUMBER] = "float64", [HW_WHOLE_NUMBER] = "uint64", [HW_WORD] = "string"};
    hw_world_info info = hw_world_describe(world);
    fputs("# %ECSV 1.0\n# ---\n# delimiter: ','\n# datatype:\n", file);
    for (size_t length; *header; header += length + (header[length] == ',')) {
        length = strcspn(header, ",");
        column own = column_named(header, length, world);
        hw_unit named = unit_of(own, world);
        const char *unit = named.text;
        fprintf(file, "# - {name: %.*s, datatype: %s%s%s%s}\n", (int)length, header,
                own.is_signed ? "int64" : types[own.type], *unit ? ", unit: '" : "", unit, *unit ? "'" : "");
    }
    write_meta(file, &info, hw_world_expands(world));
}
