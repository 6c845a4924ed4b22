#include "class/book/amendments.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "class/book/by_hand.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdint.h>
#include <string.h>

/* grades.csv beside the version that it was made from. */
typedef struct {
    const char *path;
    Table file, base;
    bool is_old;
    Amendments *amendments;
    bool marks_changed, typed_changed;
} Comparison;

static char *grades_path(const char *out) { return format_text("%s/grades.csv", out); }
static char *notes_path(const char *out) { return format_text("%s/notes.csv", out); }

/* Oldest first. Version 1.0 kept only the last, and the next if it was killed while it wrote that. */
static Words version_paths(const char *out) {
    const char *folder = format_text("%s/store/grades", out);
    Words paths = {0}, numbered = is_folder(folder) ? folder_entries(folder) : (Words){0};
    const char *first[] = {format_text("%s-last.csv", folder), format_text("%s-next.csv", folder)};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        if (is_file(first[i])) WORDS_ADD(&paths, first[i]);
    words_extend(&paths, &numbered);
    return paths;
}

static bool holds_text(const char *path, const char *text) { return same_text(read_file(path, NULL), text); }

void save_grades_file(const char *out, const char *text) {
    Words versions = version_paths(out);
    if (versions.count == 0 || !holds_text(versions.items[versions.count - 1], text))
        save_text(format_text("%s/store/grades/%06zu.csv", out, versions.count + 1), text);
    save_text(grades_path(out), text);
}

Words exams_in(const Table *version) {
    Words exams = {0};
    for (size_t i = 0; i < version->headings.count && !same_text(version->headings.items[i], "name"); i++)
        WORDS_ADD(&exams, version->headings.items[i]);
    return exams;
}

static size_t count_cells_not_in(const Table *table, const Table *other) {
    size_t count = 0;
    const char *student = NULL, *heading = NULL;
    json_t *cells = NULL, *cell = NULL;
    json_object_foreach(table->rows, student, cells) {
        json_object_foreach(cells, heading, cell) {
            count += !same_value(json_string_value(cell), table_cell(other, student, heading));
        }
    }
    return count;
}

static void find_base(Comparison *comparison, const Words *versions, const Ids *ids) {
    size_t least = SIZE_MAX;
    for (size_t i = versions->count; i-- > 0 && least > 0;) {
        Table version = table_read(versions->items[i], ids);
        size_t distance =
            count_cells_not_in(&comparison->file, &version) + count_cells_not_in(&version, &comparison->file);
        if (distance >= least) {
            json_decref(version.rows);
            continue;
        }
        least = distance;
        comparison->base = version;
        comparison->is_old = i + 1 < versions->count;
    }
}

static const char *place_of(const Comparison *comparison, const char *student) {
    return format_text("%s:%d", comparison->path, int_at(comparison->file.lines, student));
}

/* An old copy may set a mark, but it cannot change one that has been set by hand since. */
static void take_mark(Comparison *comparison, const char *student, const char *exam, const char *text) {
    Amendments *amendments = comparison->amendments;
    const char *before = table_cell(&comparison->base, student, exam),
               *last = table_cell(&amendments->last, student, exam);
    bool is_edit = !same_value(text, before ? before : ""), has_moved_on = last && !same_value(last, before);
    if (is_edit && !(comparison->is_old && has_moved_on && hand_mark(amendments->marks, student, exam))) {
        hand_mark_set(amendments->marks, student, exam, text, place_of(comparison, student));
        comparison->marks_changed = true;
    } else if (last && *text && !same_value(text, last)) {
        WORDS_ADD(
            &amendments->remarks,
            format_text("grades.csv is as an earlier run wrote it, so its %s for %s in %s was not taken "
                        "for a mark by hand. If you meant it, put it in marks.csv",
                        text, student, exam));
    }
}

/* Notes are pieces with "; " between them. Ours are those that were written there and are not in notes.csv.
 */
static const char *own_notes(const char *text, const char *written, const char *own) {
    char *left = format_text("%s", text);
    for (char *rest = format_text("%s", written), *piece; (piece = strsep(&rest, ";"));) {
        piece = trimmed(piece);
        char *found = *piece && !strstr(own, piece) ? strstr(left, piece) : NULL;
        if (found) memmove(found, found + strlen(piece), strlen(found + strlen(piece)) + 1);
    }
    const char *notes = "";
    for (char *piece; (piece = strsep(&left, ";"));) {
        piece += strspn(piece, " ,.");
        if (*trimmed(piece)) notes = joined(notes, "; ", trimmed(piece));
    }
    return notes;
}

static void take_text(Comparison *comparison, const char *student, const char *heading, const char *text) {
    Table *typed = &comparison->amendments->typed;
    const char *before = table_cell(&comparison->base, student, heading),
               *own = table_cell(typed, student, heading);
    if (before ? same_text(text, before) : !*text && words_hold(&typed->headings, heading)) return;
    if (same_text(heading, "notes"))
        text = own_notes(csv_unguarded(text), before ? csv_unguarded(before) : "", own ? own : "");
    /* A spreadsheet that saves in another encoding has not renamed anybody. */
    if (same_text(heading, "name") && before && *before && (strchr(valid_text(text), '?') || !*text)) return;
    if (!*text && !own && has_word("name notes", heading)) return;
    table_set(typed, student, heading, text);
    comparison->typed_changed = true;
}

static void drop_deleted_columns(Comparison *comparison) {
    Words *headings = &comparison->amendments->typed.headings, kept = {0};
    for (size_t i = 0; i < headings->count; i++) {
        const char *heading = headings->items[i];
        if (comparison->is_old || has_word("name notes", heading) ||
            words_hold(&comparison->file.headings, heading) ||
            !words_hold(&comparison->base.headings, heading))
            WORDS_ADD(&kept, heading);
    }
    comparison->typed_changed |= kept.count < headings->count;
    *headings = kept;
}

static void compare(Comparison *comparison, const Ids *ids) {
    json_t *exams = json_object(), *cells = NULL, *cell = NULL;
    Words names = exams_in(&comparison->base), latest = exams_in(&comparison->amendments->last);
    words_extend(&names, &latest);
    for (size_t i = 0; i < names.count; i++) json_object_set_new(exams, names.items[i], json_true());
    const char *student = NULL, *heading = NULL;
    json_object_foreach(comparison->file.rows, student, cells) {
        bool was_written = json_object_get(comparison->base.rows, student);
        if (!was_written && !json_object_get(ids->known, student))
            fail("%s: \"%s\" was not in this file when it was written. Mend the id, or delete the row",
                 place_of(comparison, student), student);
        json_object_foreach(cells, heading, cell) {
            const char *exam = as_written(exams, valid_text(heading));
            if (json_object_get(exams, exam))
                take_mark(comparison, student, exam, json_string_value(cell));
            else
                take_text(comparison, student, heading, json_string_value(cell));
        }
    }
    drop_deleted_columns(comparison);
}

static void save_typed(const Table *typed, const char *path) {
    const char *header = BYTE_ORDER_MARK "student", *student = NULL;
    for (size_t i = 0; i < typed->headings.count; i++)
        header = format_text("%s,%s", header, csv_quoted(typed->headings.items[i]));
    Words lines = {0};
    WORDS_ADD(&lines, header);
    json_t *cells = NULL;
    json_object_foreach(typed->rows, student, cells) {
        const char *line = csv_cell(student);
        for (size_t i = 0; i < typed->headings.count; i++)
            line = format_text("%s,%s", line, csv_quoted(text_at(cells, typed->headings.items[i])));
        WORDS_ADD(&lines, line);
    }
    save_text(path, join_lines(&lines, "\n"));
}

static void set_aside(Amendments *amendments, const char *out, const char *why) {
    ParcelFile file = parcel_read("", grades_path(out));
    const char *aside = format_text("%s/grades-edited-%.8s.csv", out, hash_bytes(file.bytes, file.size));
    save_bytes(aside, file.bytes, file.size);
    WORDS_ADD(&amendments->remarks, format_text("grades.csv %s, so it is kept as %s", why, name_of(aside)));
}

Amendments amendments_take(const Book *book, const char *out) {
    Ids ids = {json_object(), people_aliases(&book->people)};
    Words versions = version_paths(out);
    const char *last = versions.count > 0 ? versions.items[versions.count - 1] : "";
    Amendments amendments = {.last = table_read(last, &ids)};
    json_object_update(ids.known, amendments.last.lines);
    for (size_t i = 0; i < book->people.count; i++)
        json_object_set_new(ids.known, book->people.items[i].id, json_true());
    json_t *exams = json_object();
    for (size_t i = 0; i < book->exams.count; i++)
        json_object_set_new(exams, book->exams.items[i].name, json_true());
    amendments.marks = hand_marks_read(out, &ids, exams);
    amendments.typed = table_read(notes_path(out), &ids);
    if (!is_file(grades_path(out)) || holds_text(last, read_file(grades_path(out), NULL))) return amendments;
    if (versions.count == 0) {
        set_aside(&amendments, out, "was not written by grading");
        return amendments;
    }

    Comparison comparison = {
        .path = grades_path(out), .file = table_read(grades_path(out), &ids), .amendments = &amendments};
    find_base(&comparison, &versions, &ids);
    compare(&comparison, &ids);
    if (comparison.marks_changed) hand_marks_save(out, amendments.marks);
    if (comparison.typed_changed) save_typed(&amendments.typed, notes_path(out));
    if (comparison.file.has_strays) set_aside(&amendments, out, "has text outside the students' rows");
    return amendments;
}
