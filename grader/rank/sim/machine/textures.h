/* Textures and surfaces: views of device memory as a picture, by way of a handle that the runtime gives out.
 */
#ifndef CLINIC_RANK_SIM_MACHINE_TEXTURES_H
#define CLINIC_RANK_SIM_MACHINE_TEXTURES_H

#include "rank/sim/machine/machine.h"

/* These two are in the order of the runtime's own. */
typedef enum { CHANNEL_SIGNED, CHANNEL_UNSIGNED, CHANNEL_FLOAT } ChannelKind;
typedef enum { EDGE_WRAP, EDGE_CLAMP, EDGE_MIRROR, EDGE_BORDER } EdgeMode;

typedef struct {
    uint64_t address, pitch;
    uint32_t extent[3]; /* in texels, each at least 1. The third counts the layers, or a cube's faces, if
                           there are any */
    ChannelKind kind;
    unsigned channels, channel_bytes;
    bool is_surface;
    bool is_linear_memory; /* which reads as zero out of range */
    bool filters, normalized_coordinates, normalized_values;
    EdgeMode edges[3];
    float border[4];
} Texture;

uint64_t texture_create(const Texture *texture);
const Texture *texture_named(uint64_t handle); /* NULL unless it is alive */
void texture_destroy(uint64_t handle);

typedef enum {
    GEOMETRY_1D = 1,
    GEOMETRY_2D,
    GEOMETRY_3D,
    GEOMETRY_1D_LAYERS,
    GEOMETRY_2D_LAYERS,
    GEOMETRY_CUBE,
    GEOMETRY_CUBE_LAYERS
} Geometry;
Geometry geometry_of(const char *opcode); /* 0 if it names none */

/* Its sources are the handle and the coordinates, and its `target` is the Geometry. */
void execute_texture(Path *path, Mask lanes);

/* From a handle, x in bytes, y, z, and the access's size and mode: the address, and whether the access is
 * made. */
uint64_t surface_address(Lane *lane);

#endif
