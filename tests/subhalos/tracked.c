#include "subhalos/tracked.h"

hw_tracker *tracker_of(hw_subhalos_def def) {
    hw_tracker *tracker;
    assert_ok(hw_tracker_create(&def, &tracker, &last_error));
    return tracker;
}

hw_subhalos track(hw_tracker *tracker, hw_world *world) {
    hw_subhalos found;
    assert_ok(hw_tracker_update(tracker, world, &found, &last_error));
    /* A particle has one label, so a row that shared one would have fewer labels than members. */
    uint64_t *labelled = zeroed_array(found.count + 1, sizeof *labelled),
             particles = hw_world_describe(world).count;
    for (size_t i = 0; i < particles; i++) labelled[found.subhalo_of[i] + 1]++;
    for (size_t row = 0; row < found.count; row++) {
        const hw_subhalo *own = &found.rows[row];
        assert_int_equal(labelled[row + 1], own->members);
        assert_ptr_equal(row_of_track(&found, own->track), own);
        assert_true(own->peak_mass >= own->mass && own->peak_vmax >= own->vmax);
        assert_int_equal(own->central, own->parent == HW_NOBODY);
        if (own->central) continue;
        assert_in_range(own->parent, 0, row - 1);
        assert_int_equal(found.rows[own->parent].halo, own->halo);
        assert_true(own[-1].mass >= own->mass);
    }
    free(labelled);
    return found;
}

const hw_subhalo *row_of_track(const hw_subhalos *subhalos, int32_t track) {
    for (size_t row = 0; row < subhalos->count; row++)
        if (subhalos->rows[row].track == track) return &subhalos->rows[row];
    return NULL;
}

static const hw_merger_node *linked(const hw_merger_node *nodes, size_t count, int32_t link) {
    if (link == HW_NOBODY) return NULL;
    assert_in_range(link, 0, count - 1);
    return &nodes[link];
}

/* Returns how many there are. */
static size_t check_progenitors(const hw_merger_node *nodes, size_t count, const hw_merger_node *node) {
    size_t found = 0;
    for (const hw_merger_node *own = linked(nodes, count, node->main_progenitor), *next; own; own = next) {
        next = linked(nodes, count, own->next_progenitor);
        assert_int_equal(own->descendant, node - nodes);
        assert_int_equal(own->moment, node->moment - 1);
        if (next)
            assert_true(next->track != node->track && (own->track == node->track || own->mass >= next->mass));
        found++;
    }
    return found;
}

static void check_tree(const hw_merger_node *nodes, size_t count) {
    size_t progenitors = 0, with_descendant = 0, in_halos = 0;
    for (const hw_merger_node *node = nodes; node < nodes + count; node++) {
        if (node > nodes)
            assert_true(node[-1].moment > node->moment ||
                        (node[-1].moment == node->moment && node[-1].row < node->row));
        progenitors += check_progenitors(nodes, count, node);
        with_descendant += node->descendant != HW_NOBODY;
        if (linked(nodes, count, node->central) != node) continue;
        assert_int_equal(node->halo_mass > 0, node->halo != HW_NOBODY);
        for (const hw_merger_node *own = node; own; own = linked(nodes, count, own->next_in_halo), in_halos++)
            assert_true(own->central == node->central && own->halo == node->halo &&
                        own->moment == node->moment);
    }
    assert_int_equal(progenitors, with_descendant);
    assert_int_equal(in_halos, count);
}

hw_merger_trees checked_trees(hw_tracker *tracker) {
    hw_merger_trees trees;
    assert_ok(hw_tracker_trees(tracker, &trees, &last_error));
    size_t first = 0;
    for (size_t tree = 0; tree < trees.tree_count; first += trees.trees[tree++].count) {
        assert_int_equal(trees.trees[tree].first, first);
        check_tree(trees.nodes + first, trees.trees[tree].count);
    }
    assert_int_equal(first, trees.node_count);
    assert_int_equal(first, hw_tracker_describe(tracker).nodes);
    return trees;
}

saved_world save_tracker(const hw_tracker *tracker) {
    saved_world saved;
    assert_ok(hw_tracker_save(tracker, NULL, 0, &saved.size, &last_error));
    saved.bytes = zeroed_array(saved.size, 1);
    assert_ok(hw_tracker_save(tracker, saved.bytes, saved.size, &saved.size, &last_error));
    return saved;
}

void assert_same_trackers(const hw_tracker *one, const hw_tracker *other) {
    saved_world first = save_tracker(one), second = save_tracker(other);
    assert_int_equal(first.size, second.size);
    assert_true(memcmp(first.bytes, second.bytes, first.size) == 0);
    free(first.bytes);
    free(second.bytes);
}
