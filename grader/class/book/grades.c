#include "class/book/grades.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/text.h"
#include "class/book/by_hand.h"

typedef struct {
    const Book *book;
    const Amendments *amendments;
    Words earlier_exams, own_columns;
} Columns;

static const char *one_line(const char *text) {
    char *line = format_text("%s", text);
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ') *at = ' ';
    return line;
}

static const char *cell_or_empty(const Table *table, const char *student, const char *heading) {
    const char *text = table_cell(table, student, heading);
    return text ? text : "";
}

static const char *row_of(const Columns *columns, const Person *person) {
    const Book *book = columns->book;
    const Amendments *amendments = columns->amendments;
    const char *line = csv_cell(person->id);
    for (size_t i = 0; i < book->exams.count; i++)
        line =
            format_text("%s,%s", line, person->marks[i].has_value ? number_text(person->marks[i].value) : "");
    for (size_t i = 0; i < columns->earlier_exams.count; i++) {
        const char *exam = columns->earlier_exams.items[i];
        const json_t *hand = hand_mark(amendments->marks, person->id, exam);
        line = format_text("%s,%s", line,
                           hand ? number_text(number_at(hand, "mark"))
                                : cell_or_empty(&amendments->last, person->id, exam));
    }
    const char *name = cell_or_empty(&amendments->typed, person->id, "name"),
               *notes = one_line(person_notes(book, person)),
               *own_notes = cell_or_empty(&amendments->typed, person->id, "notes");
    line = format_text("%s,%s,%s", line, csv_cell(*name ? csv_unguarded(name) : one_line(person->name)),
                       csv_cell(*own_notes ? joined(notes, "; ", own_notes) : notes));
    for (size_t i = 0; i < columns->own_columns.count; i++)
        line = format_text(
            "%s,%s", line,
            csv_quoted(cell_or_empty(&amendments->typed, person->id, columns->own_columns.items[i])));
    return line;
}

/* Of one who is not in this run's roster, but has a mark in another lab. */
static void add_earlier_rows(Words *lines, const Columns *columns) {
    const char *student = NULL;
    json_t *cells = NULL;
    json_object_foreach(columns->amendments->last.rows, student, cells) {
        bool has_mark = false;
        for (size_t i = 0; i < columns->earlier_exams.count; i++)
            has_mark |= *text_at(cells, columns->earlier_exams.items[i]) != '\0';
        if (!has_mark || people_has_id(&columns->book->people, student)) continue;
        Person person = {.id = student,
                         .name = csv_unguarded(text_at(cells, "name")),
                         .marks = allocate(columns->book->exams.count, sizeof(Mark))};
        WORDS_ADD(lines, row_of(columns, &person));
    }
}

void write_grades(const Book *book, const Amendments *amendments, const char *out) {
    Columns columns = {.book = book, .amendments = amendments};
    Words headings = {0}, earlier = exams_in(&amendments->last), lines = {0};
    for (size_t i = 0; i < book->exams.count; i++) WORDS_ADD(&headings, book->exams.items[i].name);
    for (size_t i = 0; i < earlier.count; i++)
        if (!words_hold(&headings, earlier.items[i])) WORDS_ADD(&columns.earlier_exams, earlier.items[i]);
    words_extend(&headings, &columns.earlier_exams);
    WORDS_ADD(&headings, "name", "notes");
    for (size_t i = 0; i < amendments->typed.headings.count; i++)
        if (!words_hold(&headings, amendments->typed.headings.items[i]))
            WORDS_ADD(&columns.own_columns, amendments->typed.headings.items[i]);
    words_extend(&headings, &columns.own_columns);

    const char *header = "student";
    for (size_t i = 0; i < headings.count; i++) header = joined(header, ",", csv_quoted(headings.items[i]));
    WORDS_ADD(&lines, header);
    for (size_t i = 0; i < book->people.count; i++)
        WORDS_ADD(&lines, row_of(&columns, &book->people.items[i]));
    add_earlier_rows(&lines, &columns);
    save_grades_file(out, join_lines(&lines, "\n"));
}
