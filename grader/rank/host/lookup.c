/* A student's calls of dlsym and dlvsym are sent here (see clinic/build/symbols.h). NVIDIA's headers make
 * some for good reasons, but a sanitizer's or MPICH's own function, found by its name, would get around the
 * checks. */
#include "base/memory.h"
#include "base/text.h"
#include "rank/host/probe.h"
#include "rank/host/site.h"

#include <dlfcn.h>

void *clinic_dlsym(void *library, const char *name);
void *clinic_dlvsym(void *library, const char *name, const char *version);

static void refuse_way_around(const char *name) {
    static const char *const starts[] = {"__asan_", "__ubsan_", "__sanitizer_", "MPI_",
                                         "PMPI_",   "dlsym",    "dlvsym"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (!starts_with(name, starts[i])) continue;
        Site site = site_unwound();
        Finding finding = {.kind = KIND_CHECKS_OFF, .place = site_place(&site)};
        finding_say(finding.message, "this file switches the checks off: it looks up `%s` by name", name);
        finding_say(
            finding.idea,
            "A lab is graded with every check on. Take this out, and cure what the checks then find.");
        probe_fatal(&finding);
    }
}

void *clinic_dlsym(void *library, const char *name) {
    refuse_way_around(name);
    return dlsym(library, name);
}

void *clinic_dlvsym(void *library, const char *name, const char *version) {
    refuse_way_around(name);
    return dlvsym(library, name, version);
}
