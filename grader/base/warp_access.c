#include "base/warp_access.h"

enum { WIDEST_ELEMENT = 16 };

json_t *warp_access_to_json(const WarpAccess *access) {
    if (!access->size) return NULL;
    json_t *offsets = json_array();
    for (int lane = 0; lane < WARP_LANES; lane++)
        json_array_append_new(offsets, json_integer(access->offsets[lane]));
    return json_pack("{sb si si si si so}", "stores", access->stores, "size", access->size, "cost",
                     access->cost, "least", access->least, "group", access->group, "offsets", offsets);
}

WarpAccess warp_access_from_json(json_t *json) {
    WarpAccess access = {0};
    json_t *offsets = NULL;
    int stores = 0;
    if (json_unpack(json, "{sb si si si si so}", "stores", &stores, "size", &access.size, "cost",
                    &access.cost, "least", &access.least, "group", &access.group, "offsets", &offsets) != 0 ||
        access.size < 1 || access.size > WIDEST_ELEMENT || access.group < 1 || WARP_LANES % access.group)
        return (WarpAccess){0};
    access.stores = stores;
    for (size_t lane = 0; lane < WARP_LANES; lane++) {
        json_int_t offset = json_integer_value(json_array_get(offsets, lane));
        access.offsets[lane] = offset < 0 ? IDLE_LANE : offset;
    }
    return access;
}
