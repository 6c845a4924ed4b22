#include "class/command/gather.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/book/carried.h"
#include "class/command/arguments.h"
#include "class/command/settings.h"
#include "class/command/summary.h"
#include "class/intake/layout.h"
#include "class/intake/received.h"
#include "clinic/report/terminal.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <unistd.h>

typedef struct {
    Book *book;
    const Course *course;
    Words file_names;
    const char *out;
    Students received;
} Gathering;

static bool is_download(const char *path) { return is_folder(path) || archive_ending(path); }

static Download open_download(const Gathering *gathering, const char *path) {
    return download_open(path, gathering->out, &gathering->file_names);
}

/* In the zip that `make submit` writes, the only folder is named for the lab. */
static bool is_a_pack(const Gathering *gathering, const Download *download) {
    for (size_t i = 0; download->students.count == 1 && i < gathering->course->count; i++)
        if (same_text(download->students.items[0].id, gathering->course->items[i].name)) return true;
    return false;
}

/* With --student, what is no class's download is that student's work. */
static bool is_one_student_s(const Gathering *gathering, const char *path) {
    if (!is_download(path)) return true;
    Download download = open_download(gathering, path);
    if (download.layout != LAYOUT_FOLDERS) return false;
    for (size_t i = 0; i < download.strays.count; i++)
        if (words_hold(&gathering->file_names, download.strays.items[i])) return true;
    return download.students.count == 0 || is_a_pack(gathering, &download) ||
           (download.students.count == 1 && !is_folder(path));
}

static void drop_forgotten(Gathering *gathering) {
    if (json_object_size(gathering->book->forgotten) == 0) return;
    Students left = {0};
    for (size_t i = 0; i < gathering->received.count; i++) {
        const Student *sender = &gathering->received.items[i];
        if (!json_object_get(gathering->book->forgotten, received_fingerprint(sender)))
            LIST_ADD(left, *sender);
        else
            print_untrusted(
                stdout, format_text("  left out, as you said to --forget it: the work of %s\n", sender->id));
    }
    gathering->received = left;
}

static void add_download(Gathering *gathering, const char *path) {
    Download download = open_download(gathering, path);
    if (is_a_pack(gathering, &download)) fail("%s is one student's work. Say whose with --student ID", path);
    announce_download(&download, path);
    for (size_t i = 0; i < download.students.count; i++) download.students.items[i].is_given_now = true;
    received_add(&gathering->received, &download.students);
    drop_forgotten(gathering);
}

/* Without a roster, nothing is known of one who has not sent anything before. */
static void add_upload(Gathering *gathering, const char *path, const char *who) {
    const Roster *roster = gathering->book->roster;
    People people = people_list(roster, &gathering->received);
    const Person *person = roster ? people_require(&people, who) : people_find(&people, who);
    Student student = student_open(path, &gathering->file_names);
    student.is_given_now = true;
    student.id = person ? person->id : who;
    printf("%s is taken as the work of %s.\n", name_of(path), student.id);
    received_add(&gathering->received, &(Students){.items = &student, .count = 1});
}

/* A file that was given with --student is in no download, and may be given again. */
static void forget(Gathering *gathering, const char *who) {
    if (json_object_del(gathering->book->carried, who) == 0) return;
    People people = people_list(gathering->book->roster, &gathering->received);
    const Claims *work = &people_require(&people, who)->work;
    Students left = {0};
    for (size_t i = 0; i < gathering->received.count; i++) {
        const Student *sender = &gathering->received.items[i];
        bool is_theirs = false;
        for (size_t j = 0; j < work->count; j++)
            is_theirs |=
                work->items[j].sender == sender && !work->items[j].team && !sender->is_for_other_labs;
        if (!is_theirs) LIST_ADD(left, *sender);
        if (is_theirs && sender->layout != LAYOUT_ONE_STUDENT)
            json_object_set_new(gathering->book->forgotten, received_fingerprint(sender), json_true());
    }
    gathering->received = left;
}

Students gather_work(Book *book, const Course *course, json_t *arguments, const char *out) {
    const char *store = format_text("%s/store", out), *who = argument_text(arguments, "student");
    Gathering gathering = {book, course, course_file_names(course), out, received_read(store)};
    Words labs = course_graded_labs(course);
    received_mark_other_labs(&gathering.received, &labs);
    book->forgotten = received_forgotten(store);
    Words operands = words_at(arguments, "operands"), forgotten = words_at(arguments, "forget");
    const char *given = operands.count > 0 ? real_path(operands.items[0]) : NULL,
               *last = settings_last_download(store);
    if (operands.count > 1 || (!given && !last && !received_is_kept(store)))
        fail("grade takes one download or folder of submissions%s. See: clinic grade --help",
             given ? "" : ", as no earlier run has got far enough to keep one");
    if (same_text(given, out)) fail("--out must be another folder than the submissions'");
    if (last && access(last, R_OK) != 0) last = NULL;

    /* Version 1.0 kept only the name of its download. */
    if (!received_is_kept(store) && last) {
        Download earlier = open_download(&gathering, last);
        received_add(&gathering.received, &earlier.students);
    }
    book->carried =
        received_is_kept(store) ? carried_read(store) : carried_take_over(out, &gathering.received);
    for (size_t i = 0; i < forgotten.count; i++) forget(&gathering, forgotten.items[i]);

    bool is_upload = given && who && is_one_student_s(&gathering, given);
    const char *download = given && !is_upload ? given : last;
    if (download && !is_upload) add_download(&gathering, download);
    if (is_upload) add_upload(&gathering, given, who);
    json_object_set_new(arguments, "operands",
                        download ? json_pack("[o]", json_lenient_string(download)) : json_array());
    book_list_people(book, &gathering.received);
    return gathering.received;
}
