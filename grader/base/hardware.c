#include "base/hardware.h"

#include "base/fields.h"

#include <stdio.h>

#define PUT_FIGURE(name) json_object_set_new(json, #name, json_real(figures->name));
#define GET_FIGURE(name) missing = take(json, #name, &figures->name, missing);

static const char *take(const json_t *json, const char *key, double *figure, const char *missing) {
    *figure = number_at(json, key);
    return missing || *figure > 0 ? missing : key;
}

json_t *card_to_json(const CardFigures *card) {
    const CardFigures *figures = card;
    json_t *json = json_pack("{so}", "name", json_lenient_string(card->name));
    CARD_FIGURES(PUT_FIGURE)
    return json;
}

json_t *cluster_to_json(const ClusterFigures *cluster) {
    const ClusterFigures *figures = cluster;
    json_t *json = json_object();
    CLUSTER_FIGURES(PUT_FIGURE)
    return json;
}

const char *card_from_json(const json_t *json, CardFigures *card) {
    CardFigures *figures = card;
    const char *missing = NULL;
    snprintf(card->name, sizeof card->name, "%s", text_at(json, "name"));
    CARD_FIGURES(GET_FIGURE)
    return missing;
}

const char *cluster_from_json(const json_t *json, ClusterFigures *cluster) {
    ClusterFigures *figures = cluster;
    const char *missing = NULL;
    CLUSTER_FIGURES(GET_FIGURE)
    return missing;
}
