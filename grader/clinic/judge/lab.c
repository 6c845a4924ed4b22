#include "clinic/judge/lab.h"

#include "base/text.h"
#include "clinic/judge/student_files.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <glob.h>
#include <string.h>

static Words paths_matching(const char *folder, const char *ending) {
    /* The folder's own name must not be read as a pattern. */
    char *escaped = allocate(2 * strlen(folder) + 1, 1);
    for (char *to = escaped; *folder; *to++ = *folder++)
        if (strchr("\\*?[", *folder)) *to++ = '\\';
    glob_t found = {0};
    glob(format_text("%s/%s", escaped, ending), 0, NULL, &found);
    Words paths = {0};
    for (size_t i = 0; i < found.gl_pathc; i++) WORDS_ADD(&paths, real_path(found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

const char *lab_find_folder(const char *name) {
    bool is_path = strchr(name, '/') || strcmp(name, ".") == 0;
    const char *folder = is_path ? name : format_text("%s/%s", kit_path("labs"), name);
    if (is_file(format_text("%s/lab.json", folder))) return real_path(folder);
    Words manifests = paths_matching(kit_path("labs"), "*/lab.json");
    const char *names = "";
    for (size_t i = 0; i < manifests.count; i++)
        names = joined(names, ", ", name_of(folder_of(manifests.items[i])));
    fail("there is no lab \"%s\". The labs are: %s", name, names);
}

char *lab_counterpart(const char *lab_folder, const char *kit_folder) {
    const char *home = folder_of(folder_of(lab_folder));
    if (is_file(format_text("%s/" LAYOUT_RECORD, home))) home = kit_path("");
    return format_text("%s/%s/%s", home, kit_folder, name_of(lab_folder));
}

Lab lab_open(const char *name, const char *source) {
    Lab lab = {.folder = lab_find_folder(name)};
    lab.name = name_of(lab.folder);
    lab.manifest = manifest_read(lab.folder);
    lab.cases = lab.manifest.cases;
    StudentFiles found = student_files_find(lab.folder, &lab.manifest.files, source);
    lab.student_files = found.all;
    lab.student_sources = found.compiled;
    lab.has_extra_files = found.all.count > lab.manifest.files.count;
    return lab;
}

Build lab_build(const Lab *lab, Backend backend) {
    Build build = {.backend = backend, .student_files = lab->student_files};
    words_extend(&build.sources, &lab->student_sources);
    WORDS_ADD(&build.sources, format_text("%s/driver.c", lab->folder));
    Words common = paths_matching(kit_path("common"), "*.c");
    words_extend(&build.sources, &common);
    WORDS_ADD(&build.flags, "-I", lab->folder, "-I", kit_path("common"));
    /* So that a header is found in another folder just as it was in the lab's own. */
    if (lab->has_extra_files) WORDS_ADD(&build.flags, "-I", folder_of(lab->student_files.items[0]));
    return build;
}

Build lab_program_build(const Lab *lab, Backend backend) {
    Build build = lab_build(lab, backend);
    build.suite = format_text("%s/suite.c", lab->folder);
    return build;
}
