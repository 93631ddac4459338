#include "io/trees/layout.h"

#include "base/maths.h"

#define AT(member) offsetof(hw_tree_row, member)

const hw_tree_column HW_TREE_COLUMNS[] = {
    {"SubhaloPos", HW_FLOAT64, HW_FLOAT64, AT(node.position), 3, .length = 1},
    {"SubhaloVel", HW_FLOAT32, HW_FLOAT32, AT(node.velocity), 3, .velocity = 1},
    {"SubhaloSpin", HW_FLOAT32, HW_FLOAT32, AT(node.angular_momentum), 3, .length = 1, .velocity = 1},
    {"SubhaloMass", HW_FLOAT64, HW_FLOAT64, AT(node.mass), 1, .mass = 1},
    {"GroupMass", HW_FLOAT64, HW_FLOAT64, AT(node.halo_mass), 1, .mass = 1},
    {"Group_M_Crit200", HW_FLOAT64, HW_FLOAT64, AT(node.m200c), 1, .mass = 1},
    {"SubhaloVmax", HW_FLOAT32, HW_FLOAT32, AT(node.vmax), 1, .velocity = 1},
    {"SubhaloVmaxRad", HW_FLOAT32, HW_FLOAT32, AT(node.rmax), 1, .length = 1},
    {"SubhaloHalfmassRad", HW_FLOAT32, HW_FLOAT32, AT(node.half_mass_radius), 1, .length = 1},
    {"SubhaloVelDisp", HW_FLOAT32, HW_FLOAT32, AT(node.velocity_dispersion), 1, .velocity = 1},
    {"SubhaloIDMostbound", HW_UINT64, HW_UINT64, AT(node.most_bound_id), .width = 1},
    {"SubhaloLen", HW_INT32, HW_UINT32, AT(node.members), .width = 1},
    {"TrackID", HW_INT64, HW_INT32, AT(node.track), .width = 1},
    {"SnapNum", HW_INT32, HW_INT32, AT(node.moment), .width = 1},
    {"SubhaloNr", HW_INT64, HW_INT32, AT(node.row), .width = 1},
    {"GroupNr", HW_INT64, HW_INT32, AT(node.halo), .width = 1},
    {"TreeDescendant", HW_INT32, HW_INT32, AT(node.descendant), .width = 1},
    {"TreeMainProgenitor", HW_INT32, HW_INT32, AT(node.main_progenitor), .width = 1},
    {"TreeNextProgenitor", HW_INT32, HW_INT32, AT(node.next_progenitor), .width = 1},
    {"TreeFirstHaloInFOFgroup", HW_INT32, HW_INT32, AT(node.central), .width = 1},
    {"TreeNextHaloInFOFgroup", HW_INT32, HW_INT32, AT(node.next_in_halo), .width = 1},

    {"TreeID", HW_INT64, HW_INT32, AT(tree), .width = 1},
    {"TreeIndex", HW_INT32, HW_INT32, AT(index), .width = 1},
    {"TreeFirstProgenitor", HW_INT32, HW_INT32, AT(first_progenitor), .width = 1},
    {"TreeProgenitor", HW_INT32, HW_INT32, AT(progenitor), .width = 1},
    {"TreeFirstDescendant", HW_INT32, HW_INT32, AT(first_descendant), .width = 1},
    {"TreeNextDescendant", HW_INT32, HW_INT32, AT(next_descendant), .width = 1}};

const size_t HW_TREE_COLUMN_COUNT = HW_COUNT_OF(HW_TREE_COLUMNS);

const char *const HW_TREE_UNIT_NAMES[3] = {"UnitLength_in_cm", "UnitMass_in_g", "UnitVelocity_in_cm_per_s"};
