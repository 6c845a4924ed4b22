#include "class/book/fill.h"

#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "class/book/remarks.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

#define EVERYBODY "all"

typedef struct {
    Book *book;
    const Rulings *rulings;
    json_t *
        remembered; /* {"STUDENT\nHEADING\nCELL": true to replace it, or the grade that it is kept against} */
    json_t *comments; /* {hash: true} of those that any run has written */
} Filling;

void rulings_require_known(const Rulings *rulings, const People *people) {
    Words all = {0};
    words_extend(&all, &rulings->replace);
    words_extend(&all, &rulings->keep);
    for (size_t i = 0; i < all.count; i++)
        if (!same_text(all.items[i], EVERYBODY)) people_require(people, all.items[i]);
}

static bool names_person(const Words *names, const People *people, const Person *person) {
    for (size_t i = 0; i < names->count; i++)
        if (!same_text(names->items[i], EVERYBODY) && people_find(people, names->items[i]) == person)
            return true;
    return false;
}

/* True to replace, or NULL if the instructor has not said. To keep a mark says nothing of a later grade. */
static const json_t *ruling_on(Filling *filling, const Person *person, const char *key, const char *grade) {
    const char *kept_against = json_string_value(json_object_get(filling->remembered, key));
    if (kept_against && !same_value(kept_against, grade)) json_object_del(filling->remembered, key);
    const Rulings *rulings = filling->rulings;
    const People *people = &filling->book->people;
    bool keep = names_person(&rulings->keep, people, person),
         replace = names_person(&rulings->replace, people, person);
    if (!keep && !replace && !json_object_get(filling->remembered, key)) {
        keep = words_hold(&rulings->keep, EVERYBODY);
        replace = words_hold(&rulings->replace, EVERYBODY);
    }
    if (keep || replace)
        json_object_set_new(filling->remembered, key, keep ? json_string(grade) : json_true());
    return json_object_get(filling->remembered, key);
}

/* Within a mean, a lab that was not sent counts as nothing, and one that is in doubt holds the mean back. */
static bool mean_for(const Book *book, const Person *person, const Target *targets, int column,
                     double *mean) {
    double sum = 0;
    int count = 0, values = 0;
    for (size_t i = 0; i < book->exams.count; i++) {
        const Mark *mark = &person->marks[i];
        if (targets[i].column != column) continue;
        if (!mark->has_value && mark->needs_attention) return false;
        count++;
        values += mark->has_value;
        sum += mark->has_value ? mark->value : 0;
    }
    if (values > 0) *mean = sum / count;
    return values > 0;
}

/* Moodle reads a comment as HTML. In ASCII it also suits a worksheet in any encoding. */
static const char *as_html(const char *text) {
    char *html = allocate(strlen(text) * strlen("&#00;") + 1, 1), *end = html;
    for (const char *at = valid_text(text); *at;) {
        utf8proc_int32_t letter = 0;
        at += utf8proc_iterate((const utf8proc_uint8_t *)at, -1, &letter);
        if (letter == '\n')
            end = stpcpy(end, "<br>");
        else if (!isascii(letter) || strchr("<>&", letter))
            end += sprintf(end, "&#%d;", letter);
        else if (isprint(letter))
            *end++ = (char)letter;
    }
    return html;
}

/* It takes the place of one that a run wrote, but never of the instructor's own. */
static void fill_comment(Filling *filling, const Person *person) {
    Roster *roster = filling->book->roster;
    int column = roster->columns[ROLE_COMMENTS];
    const char *present = csv_unguarded(sheet_cell(&roster->sheet, person->enrolled->row, column)),
               *comment = trimmed(as_html(remarks_for(filling->book, person)));
    if (column == NO_COLUMN || (*present && !json_object_get(filling->comments, hash_text(present)))) return;
    json_object_set_new(filling->comments, hash_text(comment), json_true());
    sheet_set(&roster->sheet, person->enrolled->row, column, csv_cell(comment));
}

static void fill_cell(Filling *filling, const Person *person, Mark *mark, Target target, double percent) {
    Roster *roster = filling->book->roster;
    const Sheet *sheet = &roster->sheet;
    const char *cell = valid_text(sheet_cell(sheet, person->enrolled->row, target.column));
    const char *grade = upload_grade(roster, person->enrolled, target, percent);
    CellState state = upload_cell_state(cell);
    if (state == CELL_MARKED && same_value(cell, grade)) fill_comment(filling, person);
    if (state == CELL_MARKED && same_value(cell, grade)) return;
    const char *heading = valid_text(sheet_cell(sheet, sheet->header, target.column));
    const json_t *ruling =
        state == CELL_MARKED
            ? ruling_on(filling, person, format_text("%s\n%s\n%s", person->id, heading, cell), grade)
            : NULL;
    if (state == CELL_FREE || json_is_true(ruling)) {
        upload_set(roster, person->enrolled, target, percent);
        fill_comment(filling, person);
    }
    if (state == CELL_FREE) return;
    const char *note = json_is_true(ruling)
                           ? format_text("%s replaces the roster's %s", grade, cell)
                           : format_text("the roster's %s stays, in place of %s", cell, grade);
    if (state == CELL_MARKED && !ruling) {
        note = format_text("%s: settle it with --replace %s or --keep %s", note, shell_word(person->id),
                           shell_word(person->id));
        mark->needs_attention = true;
    }
    mark->notes = joined(mark->notes, "; ", note);
}

void fill_roster(Book *book, const Target *targets, const Rulings *rulings) {
    const char *path = format_text("%s/rulings.json", book->plan->store);
    const char *comments_path = format_text("%s/comments.json", book->plan->store);
    Filling filling = {book, rulings, is_file(path) ? json_load_file(path, 0, NULL) : json_object(),
                       json_object()};
    json_object_update(filling.comments, json_load_file(comments_path, 0, NULL));
    if (!json_is_object(filling.remembered))
        fail("%s is damaged. It lists the roster's marks that may be replaced", path);
    for (Person *person = book->people.items; person < book->people.items + book->people.count; person++)
        for (size_t i = 0; person->enrolled && i < book->exams.count; i++) {
            size_t first = 0;
            while (targets[first].column != targets[i].column) first++;
            double mean = 0;
            if (first == i && targets[i].column != NO_COLUMN &&
                mean_for(book, person, targets, targets[i].column, &mean))
                fill_cell(&filling, person, &person->marks[i], targets[i], mean);
        }
    if (json_object_size(filling.remembered) > 0 || is_file(path)) save_json(path, filling.remembered);
    if (json_object_size(filling.comments) > 0) save_json(comments_path, filling.comments);
}

static const char *hash_file(ParcelFile file) { return hash_bytes(file.bytes, file.size); }

static void set_edited_upload_aside(const char *path, const char *record) {
    if (!is_file(path)) return;
    ParcelFile upload = parcel_read(path, path);
    const char *written = read_file(record, NULL);
    if (written && strstr(written, hash_file(upload))) return;
    const char *aside = format_text("%s/upload-edited-%.8s.csv", folder_of(path), hash_file(upload));
    save_bytes(aside, upload.bytes, upload.size);
    printf("upload.csv had been edited, and is kept as %s. A mark that should last goes in grades.csv.\n",
           name_of(aside));
}

void write_upload(const Book *book, const char *out) {
    const char *path = format_text("%s/upload.csv", out), *record = format_text("%s/store/upload-hash", out);
    set_edited_upload_aside(path, record);
    sheet_save(&book->roster->sheet, path);
    save_text(record, hash_file(parcel_read(path, path)));
}
