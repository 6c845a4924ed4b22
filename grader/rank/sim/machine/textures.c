#include "rank/sim/machine/textures.h"

#include "base/phrase.h"
#include "rank/sim/machine/execute.h"
#include "rank/sim/machine/floats.h"
#include "rank/sim/machine/lowering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 4, CUBE_FACES = 6, OUTSIDE = -1, WEIGHT_STEPS = 256 };
enum { SURFACE_SIZE = 0xff, SURFACE_CLAMPS = 0x100, SURFACE_GIVES_ZERO = 0x200 };

static const PtxType single_type = {PTX_FLOAT, 32, false};
static LIST(Texture *) textures; /* by handle, from 1 */

uint64_t texture_create(const Texture *texture) {
    Texture *kept = allocate(1, sizeof *kept);
    *kept = *texture;
    LIST_ADD(textures, kept);
    return textures.count;
}

const Texture *texture_named(uint64_t handle) {
    return handle - 1 < textures.count ? textures.items[handle - 1] : NULL;
}

void texture_destroy(uint64_t handle) {
    free(textures.items[handle - 1]);
    textures.items[handle - 1] = NULL;
}

Geometry geometry_of(const char *opcode) {
    static const char *const names[] = {[GEOMETRY_1D] = "1d",
                                        [GEOMETRY_2D] = "2d",
                                        [GEOMETRY_3D] = "3d",
                                        [GEOMETRY_1D_LAYERS] = "a1d",
                                        [GEOMETRY_2D_LAYERS] = "a2d",
                                        [GEOMETRY_CUBE] = "cube",
                                        [GEOMETRY_CUBE_LAYERS] = "acube"};
    for (Geometry geometry = GEOMETRY_1D; geometry <= GEOMETRY_CUBE_LAYERS; geometry++)
        if (opcode_has(opcode, names[geometry])) return geometry;
    return 0;
}

static int64_t clamped(int64_t index, int64_t extent) {
    return index < 0 ? 0 : index >= extent ? extent - 1 : index;
}

/* Wrapping and mirroring need normalized coordinates, and otherwise clamp. */
static int64_t index_within(const Texture *texture, unsigned axis, int64_t index) {
    int64_t extent = texture->extent[axis],
            period = texture->edges[axis] == EDGE_MIRROR ? 2 * extent : extent;
    if (index >= 0 && index < extent) return index;
    if (texture->is_linear_memory || texture->edges[axis] == EDGE_BORDER) return OUTSIDE;
    if (texture->edges[axis] == EDGE_CLAMP || !texture->normalized_coordinates) return clamped(index, extent);
    int64_t phase = (index % period + period) % period;
    return phase < extent ? phase : period - 1 - phase;
}

/* Along one axis: the two texels around a coordinate, and the weight of the second. */
typedef struct {
    int64_t indices[2];
    double weight;
} Span;

static Span span_at(const Texture *texture, unsigned axis, double coordinate, bool filters) {
    if (isnan(coordinate)) coordinate = 0;
    coordinate = fmin(fmax(coordinate, INT32_MIN), INT32_MAX);
    /* The hardware keeps eight bits of a coordinate's fraction. */
    if (filters) coordinate = floor((coordinate - 0.5) * WEIGHT_STEPS + 0.5) / WEIGHT_STEPS;
    int64_t index = (int64_t)floor(coordinate);
    return (Span){{index_within(texture, axis, index), index_within(texture, axis, index + 1)},
                  filters ? coordinate - (double)index : 0};
}

static double channel_value(const Texture *texture, uint64_t bits) {
    PtxType type = {texture->kind == CHANNEL_SIGNED ? PTX_SIGNED : PTX_UNSIGNED,
                    (uint8_t)(8 * texture->channel_bytes), false};
    if (texture->kind == CHANNEL_FLOAT) return float_unpack(bits, (PtxType){PTX_FLOAT, type.bits, false}, 0);
    double value = (double)(int64_t)extend(bits, type);
    return texture->normalized_values
               ? fmax(value / (double)low_bits(type.bits - (type.class == PTX_SIGNED)), -1)
               : value;
}

static bool add_texel(Path *path, unsigned lane, const Texture *texture, const int64_t at[static 3],
                      double weight, double sums[static CHANNELS]) {
    bool outside = at[0] == OUTSIDE || at[1] == OUTSIDE || at[2] == OUTSIDE;
    uint64_t address = texture->address + (uint64_t)(at[2] * texture->extent[1] + at[1]) * texture->pitch +
                       (uint64_t)at[0] * texture->channels * texture->channel_bytes;
    for (unsigned channel = 0; channel < texture->channels; channel++, address += texture->channel_bytes) {
        uint64_t bits = 0;
        if (!outside && !access_for_lane(path, lane, OP_LOAD, address, texture->channel_bytes, &bits))
            return false;
        sums[channel] += weight * (outside ? texture->border[channel] : channel_value(texture, bits));
    }
    return true;
}

/* Turns a direction into a place on one of the faces, each coordinate from 0 to 1, and returns that face. */
static unsigned project_on_cube(double at[static 3]) {
    double x = at[0], y = at[1], z = at[2];
    unsigned axis = fabs(z) >= fabs(x) && fabs(z) >= fabs(y) ? 2 : fabs(y) >= fabs(x),
             face = 2 * axis + (at[axis] < 0);
    const double across[CUBE_FACES] = {-z, z, x, x, x, -x}, down[CUBE_FACES] = {-y, -y, z, -z, -y, -y};
    double reach = fabs(at[axis]);
    at[0] = (across[face] / reach + 1) / 2;
    at[1] = (down[face] / reach + 1) / 2;
    return face;
}

static void find_spans(const Path *path, unsigned lane, const Texture *texture, bool filters,
                       Span spans[static 3]) {
    const Instruction *instruction = path->next;
    Geometry geometry = instruction->target;
    bool is_cube = geometry >= GEOMETRY_CUBE,
         has_layers = geometry > GEOMETRY_3D && geometry != GEOMETRY_CUBE,
         is_real = type_is_float(instruction->mode.from);
    unsigned axes = is_cube ? 3 : has_layers ? geometry - GEOMETRY_3D : geometry;
    int64_t layer = has_layers ? (int32_t)operand_get(path->frame, instruction->sources[1], lane) : 0;
    double at[3] = {0};
    for (unsigned axis = 0; axis < axes; axis++) {
        uint64_t bits = operand_get(path->frame, instruction->sources[1 + has_layers + axis], lane);
        at[axis] = is_real ? float_unpack(bits, single_type, 0) : (int32_t)bits;
    }
    if (is_cube) {
        layer = layer * CUBE_FACES + project_on_cube(at);
        axes = 2;
    }
    spans[2].indices[0] = clamped(layer, texture->extent[2]);
    for (unsigned axis = 0; axis < axes; axis++) {
        bool scales = is_real && (is_cube || texture->normalized_coordinates);
        spans[axis] =
            span_at(texture, axis, scales ? at[axis] * texture->extent[axis] : at[axis], is_real && filters);
    }
}

static void give(const Path *path, unsigned lane, const Texture *texture, unsigned result, double value) {
    bool gives_floats = texture->kind == CHANNEL_FLOAT || texture->normalized_values;
    operand_set(path->frame, path->next->results[result], lane,
                gives_floats ? float_pack(value, single_type, 0) : (uint64_t)(int64_t)value);
}

static void sample(Path *path, unsigned lane, const Texture *texture) {
    Span spans[3] = {0};
    double sums[CHANNELS] = {-0.0, -0.0, -0.0, -0.0};
    find_spans(path, lane, texture, texture->filters, spans);
    for (unsigned corner = 0; corner < 8; corner++) {
        int64_t at[3];
        double weight = 1;
        for (unsigned axis = 0; axis < 3; axis++) {
            at[axis] = spans[axis].indices[corner >> axis & 1];
            weight *= corner >> axis & 1 ? spans[axis].weight : 1 - spans[axis].weight;
        }
        if (weight != 0 && !add_texel(path, lane, texture, at, weight, sums)) return;
    }
    for (unsigned channel = 0; channel < CHANNELS; channel++)
        give(path, lane, texture, channel, channel < texture->channels ? sums[channel] : 0);
}

/* tex2Dgather: one channel of the four texels around a place, anticlockwise from the lower left. */
static void gather(Path *path, unsigned lane, const Texture *texture) {
    static const char channels[] = "rgba";
    size_t channel = (size_t)(strchr(channels, path->next->ptx->opcode[strlen("tld4.")]) - channels);
    Span spans[3] = {0};
    find_spans(path, lane, texture, true, spans);
    for (unsigned corner = 0; corner < CHANNELS; corner++) {
        int64_t at[] = {spans[0].indices[corner == 1 || corner == 2], spans[1].indices[corner < 2],
                        spans[2].indices[0]};
        double values[CHANNELS] = {0};
        if (!add_texel(path, lane, texture, at, 1, values)) return;
        give(path, lane, texture, corner, values[channel]);
    }
}

void execute_texture(Path *path, Mask lanes) {
    path->warp->launch->steps += (uint64_t)lane_count(lanes) * COST_OF_ACCESS;
    FOR_LANES(lane, lanes) {
        const Texture *texture = texture_named(operand_get(path->frame, path->next->sources[0], lane));
        if (texture && !texture->is_surface)
            (opcode_is(path->next->ptx->opcode, "tld4") ? gather : sample)(path, lane, texture);
        else
            fault_lanes(path, (Fault){.kind = FAULT_BAD_TEXTURE, .lanes = lane_bit(lane)});
    }
}

/* Where the card would trap, the address is just outside the array, and the access is then stopped as any
 * other. */
uint64_t surface_address(Lane *lane) {
    const Texture *surface = texture_named(lane->in[0]);
    lane->out[1] = true;
    if (!surface || !surface->is_surface) return 0;
    int64_t size = (int64_t)(lane->in[4] & SURFACE_SIZE), at[3];
    int64_t extents[] = {(int64_t)surface->extent[0] * surface->channels * surface->channel_bytes - size + 1,
                         surface->extent[1], surface->extent[2]};
    bool inside = true, before = false;
    for (unsigned axis = 0; axis < 3; axis++) {
        int64_t index = (int32_t)lane->in[1 + axis];
        at[axis] = clamped(index, extents[axis]);
        inside &= at[axis] == index;
        before |= index < 0;
    }
    if (lane->in[4] & SURFACE_GIVES_ZERO) lane->out[1] = inside;
    if (inside || lane->in[4] & (SURFACE_CLAMPS | SURFACE_GIVES_ZERO))
        return surface->address + (uint64_t)(at[2] * extents[1] + at[1]) * surface->pitch + (uint64_t)at[0];
    return before ? surface->address - (uint64_t)size
                  : surface->address + surface->pitch * surface->extent[1] * surface->extent[2];
}

bool lower_surface_access(Lowering *lowering) {
    const PtxInstruction *original = lowering->original;
    bool stores = opcode_is(original->opcode, "sust");
    Geometry geometry = geometry_of(original->opcode);
    const PtxOperand *place = &original->operands[!stores], *values = &original->operands[stores];
    if (original->operand_count != 2 || item_count(place) != 2 || !geometry || geometry >= GEOMETRY_CUBE)
        return false;
    PtxOperand at[] = {literal(0), literal(0), literal(0)};
    bool has_layers = geometry > GEOMETRY_3D;
    unsigned axes = has_layers ? geometry - GEOMETRY_3D : geometry, bits = 8, count = item_count(values);
    if (item_count(item(place, 1)) < axes + has_layers) return false;
    for (unsigned axis = 0; axis < axes; axis++) at[axis] = *item(item(place, 1), axis + has_layers);
    if (has_layers) at[2] = *item(item(place, 1), 0);
    while (bits < 64 && !opcode_has(original->opcode, phrase("b%u", bits).text)) bits *= 2;

    int mode = opcode_has(original->opcode, "clamp")  ? SURFACE_CLAMPS
               : opcode_has(original->opcode, "zero") ? SURFACE_GIVES_ZERO
                                                      : 0;
    PtxOperand found[] = {new_register(lowering, 64), new_register(lowering, 1)};
    EMIT("surface_address.b64", operand_list(found, 2), *item(place, 0), at[0], at[1], at[2],
         literal((int64_t)(count * bits / 8) | mode));
    const char *opcode = format_text("%s.global%s.b%u", stores ? "st" : "ld",
                                     count > 1 ? phrase(".v%u", count).text : "", bits);
    for (unsigned i = 0; i < count && !stores; i++) EMIT("mov.b64", *item(values, i), literal(0));
    EMIT_IF(found[1], opcode, stores ? found[0] : *values, stores ? *values : found[0]);
    return true;
}
