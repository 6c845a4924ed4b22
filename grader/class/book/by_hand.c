#include "class/book/by_hand.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "clinic/system/files.h"
#include "clinic/system/trouble.h"

#include <string.h>

static char *marks_path(const char *out) { return format_text("%s/marks.csv", out); }

json_t *hand_mark(const json_t *marks, const char *student, const char *exam) {
    return json_object_get(json_object_get(marks, student), exam);
}

static double mark_in(const char *text, const char *where) {
    double mark = 0;
    if (!read_number(format_text("%.*s", (int)strlen(text) - ends_with(text, "%"), text), &mark))
        fail("%s: a mark is a number out of 100, not \"%s\"", where, text);
    return mark;
}

void hand_mark_set(json_t *marks, const char *student, const char *exam, const char *text,
                   const char *where) {
    if (!json_object_get(marks, student)) json_object_set_new(marks, student, json_object());
    json_t *own = json_object_get(marks, student);
    if (!*text) {
        json_object_del(own, exam);
        return;
    }
    if (!json_object_get(own, exam)) json_object_set_new(own, exam, json_pack("{s{}}", "more"));
    json_object_set_new(json_object_get(own, exam), "mark", json_real(mark_in(text, where)));
}

static void read_row(json_t *marks, const Sheet *sheet, size_t row, const Ids *ids, json_t *exams) {
    const char *where = format_text("%s:%zu", sheet->path, sheet->rows.items[row].line);
    const char *student = student_in(sheet, row, ids),
               *text = sheet_cell(sheet, row, SHEET_COLUMN(sheet, "mark"));
    const char *exam = as_written(exams, sheet_cell(sheet, row, SHEET_COLUMN(sheet, "lab")));
    if (!*folded(text)) return;
    const json_t *earlier = hand_mark(marks, student, exam);
    if (earlier && number_at(earlier, "mark") != mark_in(text, where))
        fail("%s: %s has another mark for %s in an earlier row. Delete one of the two", where, student, exam);
    hand_mark_set(marks, student, exam, text, where);
    json_t *mark = hand_mark(marks, student, exam);
    for (int column = 0; column < sheet_width(sheet); column++) {
        const char *heading = sheet_cell(sheet, sheet->header, column),
                   *cell = sheet_cell(sheet, row, column);
        if (same_text(folded(heading), "reason"))
            json_object_set_new(mark, "reason", json_string(csv_unguarded(cell)));
        else if (*cell && !has_word("student lab mark", folded(heading)))
            json_object_set_new(json_object_get(mark, "more"), heading, json_string(cell));
    }
}

json_t *hand_marks_read(const char *out, const Ids *ids, json_t *exams) {
    json_t *marks = json_object();
    if (!is_file(marks_path(out))) {
        hand_marks_save(out, marks);
        return marks;
    }
    Sheet sheet = own_sheet_open(marks_path(out), &(bool){false});
    if (SHEET_COLUMN(&sheet, "lab") == NO_COLUMN || SHEET_COLUMN(&sheet, "mark") == NO_COLUMN)
        fail("%s needs the columns student, lab and mark", sheet.path);
    for (size_t row = sheet.header + 1; row < sheet.rows.count; row++)
        read_row(marks, &sheet, row, ids, exams);
    return marks;
}

/* The instructor's own columns, as keys. */
static json_t *further_headings(json_t *marks) {
    const char *student = NULL, *exam = NULL;
    json_t *headings = json_object(), *own = NULL, *mark = NULL;
    json_object_foreach(marks, student, own) {
        json_object_foreach(own, exam, mark) json_object_update(headings, json_object_get(mark, "more"));
    }
    return headings;
}

void hand_marks_save(const char *out, json_t *marks) {
    const char *header = BYTE_ORDER_MARK "student,lab,mark,reason", *student = NULL, *exam = NULL,
               *heading = NULL;
    json_t *headings = further_headings(marks), *own = NULL, *mark = NULL, *unused = NULL;
    json_object_foreach(headings, heading, unused) header = format_text("%s,%s", header, csv_quoted(heading));
    Words lines = {0};
    WORDS_ADD(&lines, header);
    json_object_foreach(marks, student, own) {
        json_object_foreach(own, exam, mark) {
            const char *line =
                format_text("%s,%s,%s,%s", csv_cell(student), csv_cell(exam),
                            number_text(number_at(mark, "mark")), csv_cell(text_at(mark, "reason")));
            json_object_foreach(headings, heading, unused) {
                line =
                    format_text("%s,%s", line, csv_quoted(text_at(json_object_get(mark, "more"), heading)));
            }
            WORDS_ADD(&lines, line);
        }
    }
    save_text(marks_path(out), join_lines(&lines, "\n"));
}
