#include "class/platforms/platforms.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/platforms/reports.h"
#include "clinic/judge/manifest.h"
#include "clinic/report/markup.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdio.h>
#include <string.h>
#include <sys/random.h>

static void add_own_file(Parcel *parcel, const char *name, const char *source) {
    ParcelFile file = parcel_read(name, kit_path(format_text("grader/class/platforms/%s", source)));
    file.executable = ends_with(source, ".sh");
    LIST_ADD(*parcel, file);
}

static void add_under(Parcel *parcel, const char *folder, const Parcel *files) {
    for (size_t i = 0; i < files->count; i++) {
        ParcelFile file = files->items[i];
        file.name = format_text("%s%s", folder, file.name);
        LIST_ADD(*parcel, file);
    }
}

/* The kit's source, and the script that builds it. */
static void add_kit(Parcel *parcel, const char *folder) {
    LIST_ADD(*parcel,
             parcel_read(format_text("%skit.tar.gz", folder), kit_path("build/lib/autograder-kit.tar.gz")));
    add_own_file(parcel, format_text("%sinstall.sh", folder), "install.sh");
}

static int points_of(const Packing *packing) { return packing->tune ? 2 * LAB_POINTS : LAB_POINTS; }

static Parcel pack_for_gradescope(const Packing *packing) {
    Parcel zip = {0};
    add_own_file(&zip, "setup.sh", "gradescope/setup.sh");
    add_own_file(&zip, "run_autograder", "gradescope/run_autograder.sh");
    add_kit(&zip, "");
    add_under(&zip, "", &packing->grader);
    return zip;
}

static const char *advise_on_gradescope(const Packing *packing) {
    return format_text("Upload it under Configure Autograder, in an assignment of %d points.",
                       points_of(packing));
}

static Parcel pack_for_classroom(const Packing *packing) {
    Parcel zip = {0};
    add_own_file(&zip, ".github/workflows/classroom.yml", "classroom/classroom.yml");
    add_own_file(&zip, ".github/clinic/grade.sh", "classroom/grade.sh");
    add_kit(&zip, ".github/clinic/");
    add_under(&zip, ".github/clinic/", &packing->grader);
    return zip;
}

static const char *advise_on_classroom(const Packing *packing) {
    return format_text("Unpack it at the top of the assignment's template repository, and commit .github. It "
                       "gives %d points.",
                       points_of(packing));
}

static Parcel pack_for_autolab(const Packing *packing) {
    Parcel zip = {0}, tar = {0};
    add_own_file(&tar, "grade.sh", "autolab/grade.sh");
    add_under(&tar, "", &packing->grader);
    LIST_ADD(zip, parcel_as_tar(&tar, "autograde.tar"));
    add_own_file(&zip, "autograde-Makefile", "autolab/autograde-Makefile");
    add_own_file(&zip, "image/Dockerfile", "autolab/Dockerfile");
    add_kit(&zip, "image/");
    return zip;
}

static const char *advise_on_autolab(const Packing *packing) {
    return format_text("Build image/ where Tango runs. In the assessment's autograder, name that image, set "
                       "a timeout of %d seconds, and upload\n"
                       "autograde.tar and autograde-Makefile. Set the handin's name to %s-submission.zip, "
                       "and add the problem%s, of 100 points.",
                       60 * packing->minutes, packing->lab,
                       packing->tune ? "s Correctness and Speed" : " Correctness");
}

static const char *random_uuid(void) {
    uint16_t bits[8];
    if (getrandom(bits, sizeof bits, 0) != sizeof bits) fail("cannot draw a random name");
    return format_text("%04x%04x-%04x-4%03x-%04x-%04x%04x%04x", bits[0], bits[1], bits[2], bits[3] & 0xFFF,
                       0x8000 | (bits[4] & 0x3FFF), bits[5], bits[6], bits[7]);
}

static Parcel pack_for_prairielearn(const Packing *packing) {
    if (!packing->image)
        fail("PrairieLearn pulls its image from a registry. Say what you will push it as: --image NAME");
    const char *question = format_text("questions/%s/", packing->lab), *names = NULL;
    for (size_t i = 0; i < packing->files.count; i++)
        names = joined(names, ",", escaped(name_of(packing->files.items[i])));
    json_t *info =
        json_pack("{ss ss ss ss sb ss s{sb ss ss si}}", "uuid", random_uuid(), "title", packing->title,
                  "topic", "Parallel programming", "type", "v3", "singleVariant", true, "gradingMethod",
                  "External", "externalGradingOptions", "enabled", true, "image", packing->image,
                  "entrypoint", "/grade/tests/grade.sh", "timeout", 60 * packing->minutes);
    Parcel zip = {0};
    LIST_ADD(zip, parcel_text(format_text("%sinfo.json", question), json_dumps(info, JSON_INDENT(2))));
    LIST_ADD(zip,
             parcel_text(
                 format_text("%squestion.html", question),
                 format_text(
                     "<pl-question-panel>\n  <p>Upload your work.</p>\n  <pl-file-upload "
                     "file-names=\"%s\"></pl-file-upload>\n</pl-question-panel>\n\n"
                     "<pl-submission-panel>\n  <pl-external-grader-results></pl-external-grader-results>\n  "
                     "<pl-file-preview></pl-file-preview>\n</pl-submission-panel>\n",
                     names)));
    add_own_file(&zip, format_text("%stests/grade.sh", question), "prairielearn/grade.sh");
    add_under(&zip, format_text("%stests/", question), &packing->grader);
    add_own_file(&zip, "image/Dockerfile", "prairielearn/Dockerfile");
    add_kit(&zip, "image/");
    return zip;
}

static const char *advise_on_prairielearn(const Packing *packing) {
    return format_text("Build image/ and push it as %s. Copy questions/%s into your course, and sync.",
                       packing->image, packing->lab);
}

static const Platform platforms[] = {
    {"gradescope", 40, true, true, pack_for_gradescope, advise_on_gradescope, report_for_gradescope},
    {"classroom", 40, false, true, pack_for_classroom, advise_on_classroom, report_for_classroom},
    {"autolab", 14, true, false, pack_for_autolab, advise_on_autolab, report_for_autolab},
    {"prairielearn", 10, true, true, pack_for_prairielearn, advise_on_prairielearn, report_for_prairielearn},
};

const Platform *platform_named(const char *name) {
    const char *names = NULL;
    for (const Platform *one = platforms; one < platforms + COUNT_OF(platforms); one++) {
        if (same_text(one->name, name)) return one;
        names = joined(names, ", ", one->name);
    }
    fail("there is no platform \"%s\". The platforms are: %s", name, names);
}
