#include "class/book/carried.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "class/book/amendments.h"
#include "clinic/system/files.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <string.h>

static char *carried_path(const char *store) { return format_text("%s/carried.json", store); }

/* It took a folder of Brightspace's, whose name begins with the id, for a student. */
static bool is_at_hand(const char *student, const Students *at_hand) {
    for (const Student *one = at_hand->items; one < at_hand->items + at_hand->count; one++)
        if (same_text(student, one->id) ||
            (one->layout == LAYOUT_BRIGHTSPACE && starts_with(student, format_text("%s-", one->id))))
            return true;
    return false;
}

/* A mark by hand is in marks.csv alone, so that it can be taken back. The notes say what it stands in for. */
static const char *earned_mark(const json_t *cells, const Words *exams, const char *exam) {
    const char *notes = text_at(cells, "notes");
    if (exams->count > 1) {
        const char *own = strstr(format_text("; %s", notes), format_text("; %s: ", exam));
        notes = own ? own + 1 : "";
        for (size_t i = 0; i < exams->count; i++) {
            const char *next = strstr(notes, format_text("; %s: ", exams->items[i]));
            if (next) notes = format_text("%.*s", (int)(next - notes), notes);
        }
    }
    Match hand;
    return pattern_find("set by hand(, in place of ([0-9.]+))?", notes, &hand) ? trimmed(hand.group[2])
                                                                               : text_at(cells, exam);
}

json_t *carried_take_over(const char *out, const Students *at_hand) {
    Table last = table_read(format_text("%s/store/grades-last.csv", out), &(Ids){0});
    Words exams = exams_in(&last);
    json_t *carried = json_object(), *cells = NULL;
    const char *student = NULL;
    json_object_foreach(last.rows, student, cells) {
        json_t *marks = json_object();
        double mark = 0;
        for (size_t i = 0; i < exams.count; i++)
            if (read_number(earned_mark(cells, &exams, exams.items[i]), &mark))
                json_object_set_new(marks, exams.items[i], json_real(mark));
        bool has_work = !starts_with(text_at(cells, "notes"), "nothing sent");
        if ((has_work || json_object_size(marks) > 0) && !is_at_hand(student, at_hand))
            json_object_set_new(carried, student,
                                json_pack("{ss so}", "name", text_at(cells, "name"), "marks", marks));
    }
    return carried;
}

json_t *carried_read(const char *store) {
    const char *path = carried_path(store);
    json_t *carried = is_file(path) ? json_load_file(path, 0, NULL) : json_object();
    if (!json_is_object(carried)) fail("%s is damaged. It lists the marks of version 1.0", path);
    return carried;
}

void carried_save(const char *store, const json_t *carried) {
    if (json_object_size(carried) > 0 || is_file(carried_path(store)))
        save_json(carried_path(store), carried);
}
