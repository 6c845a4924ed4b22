#include "base/picture.h"

#include "base/fields.h"
#include "base/finding.h"

#include <stdio.h>
#include <string.h>

static const char *const kind_names[PICTURE_KIND_COUNT] = {
    [PICTURE_NONE] = "",       [PICTURE_MEMORY] = "memory",   [PICTURE_WAITS] = "waits",
    [PICTURE_CELLS] = "cells", [PICTURE_SECTORS] = "sectors", [PICTURE_BANKS] = "banks"};

Picture picture_of_memory(const char *array, int64_t elements) {
    Picture picture = {.kind = PICTURE_MEMORY, .rows = 1, .columns = elements};
    snprintf(picture.subject, sizeof picture.subject, "%s", array);
    return picture;
}

void picture_add_arrow(Picture *picture, const char *who, const char *action, int64_t target) {
    if (picture->arrow_count == PICTURE_MOST_ARROWS) return;
    Arrow *arrow = &picture->arrows[picture->arrow_count++];
    snprintf(arrow->who, sizeof arrow->who, "%s", who);
    snprintf(arrow->action, sizeof arrow->action, "%s", action);
    arrow->target = target;
}

json_t *picture_to_json(const Picture *picture) {
    json_t *arrows = json_array();
    for (const Arrow *arrow = picture->arrows; arrow < picture->arrows + picture->arrow_count; arrow++)
        json_array_append_new(arrows, json_pack("{so so sI}", "who", json_lenient_string(arrow->who),
                                                "action", json_lenient_string(arrow->action), "target",
                                                (json_int_t)arrow->target));
    return json_pack("{ss so sI sI so ss so*}", "kind", kind_names[picture->kind], "subject",
                     json_lenient_string(picture->subject), "rows", (json_int_t)picture->rows, "columns",
                     (json_int_t)picture->columns, "arrows", arrows, "map", picture->map, "access",
                     warp_access_to_json(&picture->access));
}

Picture picture_from_json(json_t *json) {
    const char *kind = "", *subject = "", *map = "";
    json_int_t rows = 0, columns = 0;
    json_t *arrows = NULL;
    Picture picture = {0};
    if (json_unpack(json, "{ss ss sI sI s?o s?s}", "kind", &kind, "subject", &subject, "rows", &rows,
                    "columns", &columns, "arrows", &arrows, "map", &map) != 0)
        return picture;
    for (PictureKind known = 0; known < PICTURE_KIND_COUNT; known++)
        if (strcmp(kind, kind_names[known]) == 0) picture.kind = known;
    picture.access = warp_access_from_json(json_object_get(json, "access"));
    picture.rows = rows;
    picture.columns = columns;
    snprintf(picture.subject, sizeof picture.subject, "%s", subject);
    snprintf(picture.map, sizeof picture.map, "%s", map);
    for (size_t i = 0; i < json_array_size(arrows); i++) {
        const char *who = NULL, *action = NULL;
        json_int_t target = 0;
        if (json_unpack(json_array_get(arrows, i), "{ss ss sI}", "who", &who, "action", &action, "target",
                        &target) == 0)
            picture_add_arrow(&picture, who, action, target);
    }
    return picture;
}
