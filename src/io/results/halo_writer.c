#include "io/results/halo_writer.h"

#include "io/results/row_writer.h"

typedef enum cell_type { DOUBLE, FLOAT, WHOLE, ROW, FLAG, SITE } cell_type;

/* Where a column is in a record. A sheet's table lacks those that are only for volumes. */
typedef struct column {
    const char *name;
    size_t offset;
    cell_type type;
    bool volume_only;
} column;

// clang-format off
#define FIELD(record, name, type) {#name, offsetof(record, name), type, false}
#define VECTOR(record, field, prefix, type) {prefix "x", offsetof(record, field), type, false}, \
    {prefix "y", offsetof(record, field) + sizeof(double), type, false}, \
    {prefix "z", offsetof(record, field) + 2 * sizeof(double), type, true}
#define HALO(name) FIELD(hw_halo, name, DOUBLE)
#define SUBHALO(name) FIELD(hw_subhalo, name, DOUBLE)

static const column HALO_COLUMNS[] = {
    {"kind", .type = SITE}, VECTOR(hw_halo, position, "", DOUBLE), VECTOR(hw_halo, velocity, "v", FLOAT),
    HALO(mass), FIELD(hw_halo, members, WHOLE),
    HALO(m200c), HALO(r200c), HALO(m200m), HALO(r200m), HALO(m500c), HALO(r500c), HALO(mvir), HALO(rvir),
    HALO(vmax), HALO(rmax), HALO(concentration), HALO(spin), HALO(velocity_dispersion),
    HALO(dark_mass), HALO(gas_mass), HALO(star_mass), HALO(black_hole_mass)};

enum { TRACK_COLUMNS = 4 }; /* which are the last */
static const column SUBHALO_COLUMNS[] = {
    FIELD(hw_subhalo, halo, ROW), FIELD(hw_subhalo, parent, ROW), FIELD(hw_subhalo, central, FLAG),
    VECTOR(hw_subhalo, position, "", DOUBLE), VECTOR(hw_subhalo, velocity, "v", FLOAT),
    SUBHALO(mass), FIELD(hw_subhalo, members, WHOLE), SUBHALO(vmax), SUBHALO(rmax), SUBHALO(half_mass_radius),
    SUBHALO(dark_mass), SUBHALO(gas_mass), SUBHALO(star_mass), SUBHALO(black_hole_mass),
    SUBHALO(star_half_mass_radius), SUBHALO(star_mass_30kpc), FIELD(hw_subhalo, dwarf, FLAG),
    SUBHALO(velocity_dispersion),
    {"jx", offsetof(hw_subhalo, angular_momentum[0]), DOUBLE, true},
    {"jy", offsetof(hw_subhalo, angular_momentum[1]), DOUBLE, true},
    {"jz", offsetof(hw_subhalo, angular_momentum[2]), DOUBLE, false},
    FIELD(hw_subhalo, most_bound_id, WHOLE),
    FIELD(hw_subhalo, track, ROW), SUBHALO(peak_mass), SUBHALO(peak_vmax), SUBHALO(birth)};
// clang-format on

typedef struct records {
    const void *first;
    size_t size, count;
    const column *columns;
    size_t column_count;
} records;

static char *put_row(char *to, int32_t row) {
    return row == HW_NOBODY ? hw_put_word(to, "-1") : hw_put_whole(to, (uint64_t)row);
}

static char *put_cell(char *to, const void *field, cell_type type) {
    switch (type) {
    case DOUBLE: return hw_put_double(to, *(const double *)field);
    case FLOAT: return hw_put_float(to, *(const double *)field);
    case WHOLE: return hw_put_whole(to, *(const uint64_t *)field);
    case ROW: return put_row(to, *(const int32_t *)field);
    case FLAG: return hw_put_whole(to, *(const bool *)field);
    default: return hw_put_word(to, hw_kind_name(HW_SITE));
    }
}

static char *record_row(const hw_rows *self, size_t row, char *to) {
    const records *table = self->values;
    const char *record = (const char *)table->first + row * table->size;
    to = hw_put_whole(to, row);
    for (const column *own = table->columns; own < table->columns + table->column_count; own++)
        if (self->dimensions == 3 || !own->volume_only) to = put_cell(to, record + own->offset, own->type);
    return to;
}

static hw_status write_records(hw_output *output, hw_world *world, records table, hw_error *error) {
    char header[HW_LONGEST_ROW], *end = hw_put_word(header, "id");
    for (const column *own = table.columns; own < table.columns + table.column_count; own++)
        if (hw_world_dimensions(world) == 3 || !own->volume_only) end = hw_put_word(end, own->name);
    end[-1] = '\0';
    return hw_write_rows(output, (hw_rows){{header, "", ""}, record_row, world, &table, .count = table.count},
                         (hw_progress){0}, error);
}

hw_status hw_write_halos(hw_output *output, hw_world *world, hw_error *error) {
    hw_halos halos = hw_world_halos(world);
    return write_records(
        output, world,
        (records){halos.rows, sizeof(hw_halo), halos.count, HALO_COLUMNS, HW_COUNT_OF(HALO_COLUMNS)}, error);
}

hw_status hw_write_subhalos(hw_output *output, hw_world *world, const hw_subhalos *subhalos, bool tracked,
                            hw_error *error) {
    size_t columns = HW_COUNT_OF(SUBHALO_COLUMNS) - (tracked ? 0 : TRACK_COLUMNS);
    return write_records(
        output, world,
        (records){subhalos->rows, sizeof(hw_subhalo), subhalos->count, SUBHALO_COLUMNS, columns}, error);
}

typedef struct membership {
    const int32_t *row_of;
    hw_kinds listed;
} membership;

static char *member_row(const hw_rows *self, size_t row, char *to) {
    const membership *members = self->values;
    if (!hw_kinds_have(members->listed, hw_place_kind(self->places[row]))) return to;
    to = hw_put_whole(to, hw_rows_id(self, row));
    return members->row_of[row] == HW_NOBODY ? hw_put_gap(to)
                                             : hw_put_whole(to, (uint64_t)members->row_of[row]);
}

hw_status hw_write_halo_members(hw_output *output, hw_world *world, hw_progress progress, hw_error *error) {
    hw_halos halos = hw_world_halos(world);
    membership members = {halos.halo_of, halos.def.bodies};
    return hw_write_by_particle(output, (hw_rows){{"id,halo", "", ""}, member_row, world, .values = &members},
                                progress, error);
}

hw_status hw_write_subhalo_members(hw_output *output, hw_world *world, const hw_subhalos *subhalos,
                                   hw_progress progress, hw_error *error) {
    membership members = {subhalos->subhalo_of, HW_ALL_KINDS};
    return hw_write_by_particle(
        output, (hw_rows){{"id,subhalo", "", ""}, member_row, world, .values = &members}, progress, error);
}
