#include "clinic/judge/lab.h"

#include "base/text.h"
#include "clinic/judge/student_files.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/process.h"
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
    if (!is_path && is_file(format_text("%s/lab.json", name))) return real_path(name);
    if (!is_path && is_file(format_text("labs/%s/lab.json", name)))
        return real_path(format_text("labs/%s", name));
    Words inside = paths_matching(
        is_folder(format_text("%s/labs", name)) ? format_text("%s/labs", name) : name, "*/lab.json");
    if (inside.count)
        fail("%s is a course. Name one of its labs, such as %s", name, folder_of(inside.items[0]));
    if (is_folder(name))
        fail("%s has no lab.json, so it is no lab yet. To write one: clinic new %s", name, shell_word(name));
    Words manifests = paths_matching(kit_path("labs"), "*/lab.json");
    const char *names = "";
    for (size_t i = 0; i < manifests.count; i++)
        names = joined(names, ", ", name_of(folder_of(manifests.items[i])));
    fail("there is no lab \"%s\". The labs are: %s", name, names);
}

bool lab_is_the_kits(const char *lab_folder) { return same_text(folder_of(lab_folder), kit_path("labs")); }

char *lab_counterpart(const char *lab_folder, const char *kit_folder) {
    const char *home = folder_of(folder_of(lab_folder));
    if (is_file(format_text("%s/" LAYOUT_RECORD, home)) &&
        !is_folder(format_text("%s/" ORIGINALS_FOLDER "/labs/%s", home, name_of(lab_folder))))
        home = kit_path("");
    return format_text("%s/%s/%s", home, kit_folder, name_of(lab_folder));
}

char *lab_solution(const char *lab_folder) {
    char *inside = format_text("%s/" SOLUTION_FOLDER, lab_folder);
    bool is_a_students = is_file(format_text("%s/" LAYOUT_RECORD, folder_of(folder_of(lab_folder))));
    return is_folder(inside) && !is_a_students && !lab_is_the_kits(lab_folder)
               ? inside
               : lab_counterpart(lab_folder, "solutions");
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

static void add_given_program(Build *build, const Lab *lab) {
    const WholeProgram *program = lab->manifest.program;
    for (size_t i = 0; i < program->given.count; i++)
        if (is_source_file(program->given.items[i].name))
            WORDS_ADD(&build->sources, program->given.items[i].path);
    LabCases cases = manifest_all_cases(&lab->manifest);
    for (size_t i = 0; i < cases.count; i++)
        WORDS_ADD(&build->withheld, cases.items[i].program->expected.path);
    build->asked = program->flags;
    words_extend(&build->flags, &program->flags.preprocessor);
}

static void add_driver(Build *build, const Lab *lab) {
    Words common = paths_matching(kit_path("common"), "*.c");
    WORDS_ADD(&build->sources, format_text("%s/driver.c", lab->folder));
    words_extend(&build->sources, &common);
    WORDS_ADD(&build->withheld, format_text("%s/suite.c", lab->folder));
}

Build lab_build(const Lab *lab, Backend backend) {
    Build build = {.backend = backend, .student_files = lab->student_files, .lab_folder = lab->folder};
    words_extend(&build.sources, &lab->student_sources);
    WORDS_ADD(&build.withheld, lab->manifest.path);
    (lab->manifest.program ? add_given_program : add_driver)(&build, lab);
    WORDS_ADD(&build.flags, "-I", lab->folder, "-I", kit_path("common"));
    /* So that a header is found in another folder just as it was in the lab's own. */
    if (lab->has_extra_files) WORDS_ADD(&build.flags, "-I", folder_of(lab->student_files.items[0]));
    return build;
}

Build lab_program_build(const Lab *lab, Backend backend) {
    Build build = lab_build(lab, backend);
    if (!lab->manifest.program) build.suite = format_text("%s/suite.c", lab->folder);
    return build;
}
