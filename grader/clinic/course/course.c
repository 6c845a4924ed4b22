#include "clinic/course/course.h"

#include "base/text.h"
#include "clinic/course/edits.h"
#include "clinic/judge/judge.h"
#include "clinic/system/files.h"
#include "clinic/system/hash.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void add_lab(Words *labs, const char *folder) {
    if (!words_hold(labs, folder) && is_file(format_text("%s/lab.json", folder))) WORDS_ADD(labs, folder);
}

Words labs_in(const char *folder) {
    if (!is_folder(folder)) return (Words){0};
    const char *order = read_plain_file(format_text("%s/course.txt", folder), NULL);
    Words labs = {0}, listed = text_lines(order ? order : ""), present = folder_entries(folder);
    for (size_t i = 0; i < listed.count; i++)
        if (*listed.items[i]) add_lab(&labs, format_text("%s/%s", folder, listed.items[i]));
    for (size_t i = 0; i < present.count; i++) add_lab(&labs, present.items[i]);
    return labs;
}

Words course_labs(const char *folder) {
    Words labs = labs_in(folder);
    if (labs.count == 0) fail("there is no lab in %s", folder);
    return labs;
}

char *fingerprint_files(const Words *paths) {
    Hasher *hasher = hasher_begin();
    for (size_t i = 0; i < paths->count; i++) hasher_add_file(hasher, paths->items[i]);
    return hasher_end(hasher);
}

/* A score depends on all that is in the lab's folder, on common/, and on the grader as last built. */
static const char *score_key(const Lab *lab) {
    static const char *const grader[] = {"build/bin/clinic", "build/lib/sim.o", "build/lib/suite.a"};
    Words paths = folder_entries(lab->folder), common = folder_entries(kit_path("common"));
    words_extend(&paths, &common);
    Hasher *hasher = hasher_begin();
    hasher_add_text(hasher, fingerprint_files(&paths));
    for (size_t i = 0; i < COUNT_OF(grader); i++) {
        struct stat status = {0};
        stat(kit_path(grader[i]), &status);
        hasher_add_bytes(hasher, &status.st_mtim, sizeof status.st_mtim);
    }
    return hasher_end(hasher);
}

int course_score(const Lab *lab, uint32_t seed) {
    const char *path = format_text("%s/.score.json", lab->folder), *key = score_key(lab), *old_key = NULL;
    int score = 0;
    if (json_unpack(json_load_file(path, 0, NULL), "{ss si}", "key", &old_key, "score", &score) == 0 &&
        strcmp(key, old_key) == 0)
        return score;
    score = judge_lab(lab, BACKEND_SIM, seed).score;
    /* If this cannot be written, the lab is only checked again next time. */
    json_dump_file(json_pack("{ss si}", "key", key, "score", score), path, 0);
    return score;
}
