#include "class/book/amendments.h"

#include "base/fields.h"
#include "base/phrase.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "class/book/by_hand.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

/* grades.csv beside the version that it was made from. */
typedef struct {
    const char *path;
    Table file, base;
    bool is_old;
    Amendments *amendments;
    bool marks_changed, typed_changed;
    size_t untaken; /* cells that differ from the latest version, yet count as no edit */
} GradesComparison;

enum { MOST_REMARKS = 10 };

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

static void find_base(GradesComparison *comparison, const Words *versions, const Ids *ids) {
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

static const char *place_of(const GradesComparison *comparison, const char *student) {
    return format_text("%s:%d", comparison->path, int_at(comparison->file.lines, student));
}

static void remark_untaken(GradesComparison *comparison, const char *student, const char *heading,
                           const char *text, const char *file) {
    if (comparison->untaken++ >= MOST_REMARKS) return;
    WORDS_ADD(&comparison->amendments->remarks,
              format_text("grades.csv is as an earlier run wrote it, so its %s for %s in %s was not taken "
                          "for an edit. If you meant it, make the change in %s",
                          *text ? text : "empty cell", student, heading, file));
}

/* An old copy may set a mark, but it cannot change one that has been set by hand since. */
static void take_mark(GradesComparison *comparison, const char *student, const char *exam, const char *text) {
    Amendments *amendments = comparison->amendments;
    const char *before = table_cell(&comparison->base, student, exam),
               *last = table_cell(&amendments->last, student, exam);
    bool is_edit = !same_value(text, before ? before : ""), has_moved_on = last && !same_value(last, before);
    if (is_edit && !(comparison->is_old && has_moved_on && hand_mark(amendments->marks, student, exam))) {
        hand_mark_set(amendments->marks, student, exam, text, place_of(comparison, student));
        comparison->marks_changed = true;
    } else if (last && !same_value(text, last)) {
        remark_untaken(comparison, student, exam, text, "marks.csv");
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

/* A spreadsheet may put no-break spaces in the place of others. */
static char *with_plain_spaces(const char *text) {
    char *plain = format_text("%s", text);
    for (char *at; (at = strstr(plain, "\xC2\xA0"));) {
        *at = ' ';
        memmove(at + 1, at + 2, strlen(at + 1));
    }
    return plain;
}

static bool is_ascii(const char *text) {
    while (*text && isascii(*text)) text++;
    return !*text;
}

static void take_text(GradesComparison *comparison, const char *student, const char *heading,
                      const char *text) {
    Table *typed = &comparison->amendments->typed;
    const char *before = table_cell(&comparison->base, student, heading),
               *own = table_cell(typed, student, heading);
    if (before ? same_text(with_plain_spaces(text), with_plain_spaces(before))
               : !*text && words_hold(&typed->headings, heading)) {
        const char *last = table_cell(&comparison->amendments->last, student, heading);
        bool is_kept =
            own && (same_text(heading, "notes") ? *own && strstr(text, own) : same_text(text, own));
        if (comparison->is_old && own && !is_kept && last && !same_text(text, last) &&
            (*own || !same_text(heading, "notes")))
            remark_untaken(comparison, student, heading, text, "notes.csv");
        return;
    }
    if (same_text(heading, "notes"))
        text = own_notes(with_plain_spaces(csv_unguarded(text)),
                         before ? with_plain_spaces(csv_unguarded(before)) : "", own ? own : "");
    /* A spreadsheet that saves in another encoding has not renamed anybody. */
    if (same_text(heading, "name") && before && *before &&
        (strchr(text, '?') || !*text || (comparison->file.was_recoded && !is_ascii(before))))
        return;
    if (!*text && !own && has_word("name notes", heading)) return;
    table_set(typed, student, heading, text);
    comparison->typed_changed = true;
}

static void drop_deleted_columns(GradesComparison *comparison) {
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

static void compare(GradesComparison *comparison, const Ids *ids) {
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
            const char *exam = as_written(exams, heading);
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

/* marks.csv and notes.csv have no names to tell a team's row by, so the last grades.csv tells. */
static Ids with_team_rows(Ids ids, const Table *last) {
    const char *id = NULL;
    json_t *team = NULL;
    ids.aliases = json_deep_copy(ids.aliases);
    json_object_foreach(ids.teams, id, team) {
        if (json_object_get(last->rows, json_string_value(team))) json_object_set(ids.aliases, id, team);
    }
    return ids;
}

Amendments amendments_take(const Book *book, const char *out) {
    Ids ids = book_ids(book);
    Words versions = version_paths(out);
    const char *last = versions.count > 0 ? versions.items[versions.count - 1] : "";
    Amendments amendments = {.last = table_read(last, &ids)};
    json_object_update(ids.known, amendments.last.lines);

    json_t *exams = json_object();
    for (size_t i = 0; i < book->exams.count; i++)
        json_object_set_new(exams, book->exams.items[i].name, json_true());
    Ids unnamed_ids = with_team_rows(ids, &amendments.last);
    amendments.marks = hand_marks_read(out, &unnamed_ids, exams);
    amendments.typed = table_read(notes_path(out), &unnamed_ids);
    if (!is_file(grades_path(out)) || holds_text(last, read_file(grades_path(out), NULL))) return amendments;
    if (versions.count == 0) {
        set_aside(&amendments, out, "was not written by grading");
        return amendments;
    }

    GradesComparison comparison = {
        .path = grades_path(out), .file = table_read(grades_path(out), &ids), .amendments = &amendments};
    find_base(&comparison, &versions, &ids);
    compare(&comparison, &ids);
    if (comparison.marks_changed) hand_marks_save(out, amendments.marks);
    if (comparison.typed_changed) save_typed(&amendments.typed, notes_path(out));
    if (comparison.file.has_strays)
        set_aside(&amendments, out, "has text outside the students' rows");
    else if (comparison.untaken > 0)
        set_aside(&amendments, out,
                  format_text("has %s that an earlier run wrote", counted(comparison.untaken, "cell").text));
    return amendments;
}

/* `rows` is {id: {key: value}}. What a member has of their own stays. Returns whether any team had a row. */
static bool share_rows(json_t *rows, const People *people) {
    Words shared = {0};
    for (const Person *person = people->items; person < people->items + people->count; person++)
        for (const Claim *claim = person->work.items; claim < person->work.items + person->work.count;
             claim++) {
            json_t *row = claim->team && claim->team_is_known
                              ? json_deep_copy(json_object_get(rows, claim->team))
                              : NULL;
            if (!row || people_has_id(people, claim->team)) continue;
            json_object_del(row, "name");
            json_object_update(row, json_object_get(rows, person->id));
            json_object_set_new(rows, person->id, row);
            WORDS_ADD(&shared, claim->team);
        }
    for (size_t i = 0; i < shared.count; i++) json_object_del(rows, shared.items[i]);
    return shared.count > 0;
}

void amendments_share_among_teams(Amendments *amendments, const Book *book, const char *out) {
    if (share_rows(amendments->marks, &book->people)) hand_marks_save(out, amendments->marks);
    if (share_rows(amendments->typed.rows, &book->people)) save_typed(&amendments->typed, notes_path(out));
    share_rows(amendments->last.rows, &book->people);
}
