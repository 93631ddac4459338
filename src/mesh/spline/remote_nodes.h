/* Adding to and reading the nodes of a mesh that lie in other ranks' pencils. A block of nodes is cut into a
 * piece for each pencil that it crosses, and the pieces of many blocks travel together. */
#ifndef HW_MESH_SPLINE_REMOTE_NODES_H
#define HW_MESH_SPLINE_REMOTE_NODES_H

#include "base/ranks/route.h"
#include "mesh/real_mesh.h"

/* It may wrap round the mesh, even more than once. */
typedef struct hw_node_block {
    int corner[3], size[3];
} hw_node_block;

typedef struct hw_block_piece {
    int within[3], size[3]; /* in its block */
    size_t tag;             /* its block's */
    size_t offset;          /* of its nodes in `values`, where x runs fastest */
} hw_block_piece;

/* All zero is empty. */
typedef struct hw_remote_nodes {
    size_t count;
    hw_buffer pieces; /* hw_block_piece, in the order of listing */
    hw_buffer values; /* floats */
    hw_buffer requests, owners, counts, served;
    hw_route route;
} hw_remote_nodes;

bool hw_block_is_local(const hw_real_mesh *mesh, hw_node_block block);

/* Lists the pieces of a block that other ranks hold. Setting `count` to 0 starts a new list. */
hw_status hw_remote_nodes_list(hw_remote_nodes *self, const hw_real_mesh *mesh, hw_node_block block,
                               size_t tag, hw_error *error);

/* These are collective. The first ends the list, tells the owners of it, and makes room for the values. The
 * others fill those from the mesh, or add them to it; one rank's are added in the order of listing. */
hw_status hw_remote_nodes_request(hw_remote_nodes *self, const hw_real_mesh *mesh, hw_error *error);
hw_status hw_remote_nodes_fetch(hw_remote_nodes *self, const hw_real_mesh *mesh, hw_error *error);
hw_status hw_remote_nodes_add(hw_remote_nodes *self, const hw_real_mesh *mesh, hw_error *error);

void hw_remote_nodes_free(hw_remote_nodes *self);

#endif
