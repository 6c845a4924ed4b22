#include "clinic/build/linkage.h"

#include "base/text.h"
#include "clinic/system/pattern.h"

#include <string.h>

static void explain_template(Finding *error, const char *name, const Findings *warnings) {
    finding_say(error->message, "the template `%s` is never instantiated in the file that defines it", name);
    finding_say(error->idea,
                "A template gives code only for the types that its own file uses. Put its definition in a "
                "header, or add a line such as `template __global__ void kernel<float>(float *);` after it.");
    for (size_t i = 0; warnings && i < warnings->count; i++)
        if (strstr(warnings->items[i].message, "template") && strstr(warnings->items[i].message, name))
            finding_relate(error, warnings->items[i].place, "nvcc warns: %s", warnings->items[i].message);
}

/* `wanted` is as the linker shows it: a C++ function has its parameters, and a C one has none. */
static void explain_other_linkage(Finding *error, const Objects *objects, const char *wanted,
                                  const char *name) {
    for (const Object *object = objects->items; object < objects->items + objects->count; object++) {
        Place place = {0};
        const char *found = defined_function(object, name, &place);
        if (!found) continue;
        bool wants_c = !strchr(wanted, '('), is_c = !strchr(found, '(');
        finding_relate(error, place, "`%s` is defined here%s", found,
                       wants_c == is_c ? ""
                       : is_c          ? ", as C"
                                       : ", as C++");
        if (wants_c == is_c) return;
        finding_say(error->message, "`%s` is called as %s but defined as %s: it needs extern \"C\"", name,
                    wants_c ? "C" : "C++", is_c ? "C" : "C++");
        finding_say(error->idea,
                    "C++, and so a .cu file, adds a function's parameters to its name, and C does not. In "
                    "C++, declare a function that both use with extern \"C\". If a header does that already, "
                    "the definition's parameters must be exactly the header's.");
        return;
    }
}

void explain_linkage(const Objects *objects, const Findings *warnings, Findings *errors) {
    for (Finding *error = errors->items; error < errors->items + errors->count; error++) {
        Match wanted;
        if (!pattern_find("^undefined reference to `([^(<]* )?(([A-Za-z0-9_:]+)([(<].*)?)`$", error->message,
                          &wanted))
            continue;
        if (wanted.group[4][0] == '<')
            explain_template(error, wanted.group[3], warnings);
        else
            explain_other_linkage(error, objects, wanted.group[2], wanted.group[3]);
    }
}
