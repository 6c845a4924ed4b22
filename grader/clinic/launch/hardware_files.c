#include "clinic/launch/hardware_files.h"

#include "base/text.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <string.h>

static const char usual_card[] = "h100";

static json_t *load(const char *path) {
    const char *text = read_plain_file(path, NULL);
    if (!text) fail("cannot read %s", path);
    json_error_t error;
    json_t *json = json_loads(text, 0, &error);
    if (!json) fail("%s, line %d: %s", path, error.line, error.text);
    return json;
}

static const char *card_file(const char *card) {
    if (strchr(card, '/') || ends_with(card, ".json")) return card;
    Words files = folder_entries(kit_path("grader/rank/sim/time/cards"));
    const char *names = "";
    for (size_t i = 0; i < files.count; i++) {
        const char *file = name_of(files.items[i]),
                   *name = format_text("%.*s", (int)strcspn(file, "."), file);
        if (strcasecmp(name, card) == 0) return files.items[i];
        names = joined(names, ", ", name);
    }
    fail("there is no card \"%s\". Give one of these, or a file from `make calibrate` (see "
         "handouts/time.md): %s",
         card, names);
}

void read_hardware(const char *card, const char *cluster, TimeModel *time) {
    const char *path = card_file(card ? card : usual_card),
               *missing = card_from_json(load(path), &time->card),
               *usual_cluster = kit_path("grader/rank/sim/time/cluster.json");
    if (missing) fail("%s: \"%s\" must be a number above 0, as in %s", path, missing, card_file(usual_card));
    if (cluster && !is_file(cluster))
        fail("there is no file %s. --cluster takes a changed copy of %s", cluster, usual_cluster);
    missing = cluster_from_json(load(path = cluster ? cluster : usual_cluster), &time->cluster);
    if (missing) fail("%s: \"%s\" must be a number above 0, as in %s", path, missing, usual_cluster);
}
