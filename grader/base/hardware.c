#include "base/hardware.h"

#include "base/fields.h"
#include "base/memory.h"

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

void hardware_narrow(CardFigures *card, ClusterFigures *cluster, int times) {
    double *const rates[] = {&card->memory_gb_per_s,
                             &card->l2_megabytes,
                             &card->l2_gb_per_s,
                             &card->l2_write_gb_per_s,
                             &card->pinned_upload_gb_per_s,
                             &card->pinned_download_gb_per_s,
                             &card->pageable_upload_gb_per_s,
                             &card->pageable_download_gb_per_s,
                             &card->managed_gb_per_s,
                             &card->pinning_gb_per_s,
                             &card->pinned_allocation_gb_per_s,
                             &cluster->node_gb_per_s,
                             &cluster->network_gb_per_s,
                             &cluster->nvlink_gb_per_s};
    double *const costs[] = {
        &card->block_start_ns, &card->memory_scattered_ns, &card->memory_partial_write_ns,
        &card->l2_read_ns,     &card->l2_write_ns,         &card->atomic_same_ns,
        &card->atomic_line_ns, &card->atomic_scattered_ns};
    for (size_t i = 0; i < COUNT_OF(rates); i++) *rates[i] /= times;
    for (size_t i = 0; i < COUNT_OF(costs); i++) *costs[i] *= times;
    card->multiprocessors = card->multiprocessors > times ? (int)(card->multiprocessors / times) : 1;
}
