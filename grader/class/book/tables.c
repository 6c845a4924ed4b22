#include "class/book/tables.h"

#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "class/book/by_hand.h"
#include "class/book/upload.h"
#include "system/files.h"
#include "system/paths.h"

#include <string.h>

static const char *one_line(const char *text) {
    char *line = format_text("%s", text);
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ') *at = ' ';
    return line;
}

void write_grades(const Book *book, const char *out) {
    char *text = NULL;
    size_t size = 0;
    FILE *table = open_memstream(&text, &size);
    if (!table) out_of_memory();
    fputs("student", table);
    for (size_t i = 0; i < book->exams.count; i++) fprintf(table, ",%s", csv_cell(book->exams.items[i].name));
    fputs(",name,notes\n", table);
    for (const Person *person = book->people.items; person < book->people.items + book->people.count;
         person++) {
        fputs(csv_cell(person->id), table);
        for (size_t i = 0; i < book->exams.count; i++)
            fprintf(table, ",%s", person->marks[i].has_value ? number_text(person->marks[i].value) : "");
        fprintf(table, ",%s,%s\n", csv_cell(one_line(person->name)),
                csv_cell(one_line(person_notes(book, person))));
    }
    fclose(table);
    save_grades_file(out, text);
}

/* Within a mean, a lab that was not sent counts as nothing, and one that is in doubt holds the mean back. */
static void fill_cell(const Book *book, const Person *person, const int *columns, int column) {
    double sum = 0;
    int count = 0, values = 0;
    for (size_t i = 0; i < book->exams.count; i++) {
        const Mark *mark = &person->marks[i];
        if (columns[i] != column) continue;
        if (!mark->has_value && mark->needs_attention) return;
        count++;
        values += mark->has_value;
        sum += mark->has_value ? mark->value : 0;
    }
    if (values > 0) upload_set(book->roster, person->enrolled, column, sum / count);
}

static void set_edited_upload_aside(const char *path, const char *record) {
    const char *text = read_file(path, NULL), *written = read_file(record, NULL);
    if (!text || (written && strstr(written, hash_text(text)))) return;
    const char *aside = format_text("%s/upload-edited-%.8s.csv", folder_of(path), hash_text(text));
    save_text(aside, text);
    printf("upload.csv had been edited, and is kept as %s. A mark that should last goes in grades.csv.\n",
           name_of(aside));
}

void write_upload(const Book *book, const int *columns, const char *out) {
    for (const Person *person = book->people.items; person < book->people.items + book->people.count;
         person++)
        for (size_t i = 0; person->enrolled && i < book->exams.count; i++)
            fill_cell(book, person, columns, columns[i]);
    const char *path = format_text("%s/upload.csv", out), *record = format_text("%s/store/upload-hash", out);
    set_edited_upload_aside(path, record);
    sheet_save(&book->roster->sheet, path);
    save_text(record, hash_text(read_file(path, NULL)));
}
