#include "class/intake/layout.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/moment.h"
#include "class/basics/text.h"
#include "class/intake/metadata.h"
#include "class/intake/misnamed.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_METADATA = 256 << 20, LARGEST_OTHER_FILE = 64 << 10, MOST_COPIES = 1000, MOST_WRAPPERS = 3 };

#define CANVAS_OWNER "^([^_]+(_[^_0-9][^_]*)*)_([0-9]{1,15})_"
#define CANVAS_ANONYMOUS "^((LATE_)?anon)_([A-Za-z0-9]+)_"
#define BLACKBOARD_ATTEMPT "_attempt_([0-9]{4}(-[0-9]{2}){5})"

/* One file or folder at the top of the download, with all that is in it. */
typedef struct {
    const char *name;
    bool is_folder;
    Items items; /* their paths follow the name: empty for the entry itself */
} TopEntry;

typedef LIST(TopEntry) Entries;

typedef struct {
    Download download;
    Entries entries;
    json_t *places;         /* of the students, by their ids */
    json_t *metadata;       /* Gradescope's */
    const char *assignment; /* the start of every name from Blackboard */
    bool has_receipt;
    const Words *file_names;
} Sorting;

static bool is_like_a_lab_file(const char *name, const Words *file_names) {
    const char *ending = strrchr(name, '.');
    bool is_like = false;
    for (size_t i = 0; i < file_names->count && ending && !is_like; i++) {
        const char *file = file_names->items[i], *its_ending = strrchr(file, '.');
        if (!its_ending || strcasecmp(ending, its_ending) != 0) continue;
        char *stem = format_text("%.*s", (int)(its_ending - file), file);
        is_like = strcasestr(name, stem);
        free(stem);
    }
    return is_like;
}

/* Besides a lab's own files: any that could be a helper or a misnamed answer, all that `make submit` packed,
 * and any that is small, since a source may include a table of any name. A copy of the kit has thousands that
 * are none of these. */
static Want wanted_file(const char *path, const void *subject) {
    const char *name = name_of(path), *pack = strstr(path, "-submission");
    if (same_text(name, METADATA_FILE)) return (Want){.limit = LARGEST_METADATA};
    if (is_like_a_lab_file(name, subject) || (strstr(name, "_attempt_") && ends_with(name, ".txt")))
        return (Want){.limit = LARGEST_STUDENT_FILE};
    bool is_packed = pack && !starts_with(pack, "-submissions") && strstr(pack, ".zip/");
    if (is_packed) return (Want){LARGEST_STUDENT_FILE, true};
    if (strstr(path, "/build/") || strstr(path, "/grader/") || strstr(path, "/handouts/") || name[0] == '.')
        return (Want){0};
    return (Want){may_hold_code(name) ? LARGEST_STUDENT_FILE : LARGEST_OTHER_FILE, true};
}

static Entries split_entries(const Items *items) {
    Entries entries = {0};
    json_t *places = json_object();
    for (size_t i = 0; i < items->count; i++) {
        Item item = items->items[i];
        size_t length = strcspn(item.path, "/");
        if (length == 0 && !item.refusal) continue;
        char *name = format_text("%.*s", (int)length, item.path);
        if (!json_object_get(places, name)) {
            json_object_set_new(places, name, json_integer((json_int_t)entries.count));
            LIST_ADD(entries, (TopEntry){.name = format_text("%s", name)});
        }
        TopEntry *entry = &entries.items[(size_t)number_at(places, name)];
        entry->is_folder |= !archive_ending(name) && (item.is_folder || item.path[length]);
        item.path += length + (item.path[length] == '/');
        LIST_ADD(entry->items, item);
        free(name);
    }
    json_decref(places);
    return entries;
}

static Student *student_with(Sorting *sorting, const char *id, const char *name) {
    Download *download = &sorting->download;
    if (*trimmed(id)) id = trimmed(id); /* as it will be read back from grades.csv */
    if (!json_object_get(sorting->places, id)) {
        json_object_set_new(sorting->places, id, json_integer((json_int_t)download->students.count));
        LIST_ADD(download->students,
                 (Student){.id = format_text("%s", id), .name = "", .layout = download->layout});
    }
    Student *student = &download->students.items[(size_t)number_at(sorting->places, id)];
    if (*name) student->name = format_text("%s", name);
    return student;
}

/* `name` is the entry's as the student gave it: empty for a folder that the platform made. */
static void give(Student *student, const TopEntry *entry, const char *name, int64_t order, Arrival arrival) {
    name = format_text("%s", name);
    for (size_t i = 0; i < entry->items.count; i++) {
        Sent sent = {.item = entry->items.items[i], .order = order, .arrival = arrival};
        sent.item.path = *sent.item.path ? joined(name, "/", sent.item.path) : name;
        if (!*sent.item.path && sent.item.refusal) sent.item.path = entry->name;
        sent.upload = *name ? name : format_text("%.*s", (int)strcspn(sent.item.path, "/"), sent.item.path);
        if (*sent.item.path) LIST_ADD(student->sent, sent);
    }
}

/* In `match`, 1 is the owner, 3 the id, 4 the upload's number and 5 the file. */
static bool is_canvas_name(const char *owner, const char *name, Match *match) {
    return pattern_find(format_text("%s([0-9]{1,15})_(.+)$", owner), name, match) ||
           pattern_find(format_text("%s()((text|link)\\.html)$", owner), name, match);
}

/* Canvas numbers a file that is sent again, but "lab-2.cu" and "lab-3.cu" with no "lab.cu" may be two
 * programs. */
static bool may_be_own_number(const Sorting *sorting, const char *id, const char *stem, const char *ending) {
    const char *plain = format_text("%s%s", stem, ending);
    if (!is_program_text(plain, "")) return false;
    for (size_t i = 0; i < sorting->file_names->count; i++)
        if (strcasecmp(plain, sorting->file_names->items[i]) == 0) return false;
    int numbered = 0;
    for (size_t i = 0; i < sorting->entries.count; i++) {
        const char *name = sorting->entries.items[i].name;
        Match other;
        if (!strstr(name, id) ||
            !(is_canvas_name(CANVAS_ANONYMOUS, name, &other) || is_canvas_name(CANVAS_OWNER, name, &other)) ||
            !same_text(other.group[3], id))
            continue;
        if (same_text(other.group[5], plain)) return false;
        numbered += starts_with(other.group[5], format_text("%s-", stem)) && ends_with(name, ending);
    }
    return numbered > 1;
}

static bool sort_canvas(Sorting *sorting, const TopEntry *entry) {
    Match match, copy;
    bool is_anonymous = is_canvas_name(CANVAS_ANONYMOUS, entry->name, &match);
    if (!is_anonymous && !is_canvas_name(CANVAS_OWNER, entry->name, &match)) return false;
    char *owner = match.group[1];
    bool late = ends_with(owner, "_LATE") || ends_with(owner, "_late");
    if (late) owner[strlen(owner) - strlen("_LATE")] = '\0';
    late |= is_anonymous && *match.group[2];
    const char *name = match.group[5];
    int64_t order = strtoll(match.group[4], NULL, 10) * MOST_COPIES;
    if (pattern_find("^(.+)-([0-9]{1,3})(\\.[^.]+)$", name, &copy) &&
        !may_be_own_number(sorting, match.group[3], copy.group[1], copy.group[3])) {
        name = format_text("%s%s", copy.group[1], copy.group[3]);
        order += match_number(&copy, 2);
    }
    Student *student = student_with(sorting, match.group[3], is_anonymous ? "" : owner);
    student->is_anonymous = is_anonymous;
    give(student, entry, name, order, (Arrival){.flag = late ? FLAG_LATE : FLAG_ON_TIME});
    return true;
}

int64_t canvas_attachment(const Sent *sent) { return sent->order / MOST_COPIES; }

static bool sort_moodle(Sorting *sorting, const TopEntry *entry) {
    Match match;
    /* The team of those who are in no group has no number. */
    if (!pattern_find("^(.*)_([0-9]+)_assignsubmission_[a-z]+_?(.*)$", entry->name, &match) &&
        !pattern_find("^(([^_]+))_assignsubmission_[a-z]+_?(.*)$", entry->name, &match))
        return false;
    give(student_with(sorting, match.group[2], match.group[1]), entry, match.group[3], 0, (Arrival){0});
    return true;
}

/* A file's name has no room for the colon, so 9:15 is written 915. */
static bool read_brightspace_time(const char *text, Moment *moment) {
    Match clock;
    return pattern_find("^(.*[0-9]{4}.*) ([0-9]{1,2})[._:]?([0-9]{2})( ?[AaPp][Mm])?$", text, &clock) &&
           moment_read(
               format_text("%s %s:%s%s", clock.group[1], clock.group[2], clock.group[3], clock.group[4]),
               moment);
}

/* "USER-FOLDER - [GROUP OR ID - ]NAME - TIME" is a folder, or is followed by " - FILE". */
static bool sort_brightspace(Sorting *sorting, const TopEntry *entry) {
    Match match;
    if (!pattern_find("^([0-9]+)-[0-9]+ - (.+- .*[0-9]{4}.*)$", entry->name, &match))
        return same_text(entry->name, "index.html");
    const char *name = NULL, *before_name = NULL;
    for (char *part = match.group[2], *next; part; part = next) {
        if ((next = strstr(part, "- "))) {
            *next = '\0';
            next += strlen("- ");
        }
        Moment moment = {0};
        if (name && read_brightspace_time(trimmed(part), &moment)) {
            Student *student = student_with(sorting, match.group[1], name);
            student->other_id = before_name;
            give(student, entry, next ? next : "", moment.first, (Arrival){.time = moment.first});
            return true;
        }
        before_name = joined(before_name, " - ", name ? name : "");
        name = trimmed(part);
    }
    fail("%s is named as Brightspace names a submission, but its time cannot be read, so the latest attempt "
         "is not known. Download with Brightspace set to English",
         entry->name);
}

/* Both the assignment's name and a user's may hold underscores. A receipt says where one ends; without any,
 * the assignment is what all the names share. */
static const char *blackboard_assignment(const Entries *entries, bool *has_receipt) {
    char *shared = NULL;
    Match match, receipt;
    for (const TopEntry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        if (!pattern_find("^(.+)" BLACKBOARD_ATTEMPT "(.*)$", entry->name, &match)) continue;
        const char *head = match.group[1], *text = entry->items.items[0].bytes;
        *has_receipt = text && same_text(match.group[4], ".txt") &&
                       pattern_find("^Name: .* \\(([^()]+)\\)", text, &receipt) &&
                       ends_with(head, receipt.group[1]);
        if (*has_receipt) return format_text("%.*s", (int)(strlen(head) - strlen(receipt.group[1])), head);
        if (!shared) shared = format_text("%s", head);
        size_t length = 0;
        while (shared[length] && shared[length] == head[length]) length++;
        while (length > 0 && shared[length - 1] != '_') length--;
        shared[length] = '\0';
    }
    return shared ? shared : "";
}

static bool sort_blackboard(Sorting *sorting, const TopEntry *entry) {
    Match match, receipt;
    Moment moment = {0};
    if (!sorting->assignment)
        sorting->assignment = blackboard_assignment(&sorting->entries, &sorting->has_receipt);
    if (!pattern_find("^(.+)" BLACKBOARD_ATTEMPT "(_(.+)|\\.txt)$", entry->name, &match) ||
        !moment_read(match.group[2], &moment) || !starts_with(match.group[1], sorting->assignment))
        return false;
    const char *text = *match.group[5] ? NULL : entry->items.items[0].bytes;
    bool named = text && pattern_find("^Name: (.*) \\([^()]+\\)", valid_text(text), &receipt);
    Student *student = student_with(sorting, match.group[1] + strlen(sorting->assignment),
                                    named ? valid_text(receipt.group[1]) : "");
    if (!sorting->has_receipt && *sorting->assignment) student->shared_start = sorting->assignment;
    give(student, entry, match.group[5], moment.first, (Arrival){.time = moment.first});
    return true;
}

static bool sort_gradescope(Sorting *sorting, const TopEntry *entry) {
    for (size_t i = 0; i < sorting->entries.count && !sorting->metadata; i++)
        if (same_text(sorting->entries.items[i].name, METADATA_FILE))
            sorting->metadata = metadata_read(&sorting->entries.items[i].items.items[0]);
    if (!sorting->metadata) return false;
    const json_t *facts = json_object_get(sorting->metadata, entry->name);
    const json_t *submitters = json_object_get(facts, "submitters");
    Moment moment = {0};
    if (*text_at(facts, "created_at") && !moment_read(text_at(facts, "created_at"), &moment))
        fail(METADATA_FILE ": cannot read the time of %s: %s", entry->name, text_at(facts, "created_at"));
    for (size_t i = 0; i < json_array_size(submitters); i++) {
        const json_t *one = json_array_get(submitters, i);
        const char *id = text_at(one, "sid"), *email = text_at(one, "email"), *name = text_at(one, "name");
        Student *student = student_with(sorting,
                                        *id      ? id
                                        : *email ? email
                                        : *name  ? name
                                                 : entry->name,
                                        name);
        student->other_id = email;
        give(student, entry, "", moment.first, (Arrival){.time = moment.first});
    }
    return json_array_size(submitters) > 0 || same_text(entry->name, METADATA_FILE);
}

static bool sort_folders(Sorting *sorting, const TopEntry *entry) {
    size_t ending = archive_ending(entry->name);
    if (!*entry->name || entry->name[0] == '.' ||
        (!entry->is_folder && !ending && !entry->items.items[0].refusal))
        return false;
    const char *id = format_text("%.*s", (int)(strlen(entry->name) - ending), entry->name);
    give(student_with(sorting, id, ""), entry, entry->is_folder ? "" : entry->name, 0, (Arrival){0});
    return true;
}

static const struct {
    const char *name;
    bool (*sort)(Sorting *sorting, const TopEntry *entry); /* false if the entry is not of this layout */
} layouts[] = {[LAYOUT_FOLDERS] = {"one folder for each student", sort_folders},
               [LAYOUT_CANVAS] = {"Canvas", sort_canvas},
               [LAYOUT_MOODLE] = {"Moodle", sort_moodle},
               [LAYOUT_BLACKBOARD] = {"Blackboard", sort_blackboard},
               [LAYOUT_GRADESCOPE] = {"Gradescope", sort_gradescope},
               [LAYOUT_BRIGHTSPACE] = {"Brightspace", sort_brightspace}};

const char *layout_name(DownloadLayout layout) { return layouts[layout].name; }

static Download sort_as(DownloadLayout layout, const Entries *entries, const Words *file_names) {
    Sorting sorting = {
        .download.layout = layout, .entries = *entries, .places = json_object(), .file_names = file_names};
    for (const TopEntry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        if (!(layout == LAYOUT_CANVAS && entry->is_folder) && layouts[layout].sort(&sorting, entry)) continue;
        const Item *item = &entry->items.items[0];
        if (item->refusal)
            WORDS_ADD(&sorting.download.strays, format_text("%s, which %s", entry->name, item->refusal));
        else if (entry->name[0] != '.')
            WORDS_ADD(&sorting.download.strays, entry->name);
    }
    return sorting.download;
}

/* The platform whose names most of the entries have. The more particular forms are tried first. */
static bool sort_by_platform(const Entries *entries, const Words *file_names, Download *download) {
    for (DownloadLayout layout = LAYOUT_BRIGHTSPACE; layout > LAYOUT_FOLDERS; layout--) {
        *download = sort_as(layout, entries, file_names);
        if (download->students.count > 0 && 2 * download->strays.count <= entries->count) return true;
    }
    return false;
}

static Download sort_download(const Items *items, const Words *file_names, bool is_archive) {
    Entries top = split_entries(items), entries = top;
    Download download = {0};
    for (int wrappers = 0; wrappers <= MOST_WRAPPERS; wrappers++) {
        if (sort_by_platform(&entries, file_names, &download)) return download;
        if (entries.count != 1) break;
        /* GitHub Classroom clones an assignment's repositories into such a folder. */
        bool holds_repositories = ends_with(entries.items[0].name, "-submissions");
        entries = split_entries(&entries.items[0].items);
        if (holds_repositories && !sort_by_platform(&entries, file_names, &download))
            return sort_as(LAYOUT_FOLDERS, &entries, file_names);
    }
    /* Zipping the folder of a class puts that folder at the top of the archive. */
    if (is_archive && top.count == 1 && top.items[0].is_folder) {
        entries = split_entries(&top.items[0].items);
        download = sort_as(LAYOUT_FOLDERS, &entries, file_names);
        bool is_one_kit = false;
        for (size_t i = 0; i < entries.count; i++) is_one_kit |= same_text(entries.items[i].name, "labs");
        if (download.students.count > 1 && !is_one_kit) return download;
    }
    return sort_as(LAYOUT_FOLDERS, &top, file_names);
}

Download download_open(const char *path, const char *skipped_folder, const Words *file_names) {
    Items items = unpack_download(path, skipped_folder, wanted_file, file_names);
    Download download = sort_download(&items, file_names, !is_folder(path));
    for (size_t i = 0; i < download.students.count; i++) download.students.items[i].origin = valid_text(path);
    return download;
}

Student student_open(const char *path, const Words *file_names) {
    Student student = {.id = "", .name = "", .layout = LAYOUT_ONE_STUDENT, .origin = valid_text(path)};
    give(&student, &(TopEntry){.name = "", .items = unpack_upload(path, wanted_file, file_names)}, "", 0,
         (Arrival){0});
    return student;
}
