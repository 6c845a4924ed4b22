#include "tests/class/classroom.h"

#include "class/basics/sheet.h"
#include "class/basics/text.h"
#include "tests/harness/test.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <sys/stat.h>

/* As the program's own main function does. */
__attribute__((constructor)) static void use_utf8(void) { setlocale(LC_CTYPE, "C.UTF-8"); }

Parcel files_of(const ParcelFile *files) {
    Parcel parcel = {0};
    for (; files->name; files++) LIST_ADD(parcel, *files);
    return parcel;
}

ParcelFile packed(const char *name, Parcel files) {
    const char *path = format_text("%s/archive", scratch_folder("packed"));
    struct archive *archive = archive_write_new();
    ck_assert_int_eq(archive_write_set_format_filter_by_ext(archive, ends_with(name, "gz") ? ".tgz" : ".zip"),
                     ARCHIVE_OK);
    ck_assert_int_eq(archive_write_open_filename(archive, path), ARCHIVE_OK);
    for (const ParcelFile *file = files.items; file < files.items + files.count; file++) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, file->name);
        archive_entry_set_mode(entry, (file->executable ? AE_IFLNK : AE_IFREG) | 0644);
        if (file->executable) archive_entry_set_symlink(entry, file->bytes);
        archive_entry_set_size(entry, (la_int64_t)file->size);
        ck_assert_int_eq(archive_write_header(archive, entry), ARCHIVE_OK);
        if (file->size) archive_write_data(archive, file->bytes, file->size);
        archive_entry_free(entry);
    }
    archive_write_free(archive);
    return parcel_read(name, path);
}

const char *laid(ParcelFile file) {
    laid_folder(".", FILES(file));
    return file.name;
}

const char *laid_folder(const char *folder, Parcel files) {
    parcel_write_folder(&files, folder);
    return folder;
}

const char *twice_lab(void) { return kit_path("grader/tests/class/course/labs/twice"); }

const char *twice_source(int last_right, const char *statement) {
    return format_text("#define _GNU_SOURCE\n#include <fcntl.h>\n#include <glob.h>\n#include "
                       "<signal.h>\n#include <stdio.h>\n"
                       "#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n"
                       "int twice(int number, int size) {\n%s\nreturn size <= %d ? 2 * number : 0;\n}\n",
                       statement, last_right);
}

/* Not through `clinic`, whose make would build in the kit while other tests run. */
Command grade_command(const char *const *arguments) {
    Command command = {0};
    WORDS_ADD(&command.words, kit_path("build/bin/clinic-class"), "grade", "--out", "out");
    words_add(&command.words, arguments);
    WORDS_ADD(&command.environment, "TZ=UTC");
    return command;
}

static Sheet grades(void) { return sheet_open("out/grades.csv", (const char *const[]){"student", NULL}, ""); }

const char *marks_in(const char *column) {
    Sheet sheet = grades();
    const char *marks = "";
    ck_assert_int_ne(SHEET_COLUMN(&sheet, folded(column)), NO_COLUMN);
    for (size_t row = 1; row < sheet.rows.count; row++)
        marks = joined(marks, " ",
                       format_text("%s=%s", sheet_cell(&sheet, row, 0),
                                   sheet_cell(&sheet, row, SHEET_COLUMN(&sheet, folded(column)))));
    return marks;
}

const char *notes_of(const char *student) {
    Sheet sheet = grades();
    for (size_t row = 1; row < sheet.rows.count; row++)
        if (same_text(sheet_cell(&sheet, row, 0), student))
            return sheet_cell(&sheet, row, SHEET_COLUMN(&sheet, "notes"));
    return "(no such row)";
}

const char *uploaded(const char *heading) {
    Sheet sheet = sheet_open("out/upload.csv", (const char *const[]){heading, NULL}, "");
    const char *cells = "";
    for (size_t row = sheet.header + 1; row < sheet.rows.count; row++) {
        const char *first = sheet_cell(&sheet, row, 0),
                   *cell = sheet_cell(&sheet, row, SHEET_COLUMN(&sheet, heading));
        if (*first && !same_text(first, "Points Possible")) cells = joined(cells, " ", *cell ? cell : "-");
    }
    return cells;
}

void start_another_class(void) {
    if (!is_folder("out")) return;
    Words paths = folder_entries("out"), stored = folder_entries("out/store");
    words_extend(&paths, &stored);
    for (size_t i = 0; i < paths.count; i++)
        if (!has_word("store results caches sources labs", name_of(paths.items[i])))
            remove_tree(paths.items[i]);
}

const char *stored_results(void) {
    Words paths = is_folder("out/store/results") ? folder_entries("out/store/results") : (Words){0};
    const char *lines = "";
    struct stat file;
    for (size_t i = 0; i < paths.count; i++)
        if (stat(paths.items[i], &file) == 0)
            lines = format_text("%s%s %ju %jd.%ld\n", lines, paths.items[i], (uintmax_t)file.st_ino,
                                (intmax_t)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    return lines;
}
