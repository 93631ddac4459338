#include <jansson.h>

#include "base/ranks/ranks.h"
#include "summary.h"

static void set(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

static json_t *whole(uint64_t value) {
    return json_integer((json_int_t)value);
}

static json_t *unit(const char *name) {
    return *name ? json_string(name) : json_null();
}

static json_t *cosmology_object(hw_cosmology cosmology) {
    if (cosmology.omega_matter <= 0) return json_null();
    json_t *object = json_pack("{sf,sf,sf}", "omega_m", cosmology.omega_matter, "omega_lambda",
                               cosmology.omega_lambda, "h", cosmology.hubble);
    if (cosmology.omega_radiation != 0) set(object, "omega_r", json_real(cosmology.omega_radiation));
    if (cosmology.omega_neutrinos != 0) set(object, "omega_nu", json_real(cosmology.omega_neutrinos));
    if (cosmology.neutrino_mass != 0) set(object, "neutrino_mass", json_real(cosmology.neutrino_mass));
    if (cosmology.one_plus_w0 != 0 || cosmology.wa != 0)
        json_object_update_new(object,
                               json_pack("{sf,sf}", "w0", cosmology.one_plus_w0 - 1, "wa", cosmology.wa));
    return object;
}

static void add_world(json_t *root, const hw_report *report) {
    const hw_world_info *world = &report->world;
    json_t *counts = json_object(), *box = json_array();
    for (hw_kind kind = HW_STAR; kind < HW_KIND_COUNT; kind++)
        set(counts, hw_kind_name(kind), whole(world->counts[kind]));
    for (int axis = 0; axis < world->dimensions && world->def.size[0] != 0; axis++)
        json_array_append_new(box, json_real(world->def.size[axis]));
    if (report->format)
        json_object_update_new(root, json_pack("{ss,si}", "format", report->format, "files", report->files));
    set(root, "counts", counts);
    set(root, "box", box);
    if (world->def.open) set(root, "open", json_true());
    set(root, "units",
        json_pack("{so,so,so}", "length", unit(report->unit_names[0]), "mass", unit(report->unit_names[1]),
                  "velocity", unit(report->unit_names[2])));
    set(root, "a", json_real(world->a));
    if (!report->expanding) set(root, "time", json_real(world->time));
    if (!is_cosmological(report)) return;
    set(root, "redshift", json_real(1 / world->a - 1));
    set(root, "cosmology", cosmology_object(world->cosmology));
    if (report->sigma8 > 0)
        json_object_update_new(
            root, json_pack("{sf,sf}", "sigma8", report->sigma8, "z_start", report->start_redshift));
}

static json_t *kind_list(hw_kinds kinds) {
    json_t *names = json_array();
    for (hw_kind kind = HW_STAR; kind < HW_KIND_COUNT; kind++)
        if (kinds & HW_KIND_BIT(kind)) json_array_append_new(names, json_string(hw_kind_name(kind)));
    return names;
}

static void add_measures(json_t *root, const hw_report *report) {
    const hw_halos *halos = &report->halos;
    const hw_power *power = &report->power;
    if (report->has_halos)
        json_object_update_new(root, json_pack("{so,so,so,sf,sf,si}", "halos", whole(halos->count), "members",
                                               whole(halos->members), "linked", kind_list(halos->def.bodies),
                                               "link", halos->def.link, "link_length", halos->def.link_length,
                                               "min_members", halos->def.min_members));
    if (report->has_power)
        set(root, "power",
            json_pack("{so,si,sf,sb,sf}", "bins", whole(power->count), "mesh", power->def.mesh, "shot_noise",
                      power->shot_noise, "subtracted", power->def.shot_noise == HW_NOISE_SUBTRACTED,
                      "nyquist_k", power->nyquist_k));
    if (report->filled.part > 0)
        set(root, "filled",
            json_pack("{sf,sf}", "part", report->filled.part, "volume", report->filled.volume));
    if (report->volume > 0) set(root, "volume", json_real(report->volume));
    if (report->counted_mass)
        set(root, "counted_mass", json_string(hw_mass_definition_name(report->counted_mass)));
}

static void add_subhalos(json_t *root, const hw_subhalos *subhalos) {
    json_object_update_new(root, json_pack("{so,so,so,so,si}", "subhalos", whole(subhalos->count), "centrals",
                                           whole(subhalos->count - subhalos->satellites), "satellites",
                                           whole(subhalos->satellites), "bound", whole(subhalos->members),
                                           "min_bound", subhalos->def.min_bound));
    json_object_update_new(root, json_pack("{so,so,sf,sf}", "galaxies", whole(subhalos->galaxies), "dwarfs",
                                           whole(subhalos->dwarfs), "knee", subhalos->knee, "dwarf_line",
                                           subhalos->dwarf_line));
    set(root, "unseen_mass", json_boolean(subhalos->def.unseen_mass == HW_UNSEEN_MASS_ALLOWED));
}

static void add_trees(json_t *root, const hw_tree_counts *trees) {
    set(root, "trees",
        json_pack("{so,so,so,so}", "count", whole(trees->trees), "moments", whole(trees->moments), "tracks",
                  whole(trees->tracks), "nodes", whole(trees->nodes)));
}

static void add_index(json_t *root, const hw_catalogue *index) {
    set(root, "bodies", kind_list(index->def.bodies));
    json_object_update_new(root, json_pack("{sf,sf,sf,sf}", "knee", index->knee, "reach", index->def.reach,
                                           "cell", index->def.cell, "total_mass", index->total_mass));
    json_object_update_new(root, json_pack("{so,so,so,so}", "galaxies", whole(index->galaxies), "dwarfs",
                                           whole(index->dwarfs), "satellites", whole(index->satellites),
                                           "empty", whole(index->empty)));
}

static void add_gravity(json_t *root, const hw_report *report) {
    const hw_world_info *world = &report->world;
    const hw_force_error *check = &report->check;
    json_t *mesh = json_array();
    for (int axis = 0; axis < world->dimensions; axis++)
        json_array_append_new(mesh, json_integer(world->mesh[axis]));
    json_object_update_new(root, json_pack("{ss,so}", "law", hw_law_name(world->def.law), "mesh", mesh));
    if (world->def.law == HW_CLASSIC_LAW)
        set(root, "block", json_integer(world->def.block));
    else
        json_object_update_new(root, json_pack("{sf,sf,sf}", "accuracy", world->def.accuracy, "softening",
                                               world->softening, "cutoff", world->cutoff));
    if (check->samples > 0)
        set(root, "error",
            json_pack("{so,sf,sf,sf}", "samples", whole(check->samples), "rms", check->rms, "p99",
                      check->percentile_99, "worst", check->worst));
    if (report->has_energy) set(root, "energy_error", json_real(report->energy_error));
}

char *summary_as_json(const request *asked, const hw_report *report) {
    const hw_world_info *world = &report->world;
    json_t *root = json_object();
    add_world(root, report);
    set(root, "G", json_real(gravity_in_use(asked, report)));
    if (asked->command == RUN) set(root, "steps", whole(world->steps));
    if (report->has_gravity) add_gravity(root, report);
    add_measures(root, report);
    if (report->has_subhalos) add_subhalos(root, &report->subhalos);
    if (report->has_trees) add_trees(root, &report->trees);
    if (report->has_index) add_index(root, &report->index);
    set(root, "ranks", json_integer(hw_rank_count(hw_all_ranks())));
    json_object_update_new(root, json_pack("{si,ss,s{sf,sf}}", "threads", world->def.threads, "simd",
                                           world->simd, "seconds", "compute", report->compute_seconds,
                                           "total", report->total_seconds));
    char *text = json_dumps(root, 0);
    json_decref(root);
    return text;
}
