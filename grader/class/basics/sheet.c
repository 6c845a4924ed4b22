#include "class/basics/sheet.h"

#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "clinic/system/files.h"
#include "clinic/system/trouble.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SHEET = 16 << 20, MOST_TITLE_ROWS = 20 };

static const char formula_starts[] = "=+-@\t\r";

typedef struct {
    Sheet sheet;
    Row row;
    size_t at, cell_start, line;
    size_t broken_line; /* 0 if all is well */
} SheetReading;

static void take_cell(void *bytes, size_t size, void *subject) {
    SheetReading *reading = subject;
    /* The parser passes over line ends and empty lines without a word. */
    if (reading->row.cells.count == 0) {
        reading->cell_start += strspn(reading->sheet.bytes + reading->cell_start, "\r\n");
        reading->row.line = reading->line;
    }
    char *text = format_text("%.*s", (int)size, size ? (const char *)bytes : "");
    LIST_ADD(reading->row.cells,
             (SheetCell){.text = trimmed(text), .start = reading->cell_start, .end = reading->at});
    reading->cell_start = reading->at + 1;
    free(text);
}

static void take_row(int ending, void *subject) {
    (void)ending;
    SheetReading *reading = subject;
    reading->row.cells_read = reading->row.cells.count;
    LIST_ADD(reading->sheet.rows, reading->row);
    reading->row = (Row){0};
}

static int is_blank(unsigned char character) { return character == ' '; }

/* Fed a byte at a time, the parser shows where each cell ends. */
static SheetReading parse(Sheet sheet) {
    SheetReading reading = {.sheet = sheet, .line = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT_FINI | CSV_STRICT);
    csv_set_delim(&parser, (unsigned char)sheet.separator);
    csv_set_space_func(&parser, is_blank);
    if (starts_with(sheet.bytes, BYTE_ORDER_MARK)) reading.at = reading.cell_start = strlen(BYTE_ORDER_MARK);
    for (; reading.at < sheet.size; reading.at++) {
        if (csv_parse(&parser, sheet.bytes + reading.at, 1, take_cell, take_row, &reading) != 1) break;
        reading.line += sheet.bytes[reading.at] == '\n';
    }
    if (reading.at < sheet.size || csv_fini(&parser, take_cell, take_row, &reading) != 0)
        reading.broken_line = reading.line;
    csv_free(&parser);
    return reading;
}

int sheet_width(const Sheet *sheet) {
    return sheet->header < sheet->rows.count ? (int)sheet->rows.items[sheet->header].cells.count : 0;
}

const char *sheet_cell(const Sheet *sheet, size_t row, int column) {
    if (column == NO_COLUMN || (size_t)column >= sheet->rows.items[row].cells.count) return "";
    return sheet->rows.items[row].cells.items[column].text;
}

int sheet_column(const Sheet *sheet, const char *const *headings) {
    for (; *headings; headings++)
        for (int column = 0; column < sheet_width(sheet); column++) {
            char *heading = squeezed(sheet_cell(sheet, sheet->header, column)), *wanted = squeezed(*headings);
            bool found = strcmp(heading, wanted) == 0;
            free(heading);
            free(wanted);
            if (found) return column;
        }
    return NO_COLUMN;
}

static bool find_header(Sheet *sheet, const char *const *headings) {
    for (sheet->header = 0; sheet->header < MOST_TITLE_ROWS; sheet->header++)
        if (sheet_column(sheet, headings) != NO_COLUMN) return true;
    return false;
}

Sheet sheet_open(const char *path, const char *const *headings, const char *advice) {
    ParcelFile saved = parcel_read(path, path);
    if (saved.size > LARGEST_SHEET) fail("%s is larger than %d MiB", path, LARGEST_SHEET >> 20);
    const char *utf16 = utf16_of(saved);
    if (utf16) saved = recoded(saved, utf16, "UTF-8");
    Sheet file = {.path = path, .bytes = saved.bytes, .utf16 = utf16, .size = saved.size};
    if (!file.bytes || strlen(file.bytes) != file.size)
        fail("%s is not a CSV file in UTF-8. In the spreadsheet, save it as \"CSV UTF-8\"", path);
    SheetReading best = {0};
    for (const char *separator = ",;\t"; *separator; separator++) {
        file.separator = *separator;
        SheetReading reading = parse(file);
        if (find_header(&reading.sheet, headings) && sheet_width(&reading.sheet) > sheet_width(&best.sheet))
            best = reading;
    }
    if (best.broken_line)
        fail("%s:%zu: a quotation mark is out of place, or never closed", path, best.broken_line);
    if (best.sheet.path) return best.sheet;
    const char *wanted = NULL;
    for (; *headings; headings++) wanted = joined(wanted, ", ", *headings);
    fail("%s has no column with one of these headings: %s. %s", path, wanted, advice);
}

void sheet_set(Sheet *sheet, size_t index, int column, const char *text) {
    Row *row = &sheet->rows.items[index];
    size_t end = row->cells.items[row->cells.count - 1].end;
    while (row->cells.count <= (size_t)column) LIST_ADD(row->cells, (SheetCell){"", end, end, ""});
    row->cells.items[column].replacement = text;
}

void sheet_save(const Sheet *sheet, const char *path) {
    char *bytes = NULL;
    size_t size = 0, copied = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream) out_of_memory();
    for (const Row *row = sheet->rows.items; row < sheet->rows.items + sheet->rows.count; row++)
        for (size_t column = 0; column < row->cells.count; column++) {
            const SheetCell *cell = &row->cells.items[column];
            if (!cell->replacement) continue;
            fwrite(sheet->bytes + copied, 1, cell->start - copied, stream);
            if (column >= row->cells_read) fputc(sheet->separator, stream);
            fputs(cell->replacement, stream);
            copied = cell->end;
        }
    fwrite(sheet->bytes + copied, 1, sheet->size - copied, stream);
    fclose(stream);
    ParcelFile file = {.bytes = bytes, .size = size};
    if (sheet->utf16) file = recoded(file, "UTF-8", sheet->utf16);
    save_bytes(path, file.bytes, file.size);
    free(bytes);
}

const char *csv_cell(const char *text) {
    const char *start = text + strspn(text, " ");
    if (*start && strchr(formula_starts, *start)) text = format_text("'%s", text);
    return csv_quoted(text);
}

const char *csv_quoted(const char *text) {
    if (!strpbrk(text, ",;\t\"\r\n")) return text;
    size_t size = csv_write(NULL, 0, text, strlen(text));
    char *quoted = allocate(size + 1, 1);
    csv_write(quoted, size, text, strlen(text));
    return quoted;
}

const char *csv_unguarded(const char *text) {
    return text[0] == '\'' && text[1] && strchr(formula_starts, text[1]) ? text + 1 : text;
}
