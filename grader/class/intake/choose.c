#include "class/intake/choose.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "class/intake/helpers.h"
#include "class/intake/misnamed.h"
#include "clinic/build/build.h"
#include "clinic/course/course.h"
#include "clinic/course/deal.h"
#include "clinic/course/given.h"
#include "clinic/course/starter.h"
#include "clinic/judge/lab.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 3 };

typedef LIST(const Sent *) Candidates;

typedef struct {
    const Course *course;
    const CourseLab *lab;
    const Student *student;
} FileSearch;

static void add_lab(Course *course, const char *folder, bool graded) {
    for (size_t i = 0; i < course->count; i++)
        if (same_text(course->items[i].name, name_of(folder))) return;
    CourseLab lab = {.name = name_of(folder),
                     .folder = folder,
                     .common = starter_open(folder),
                     .starter = starter_files(folder),
                     .graded = graded};
    Words own = {0};
    for (size_t i = 0; i < lab.starter.count; i++) WORDS_ADD(&own, lab.starter.items[i].name);
    lab.given = lab_given_names(folder, &own);
    LIST_ADD(*course, lab);
}

Course course_open(const Words *names) {
    Course course = {0};
    for (size_t i = 0; i < names->count; i++) add_lab(&course, lab_find_folder(names->items[i]), true);
    Words folders = labs_in(kit_path("labs"));
    for (size_t i = 0; i < folders.count; i++) add_lab(&course, folders.items[i], false);
    return course;
}

Words course_graded_labs(const Course *course) {
    Words labs = {0};
    for (size_t i = 0; i < course->count; i++)
        if (course->items[i].graded) WORDS_ADD(&labs, course->items[i].name);
    return labs;
}

Words course_file_names(const Course *course) {
    Words names = {0};
    WORDS_ADD(&names, DIAGNOSIS_FILE, "diagnosis.txt");
    for (const CourseLab *lab = course->items; lab < course->items + course->count; lab++)
        for (size_t i = 0; i < lab->starter.count; i++) WORDS_ADD(&names, lab->starter.items[i].name);
    return names;
}

/* The lab's name as whole words, with any punctuation between them: "Lab 3 Dot_Product". */
static bool mentions(const char *part, size_t length, const char *lab) {
    for (size_t start = 0, size = strlen(lab); start + size <= length; start++) {
        size_t same = 0;
        while (same < size &&
               (isalnum((unsigned char)lab[same])
                    ? tolower((unsigned char)part[start + same]) == tolower((unsigned char)lab[same])
                    : !isalnum((unsigned char)part[start + same])))
            same++;
        if (same == size && (start == 0 || !isalpha((unsigned char)part[start - 1])) &&
            !isalpha((unsigned char)part[start + size]))
            return true;
    }
    return false;
}

/* The lab that the nearest folder or archive above a file is named for, or NULL. Of a lab's own file, only
 * the labs that have such a file are asked. */
static const CourseLab *lab_around(const Course *course, const char *path, const char *file) {
    const CourseLab *found = NULL;
    for (size_t length; path[length = strcspn(path, "/")]; path += length + 1) {
        const CourseLab *here = NULL;
        for (const CourseLab *lab = course->items; lab < course->items + course->count; lab++)
            if ((!file || parcel_find(&lab->starter, file)) && mentions(path, length, lab->name) &&
                (!here || strlen(lab->name) > strlen(here->name)))
                here = lab;
        if (here) found = here;
    }
    return found;
}

/* A copy of the kit has the solutions, and the copies that `make reset` kept. Neither is the student's
 * answer. */
static bool is_kit_spare(const Student *student, const Sent *sent) {
    const char *path = format_text("/%s", sent->item.path);
    const char *spare = strstr(path, "/solutions/");
    if (!spare) spare = strstr(path, "/build/");
    if (!spare) spare = strstr(path, "/.given/");
    if (strstr(path, "/saved/") && pattern_find("/saved/[0-9]+/[^/]+$", path, NULL)) return true;
    const char *labs = spare ? format_text("%.*slabs/", (int)(spare - path), path + 1) : NULL;
    for (size_t i = 0; labs && i < student->sent.count; i++)
        if (starts_with(student->sent.items[i].item.path, labs)) return true;
    return false;
}

/* Canvas numbers every file, also those of one attempt, so there a file replaces only its own earlier self.
 */
static bool replaces(const Sent *later, const Sent *earlier) {
    return later->order > earlier->order &&
           (later->arrival.flag == FLAG_NONE || later->arrival.flag != earlier->arrival.flag ||
            strcasecmp(later->upload, earlier->upload) == 0);
}

static ParcelFile contents(const Sent *sent, const char *name) {
    return parcel_plain((ParcelFile){.name = name, .bytes = sent->item.bytes, .size = sent->item.size});
}

static bool holds(const Sent *sent, ParcelFile file) {
    if (!sent->item.bytes) return false;
    ParcelFile own = contents(sent, file.name);
    bool same = own.size == file.size && memcmp(own.bytes, file.bytes, own.size) == 0;
    free((char *)own.bytes);
    return same;
}

static bool is_untouched(const FileSearch *search, const Sent *sent, const ParcelFile *starter) {
    Deal deal = sent->item.bytes ? deal_named_in(sent->item.bytes) : (Deal){0};
    if (!is_dealt(deal)) return holds(sent, *starter);
    Starter own = starter_dealt(&search->lab->common, deal);
    return holds(sent, parcel_text("", own.files.items[starter - search->lab->starter.items].text));
}

/* What is left once the replaced files and the copies are dropped. An untouched `starter` gives way to any
 * other. */
static Candidates distinct(const FileSearch *search, Candidates all, const ParcelFile *starter) {
    Candidates left = {0};
    const Sent *untouched = NULL;
    for (size_t i = 0; i < all.count; i++) {
        const Sent *sent = all.items[i];
        bool dropped = false;
        for (size_t j = 0; j < all.count && !dropped; j++) dropped = replaces(all.items[j], sent);
        for (size_t j = 0; j < left.count && j <= MOST_NAMED && !dropped && sent->item.bytes; j++)
            dropped = holds(left.items[j], contents(sent, ""));
        if (!dropped && starter && is_untouched(search, sent, starter))
            untouched = sent;
        else if (!dropped)
            LIST_ADD(left, sent);
    }
    if (left.count == 0 && untouched) LIST_ADD(left, untouched);
    free(all.items);
    return left;
}

/* With a `starter`, also the files that a browser or an editor has renamed, as in "dot (1).cu". */
static Candidates candidates(const FileSearch *search, const char *name, const ParcelFile *starter) {
    Candidates exact = {0}, all = {0};
    for (const Sent *sent = search->student->sent.items;
         sent < search->student->sent.items + search->student->sent.count; sent++) {
        const char *own_name = name_of(sent->item.path);
        bool is_exact = strcasecmp(own_name, name) == 0;
        if (sent->item.is_folder || !(is_exact || (starter && is_renamed_copy(own_name, name)))) continue;
        const CourseLab *around = lab_around(search->course, sent->item.path, starter ? name : NULL);
        if ((around && around != search->lab) || is_kit_spare(search->student, sent)) continue;
        LIST_ADD(all, sent);
        if (is_exact) LIST_ADD(exact, sent);
    }
    /* Beside the real file, in one folder or archive, such a copy is only a backup. */
    exact = distinct(search, exact, starter);
    bool stands = exact.count > 0 && !(starter && is_untouched(search, exact.items[0], starter));
    for (size_t i = 0; stands && i < all.count; i++) stands = all.items[i]->order <= exact.items[0]->order;
    return stands ? exact : distinct(search, all, starter);
}

static bool is_file_of(const CourseLab *lab, const char *name) {
    for (size_t i = 0; i < lab->starter.count; i++)
        if (strcasecmp(name, lab->starter.items[i].name) == 0) return true;
    return words_hold(&lab->given, name);
}

static bool is_file_of_any_lab(const Course *course, const char *name) {
    for (size_t i = 0; i < course->count; i++)
        if (is_file_of(&course->items[i], name)) return true;
    return false;
}

/* With several labs to grade, the file's name or its folder must say which it is for. */
static bool is_meant_for_lab(const FileSearch *search, const Sent *sent, const char *name) {
    const CourseLab *around = lab_around(search->course, format_text("%s/", sent->item.path), NULL);
    if (around) return around == search->lab;
    bool is_alone = true;
    for (const CourseLab *lab = search->course->items; lab < search->course->items + search->course->count;
         lab++) {
        if (!lab->graded || lab == search->lab) continue;
        is_alone = false;
        if (recalls_name(name_of(sent->item.path), lab->starter.items[0].name)) return false;
    }
    return is_alone || recalls_name(name_of(sent->item.path), name);
}

static bool answers_another_lab(const FileSearch *search, const char *text) {
    for (const CourseLab *lab = search->course->items; lab < search->course->items + search->course->count;
         lab++)
        if (lab != search->lab && does_the_job_of(text, lab->starter.items[0].bytes)) return true;
    return false;
}

/* The sources under other names that could be the lab's file `starter`. Those that are like it, in their name
 * or in what they define, come before all others, which count only if `any_name`. */
static Candidates misnamed(const FileSearch *search, const ParcelFile *starter, bool any_name) {
    Candidates alike = {0}, others = {0};
    for (const Sent *sent = search->student->sent.items;
         sent < search->student->sent.items + search->student->sent.count; sent++) {
        const char *name = name_of(sent->item.path), *path = format_text("/%s", sent->item.path);
        if (!sent->item.bytes || is_file_of(search->lab, name) || strstr(path, "/common/") ||
            strstr(path, "/grader/") || !is_program_text(name, sent->item.bytes) ||
            !is_meant_for_lab(search, sent, starter->name) || is_kit_spare(search->student, sent))
            continue;
        bool is_another_lab_s = is_file_of_any_lab(search->course, name);
        if ((!is_another_lab_s && recalls_name(name, starter->name)) ||
            does_the_job_of(sent->item.bytes, starter->bytes))
            LIST_ADD(alike, sent);
        else if (any_name && !is_another_lab_s && !answers_another_lab(search, sent->item.bytes))
            LIST_ADD(others, sent);
    }
    return distinct(search, alike.count > 0 ? alike : others, starter);
}

/* The file by its own name, or else by any other. */
static Candidates answers_for(const FileSearch *search, const ParcelFile *starter) {
    Candidates found = candidates(search, starter->name, starter);
    if (!is_source_file(starter->name) || found.count > 1) return found;
    if (found.count == 0) return misnamed(search, starter, search->lab->starter.count == 1);
    /* The work may have been done in a copy, or sent again later under another name. */
    const Sent *named = found.items[0];
    Candidates others = misnamed(search, starter, false);
    if (others.count == 1 && replaces(others.items[0], named) &&
        !is_untouched(search, others.items[0], starter) &&
        does_the_job_of(others.items[0]->item.bytes, starter->bytes))
        return others;
    for (size_t i = 0; i < others.count; i++) {
        const Sent *other = others.items[i];
        if (other == named || is_untouched(search, other, starter) || replaces(named, other)) continue;
        if (is_untouched(search, named, starter) ||
            (replaces(other, named) && !holds(named, contents(other, ""))))
            LIST_ADD(found, other);
    }
    return found;
}

static const char *some_paths(const Candidates *files) {
    const char *paths = NULL;
    for (size_t i = 0; i < files->count && i < MOST_NAMED; i++)
        paths = joined(paths, ", ", files->items[i]->item.path);
    return files->count > MOST_NAMED ? format_text("%s and more", paths) : paths;
}

static const char *refusal_of(const Sent *sent) {
    return format_text("refused: %s %s", sent->item.path,
                       sent->item.refusal
                           ? sent->item.refusal
                           : "is too large, or is a kind of file that only `make submit` sends");
}

static const char *doubt(const FileSearch *search, const char *name, const Candidates *found) {
    const Sent *sent = found->items[0];
    if (found->count > 1) return format_text("unclear which %s is meant: %s", name, some_paths(found));
    if (!sent->item.bytes) return refusal_of(sent);
    if (lab_around(search->course, sent->item.path, name)) return NULL;
    for (const CourseLab *lab = search->course->items; lab < search->course->items + search->course->count;
         lab++)
        if (lab != search->lab && lab->graded && parcel_find(&lab->starter, name))
            return format_text("unclear whether %s is for %s or for %s", sent->item.path, search->lab->name,
                               lab->name);
    return NULL;
}

/* A refused archive may hold the work, unless a later upload replaces it. */
static const Sent *refused_archive(const FileSearch *search, const Sent *chosen) {
    const Student *student = search->student;
    const Sent *latest = NULL;
    for (const Sent *sent = student->sent.items; sent < student->sent.items + student->sent.count; sent++) {
        if (!sent->item.refusal || (chosen && replaces(chosen, sent))) continue;
        const CourseLab *around = lab_around(search->course, format_text("%s/", sent->item.path), NULL);
        if ((!around || around == search->lab) && (!latest || sent->order > latest->order)) latest = sent;
    }
    return latest;
}

static bool is_for_a_graded_lab(const Course *course, const Sent *sent) {
    for (const CourseLab *lab = course->items; lab < course->items + course->count; lab++)
        for (size_t i = 0; lab->graded && i < lab->starter.count; i++)
            if (strcasecmp(name_of(sent->item.path), lab->starter.items[i].name) == 0) return true;
    return false;
}

static const char *explain_absence(const FileSearch *search) {
    const Student *student = search->student;
    const Sent *refused = refused_archive(search, NULL);
    if (refused) return refusal_of(refused);
    Candidates files = {0};
    for (const Sent *sent = student->sent.items; sent < student->sent.items + student->sent.count; sent++) {
        const CourseLab *around = lab_around(search->course, sent->item.path, NULL);
        if (sent->item.is_folder || archive_ending(sent->item.path) ||
            (around && around != search->lab && around->graded))
            continue;
        if (around || !is_for_a_graded_lab(search->course, sent)) LIST_ADD(files, sent);
    }
    if (files.count == 0) return NULL;
    return format_text("no %s among the files sent: %s", search->lab->starter.items[0].name,
                       some_paths(&files));
}

/* A diagnosis carries no marks of its own, so where there are several the marker sees them all. */
static const char *gather_diagnosis(const FileSearch *search) {
    static const char *const names[] = {DIAGNOSIS_FILE, "diagnosis.txt"};
    const char *all = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Candidates found = candidates(search, names[i], NULL);
        for (size_t j = 0; j < found.count && j < MOST_NAMED; j++)
            if (found.items[j]->item.bytes)
                all = joined(all, "\n\n", readable_text(contents(found.items[j], "")));
    }
    return all;
}

static bool came_later(const Sent *one, const Sent *other) {
    return one->order > other->order || one->arrival.time > other->arrival.time;
}

Choice choose_files(const Course *course, const CourseLab *lab, const Student *student) {
    const FileSearch search = {course, lab, student};
    Choice choice = {.is_starter = true};
    const Sent *first = NULL, *last = NULL;
    const char *absent = NULL;
    for (const ParcelFile *starter = lab->starter.items; starter < lab->starter.items + lab->starter.count;
         starter++) {
        Candidates found = answers_for(&search, starter);
        if (found.count == 0) {
            absent = joined(absent, ", ", starter->name);
            LIST_ADD(choice.files, *starter);
            continue;
        }
        const Sent *sent = found.items[0];
        const char *problem = doubt(&search, starter->name, &found);
        if (problem) return (Choice){.problem = problem, .arrival = sent->arrival};
        if (!first) first = sent;
        if (!last || came_later(sent, last)) last = sent;
        if (strcasecmp(name_of(sent->item.path), starter->name) != 0)
            choice.note = joined(choice.note, "; ",
                                 format_text("%s was taken as %s", name_of(sent->item.path), starter->name));
        choice.is_starter &= is_untouched(&search, sent, starter);
        LIST_ADD(choice.files, contents(sent, starter->name));
    }
    if (!last)
        return (Choice){.problem = explain_absence(&search), .is_absent = !refused_archive(&search, NULL)};

    Helpers helpers = helpers_beside(student, first, lab->folder, &choice.files);
    for (const Helper *helper = helpers.items; helper < helpers.items + helpers.count; helper++) {
        if (!helper->sent->item.bytes)
            return (Choice){.problem = refusal_of(helper->sent), .arrival = last->arrival};
        if (came_later(helper->sent, last)) last = helper->sent;
        LIST_ADD(choice.files, contents(helper->sent, helper->name));
    }

    for (const ParcelFile *file = choice.files.items; file < choice.files.items + choice.files.count; file++)
        if (utf16_of(*file))
            return (Choice){
                .problem = format_text("%s is saved as UTF-16, which no compiler reads: save it as UTF-8",
                                       file->name),
                .arrival = last->arrival};

    const Sent *refused = refused_archive(&search, last);
    if (refused && (replaces(refused, last) || choice.is_starter))
        return (Choice){.problem = refusal_of(refused), .arrival = refused->arrival};
    if (refused) choice.note = joined(choice.note, "; ", refusal_of(refused));
    if (absent)
        choice.note =
            joined(choice.note, "; ", format_text("not sent, so the starter's was used: %s", absent));
    if (choice.is_starter) choice.note = joined(choice.note, "; ", "this is the starter, unchanged");
    choice.arrival = last->arrival;
    choice.diagnosis = gather_diagnosis(&search);
    return choice;
}

void course_infer(Course *course, const Students *students) {
    bool *worked_on = allocate(course->count, sizeof(bool)), *sent = allocate(course->count, sizeof(bool));
    bool any_work = false, any_sent = false;
    const char *problem = NULL;
    for (size_t i = 0; i < course->count; i++) course->items[i].graded = true;
    for (size_t i = 0; i < course->count; i++)
        for (size_t j = 0; j < students->count && !worked_on[i]; j++) {
            Choice choice = choose_files(course, &course->items[i], &students->items[j]);
            any_sent |= sent[i] |= choice.files.count > 0;
            any_work |= worked_on[i] = choice.files.count > 0 && !choice.is_starter;
            if (choice.problem && starts_with(choice.problem, "unclear whether")) problem = choice.problem;
        }
    if (!any_work && (problem || !any_sent))
        fail("%s. Name the lab with --lab", problem ? problem : "no student sent the files of any lab");
    for (size_t i = 0; i < course->count; i++) course->items[i].graded = any_work ? worked_on[i] : sent[i];
}
