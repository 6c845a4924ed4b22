#include "class/book/by_hand.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/sheet.h"
#include "class/basics/text.h"
#include "system/files.h"
#include "system/trouble.h"

#include <string.h>

static const char *const student_heading[] = {"student", NULL};

static char *marks_path(const char *out) { return format_text("%s/marks.csv", out); }
static char *grades_path(const char *out) { return format_text("%s/grades.csv", out); }
/* What we last wrote as grades.csv. A run killed while it writes leaves either that or the next. */
static char *last_path(const char *out) { return format_text("%s/store/grades-last.csv", out); }
static char *next_path(const char *out) { return format_text("%s/store/grades-next.csv", out); }

static const char *student_in(const Sheet *sheet, size_t row) {
    return valid_text(csv_unguarded(sheet_cell(sheet, row, sheet_column(sheet, student_heading))));
}

/* An empty text takes the mark away. */
static void set_mark(json_t *marks, const Sheet *sheet, size_t row, const char *student, const char *exam,
                     const char *text, const char *reason) {
    double mark = 0;
    if (*text && !read_number(text, &mark))
        fail("%s:%zu: a mark is a number out of 100, not \"%s\"", sheet->path, sheet->rows.items[row].line,
             text);
    if (!json_object_get(marks, student)) json_object_set_new(marks, student, json_object());
    if (*text)
        json_object_set_new(json_object_get(marks, student), exam,
                            json_pack("{sf ss}", "mark", mark, "reason", reason));
    else
        json_object_del(json_object_get(marks, student), exam);
}

/* {student: {heading: text}} */
static json_t *cells_of(const char *path) {
    json_t *rows = json_object();
    if (!is_file(path)) return rows;
    Sheet sheet = sheet_open(path, student_heading);
    for (size_t row = sheet.header + 1; row < sheet.rows.count; row++) {
        json_t *cells = json_object();
        for (int column = 0; column < sheet_width(&sheet); column++)
            json_object_set_new(cells, sheet_cell(&sheet, sheet.header, column),
                                json_string(sheet_cell(&sheet, row, column)));
        json_object_set_new(rows, student_in(&sheet, row), cells);
    }
    return rows;
}

/* The one key of `object` that a person or a spreadsheet may have turned into `typed`, or else that itself.
 */
static const char *as_written(json_t *object, const char *typed) {
    const char *key = NULL, *found = NULL;
    const json_t *value = NULL;
    int count = 0;
    if (!*typed || json_object_get(object, typed)) return typed;
    json_object_foreach(object, key, value) {
        if (!same_text(folded_id(key), folded_id(typed))) continue;
        found = key;
        count++;
    }
    return count == 1 ? found : typed;
}

static bool is_as_written(const json_t *rows, const char *student, const char *heading, const char *text) {
    const char *written = json_string_value(json_object_get(json_object_get(rows, student), heading));
    double a = 0, b = 0;
    return written &&
           (same_text(written, text) || (read_number(written, &a) && read_number(text, &b) && a == b));
}

static json_t *read_marks_file(const char *path, json_t *last) {
    json_t *marks = json_object();
    if (!is_file(path)) return marks;
    Sheet sheet = sheet_open(path, student_heading);
    int exam = SHEET_COLUMN(&sheet, "lab"), mark = SHEET_COLUMN(&sheet, "mark"),
        reason = SHEET_COLUMN(&sheet, "reason");
    if (exam == NO_COLUMN || mark == NO_COLUMN) fail("%s needs the columns student, lab and mark", path);
    for (size_t row = sheet.header + 1; row < sheet.rows.count; row++) {
        const char *student = as_written(last, student_in(&sheet, row));
        set_mark(marks, &sheet, row, student,
                 as_written(json_object_get(last, student), valid_text(sheet_cell(&sheet, row, exam))),
                 sheet_cell(&sheet, row, mark), valid_text(csv_unguarded(sheet_cell(&sheet, row, reason))));
    }
    return marks;
}

static void save_marks_file(const char *path, json_t *marks) {
    const char *text = BYTE_ORDER_MARK "student,lab,mark,reason\n", *student = NULL, *exam = NULL;
    json_t *own = NULL, *mark = NULL;
    json_object_foreach(marks, student, own) {
        json_object_foreach(own, exam, mark) {
            text = format_text("%s%s,%s,%s,%s\n", text, csv_cell(student), csv_cell(exam),
                               number_text(number_at(mark, "mark")), csv_cell(text_at(mark, "reason")));
        }
    }
    save_text(path, text);
}

/* Returns whether there were any. */
static bool take_edits(json_t *marks, const char *path, json_t *last, json_t *next) {
    Sheet sheet = sheet_open(path, student_heading);
    bool edited = false;
    for (size_t row = sheet.header + 1; row < sheet.rows.count; row++) {
        const char *student = as_written(last, student_in(&sheet, row));
        if (!*student) continue;
        if (!json_object_get(last, student) && !json_object_get(next, student))
            fail("%s:%zu: \"%s\" was not in this file when it was written. Mend the id, or delete the row",
                 path, sheet.rows.items[row].line, student);
        for (int column = 0; column < sheet_width(&sheet); column++) {
            const char *heading = sheet_cell(&sheet, sheet.header, column),
                       *text = sheet_cell(&sheet, row, column);
            if (same_text(heading, "student") || same_text(heading, "name") || same_text(heading, "notes") ||
                !json_object_get(json_object_get(last, student), heading) ||
                is_as_written(last, student, heading, text) || is_as_written(next, student, heading, text))
                continue;
            set_mark(marks, &sheet, row, student, heading, text, "");
            edited = true;
        }
    }
    return edited;
}

json_t *hand_marks_read(const char *out) {
    json_t *last = cells_of(last_path(out)), *next = cells_of(next_path(out));
    json_t *marks = read_marks_file(marks_path(out), last);
    bool ours = json_object_size(last) > 0 && is_file(grades_path(out));
    if ((ours && take_edits(marks, grades_path(out), last, next)) || !is_file(marks_path(out)))
        save_marks_file(marks_path(out), marks);
    /* A killed run's write is finished here if it had got as far as grades.csv, so that the next may begin.
     */
    if (same_text(read_file(next_path(out), NULL), read_file(grades_path(out), NULL)))
        move_into_place(next_path(out), last_path(out));
    return marks;
}

void save_grades_file(const char *out, const char *text) {
    save_text(next_path(out), text);
    save_text(grades_path(out), text);
    move_into_place(next_path(out), last_path(out));
}
