#include "io/snapshot/header.h"

#include <math.h>

#include "io/snapshot/attributes/expansion.h"
#include "io/snapshot/attributes/softenings.h"

hw_snapshot_header hw_snapshot_header_blank(const char *format) {
    hw_snapshot_header header = {format, hw_box_defaults(0, 0, 0), .dimensions = 3, .redshift = NAN};
    for (int type = 0; type < HW_MOST_GADGET_TYPES; type++) header.softenings[type] = HW_AUTO_SOFTENING;
    return header;
}

/* That of the first type which states one. */
static hw_dataset_unit first_dataset_unit(const hw_h5 *h5, const bool *has_type, hw_property_name name) {
    const hw_property *property = &HW_PROPERTIES[name];
    for (int type = 0; type < HW_MOST_GADGET_TYPES; type++) {
        for (size_t i = 0; has_type[type] && i < HW_COUNT_OF(property->names) && property->names[i]; i++) {
            if (!hw_h5_has(h5, HW_GADGET_GROUPS[type], property->names[i])) continue;
            hw_dataset_unit unit = hw_dataset_unit_read(h5, HW_GADGET_GROUPS[type], property->names[i]);
            if (name == HW_PROPERTY_COORDINATES && i > 0) unit.to_cgs = 0; /* that of one integer step */
            if (unit.to_cgs != 0 || unit.has_a_power || unit.has_h_power) return unit;
        }
    }
    return (hw_dataset_unit){0};
}

static void read_units(const hw_attributes *attributes, hw_snapshot_header *header) {
    const hw_h5 *h5 = attributes->h5;
    bool has_type[HW_MOST_GADGET_TYPES];
    for (int type = 0; type < HW_MOST_GADGET_TYPES; type++)
        has_type[type] = hw_h5_has(h5, "", HW_GADGET_GROUPS[type]);
    hw_dataset_units datasets = {first_dataset_unit(h5, has_type, HW_PROPERTY_COORDINATES),
                                 first_dataset_unit(h5, has_type, HW_PROPERTY_MASSES),
                                 first_dataset_unit(h5, has_type, HW_PROPERTY_VELOCITIES)};
    header->def.units = hw_stated_units_read(attributes, &datasets, &header->clock);
    header->is_swift = hw_has_swift_units(attributes) || HW_FIND(attributes, 0, "Scale-factor") > 0 ||
                       datasets.velocity.by_swift;
    if (header->is_swift && !datasets.length.has_h_power) header->def.units.hubble = 0;
    hw_apply_hubble_rate(HW_FIND(attributes, 0, "Hubble"), &header->def.units, &header->clock);
    header->gravity = hw_stated_gravity_read(attributes, header->def.units);
}

/* GADGET-4 and AREPO state one side, and keep in /Config how each axis is stretched. */
static void read_box(const hw_attributes *attributes, hw_snapshot_header *header) {
    static const char *const halvings[] = {"LONG_X_BITS", "LONG_Y_BITS", "LONG_Z_BITS"},
                             *const stretches[] = {"LONG_X", "LONG_Y", "LONG_Z"};
    const hw_attributes config = {attributes->h5, {"Config"}, hw_h5_has(attributes->h5, "", "Config")};
    header->stated_side = HW_FIND(attributes, 0, "BoxSize");
    if (hw_h5_get(attributes->h5, "Header", "BoxSize", HW_FLOAT64, header->def.size, 3) >= 3) return;
    for (int axis = 0; axis < 3; axis++)
        header->def.size[axis] = header->stated_side * HW_FIND(&config, 1, stretches[axis]) /
                                 exp2(HW_FIND(&config, 0, halvings[axis]));
}

static void read_counts(const hw_h5 *h5, hw_snapshot_header *header) {
    const double word = 0x1p32;
    double high[HW_MOST_GADGET_TYPES] = {0};
    header->files = hw_h5_number(h5, "Header", "NumFilesPerSnapshot", 1);
    hw_h5_get(h5, "Header", "NumPart_Total", HW_FLOAT64, header->totals, HW_MOST_GADGET_TYPES);
    hw_h5_get(h5, "Header", "NumPart_Total_HighWord", HW_FLOAT64, high, HW_MOST_GADGET_TYPES);
    hw_h5_get(h5, "Header", "NumPart_ThisFile", HW_FLOAT64, header->own_counts, HW_MOST_GADGET_TYPES);
    /* Some writers give a 64-bit total, and its high word as well. */
    for (int type = 0; type < HW_MOST_GADGET_TYPES; type++)
        if (header->totals[type] < word) header->totals[type] += high[type] * word;
}

hw_status hw_snapshot_header_read(const hw_h5 *h5, hw_snapshot_header *header, hw_error *error) {
    if (!hw_h5_has(h5, "", "Header")) {
        HW_TRY(hw_h5_check_metadata(h5, error));
        return HW_FAIL(error, HW_BAD_INPUT, "it has no /Header, so it is not a GADGET-style snapshot");
    }
    *header = hw_snapshot_header_blank("GADGET-style HDF5");
    hw_attributes attributes = hw_attributes_of(h5);
    read_counts(h5, header);
    read_box(&attributes, header);
    hw_h5_get(h5, "Header", "MassTable", HW_FLOAT64, header->masses, HW_MOST_GADGET_TYPES);
    hw_stated_time time = hw_stated_time_read(&attributes);
    header->redshift = time.redshift;
    header->clock = hw_stated_clock(time, hw_stated_cosmology_read(&attributes));
    read_units(&attributes, header);
    hw_stated_softenings_read(&attributes, &header->clock, header->softenings);
    header->softening_dataset_ratio = hw_softening_dataset_ratio(&attributes);
    return HW_OK;
}

hw_snapshot_header hw_snapshot_header_of_ours(const char *format, const hw_state *state) {
    hw_snapshot_header header = hw_snapshot_header_blank(format);
    header.ours = true;
    header.def = state->def;
    header.def.max_substeps = 0;
    header.dimensions = state->def.size[0] != 0 && state->def.size[2] == 0 ? 2 : 3;
    if (state->def.open) memset(header.def.size, 0, sizeof header.def.size);
    header.clock = (hw_clock){state->clock.expanding, state->clock.now, .cosmology = state->clock.cosmology};
    return header;
}
