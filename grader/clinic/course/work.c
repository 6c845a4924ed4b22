#include "clinic/course/work.h"

#include "base/fields.h"
#include "base/text.h"
#include "clinic/course/deal.h"
#include "clinic/course/placing.h"
#include "clinic/judge/lab.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The files say so themselves, unless the student has deleted that line. */
static Deal deal_of(const StudentWork *work) {
    for (size_t i = 0; i < work->starter.files.count; i++) {
        const char *text = read_file(work_path(work, i), NULL);
        if (text && is_dealt(deal_named_in(text))) return deal_named_in(text);
    }
    return (Deal){work_student(work), 0};
}

StudentWork work_open(const char *lab, const char *source) {
    const char *folder = lab_find_folder(lab);
    if (source && !is_folder(source)) fail("--source takes a folder, and %s is not one", source);
    StudentWork work = {starter_open(folder), source ? real_path(source) : folder};
    if (!work.starter.is_unrecorded || source) work.starter = starter_dealt(&work.starter, deal_of(&work));
    return work;
}

const char *work_student(const StudentWork *work) {
    const char *student = placing_student(folder_of(folder_of(work->starter.folder)));
    return student ? student : work->starter.deal.student;
}

char *work_path(const StudentWork *work, size_t file) {
    return format_text("%s/%s", work->folder, work->starter.files.items[file].name);
}

Edits work_edits(const StudentWork *work, size_t file) {
    Words lines = file_lines(work_path(work, file));
    return find_edits(&work->starter.files.items[file].lines, &lines, SPACING_IGNORED);
}

bool work_is_starter(const StudentWork *work) {
    for (size_t i = 0; i < work->starter.files.count; i++) {
        size_t size = 0;
        const char *text = read_file(work_path(work, i), &size);
        if (!text || strlen(text) != size) return false;
        Words lines = text_lines(text);
        if (strcmp(join_lines(&lines, "\n"), work->starter.files.items[i].text) != 0) return false;
    }
    return true;
}

/* mkdir fails on a name that is taken, so no earlier copy can be overwritten. */
static const char *new_copy_folder(const StudentWork *work) {
    const char *parent = format_text("%s/saved", work->folder);
    make_folders(parent);
    for (int number = 1;; number++) {
        const char *folder = format_text("%s/%d", parent, number);
        if (mkdir(folder, 0777) == 0) return folder;
        if (errno != EEXIST) fail("cannot make %s, so nothing was changed: %s", folder, strerror(errno));
    }
}

const char *work_keep_copy(const StudentWork *work) {
    const char *folder = NULL;
    for (size_t i = 0; i < work->starter.files.count; i++) {
        const char *path = work_path(work, i);
        if (access(path, F_OK) != 0 && errno == ENOENT) continue;
        size_t size = 0;
        const char *bytes = read_file(path, &size);
        if (!bytes) fail("cannot read %s to keep a copy, so nothing was changed", path);
        if (!folder) folder = new_copy_folder(work);
        const char *copy = format_text("%s/%s", folder, work->starter.files.items[i].name);
        make_folders(folder_of(copy));
        write_file(copy, bytes, size);
    }
    return folder;
}

void work_write(const StudentWork *work, size_t file, const char *text) {
    make_folders(folder_of(work_path(work, file)));
    replace_file(real_path(work_path(work, file)), text, strlen(text));
}

static char *hints_path(const StudentWork *work) {
    return format_text("%s/.hints-%s.json", work->folder, name_of(work->starter.folder));
}

static json_t *read_notes(const StudentWork *work) {
    json_t *notes = json_load_file(hints_path(work), 0, NULL);
    return json_is_object(notes) ? notes : json_object();
}

/* If this cannot be written, only a remark is lost. */
Words work_note_passes(const StudentWork *work, const Words *passing) {
    json_t *notes = read_notes(work), *before = json_object_get(notes, "passing");
    Words lost = {0};
    for (size_t i = 0; i < json_array_size(before); i++) {
        const char *name = json_string_value(json_array_get(before, i));
        if (name && !words_hold(passing, name)) WORDS_ADD(&lost, format_text("%s", name));
    }

    json_object_set_new(notes, "passing", words_to_json(passing));
    json_dump_file(notes, hints_path(work), 0);
    return lost;
}

int work_take_hint(const StudentWork *work, const char *subject) {
    json_t *counts = read_notes(work);
    json_int_t given = json_integer_value(json_object_get(counts, subject));
    if (given < 0 || given >= HINT_STEPS) return HINT_STEPS;
    json_object_set_new(counts, subject, json_integer(given + 1));
    const char *text = json_dumps(counts, 0);
    replace_file(hints_path(work), text, strlen(text));
    return (int)given;
}

void work_forget_hints(const StudentWork *work) { remove(hints_path(work)); }
