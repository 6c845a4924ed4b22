#include "clinic/course/diagnosis.h"

#include "clinic/course/starter.h"
#include "clinic/system/paths.h"

#include <ctype.h>

size_t bugs_to_diagnose(const char *lab_folder) {
    Starter starter = starter_open(lab_folder);
    return starter.bugs.count + starter.withheld_bugs;
}

const char *diagnosis_form(const char *lab_folder) {
    if (bugs_to_diagnose(lab_folder) == 0)
        return format_text("# My account of %s\n\nHow it works:\n\nWhat went wrong on the way:\n\nHow I know "
                           "that it is right:\n",
                           name_of(lab_folder));
    const char *form =
        format_text("# My diagnosis of %s\n\nA sentence or two for each question, in any order of "
                    "the bugs.\n",
                    name_of(lab_folder));
    for (size_t bug = 1, count = bugs_to_diagnose(lab_folder); bug <= count; bug++)
        form =
            format_text("%s\n## Bug %zu\n\nWhat I saw:\n\nWhy it happened:\n\nHow I cured it:\n", form, bug);
    return form;
}

/* Deleting from the form adds nothing, so the text is looked for within the form, letter by letter. */
bool diagnosis_is_written(const char *text, const char *form) {
    for (; *text; text++) {
        if (isspace((unsigned char)*text)) continue;
        while (*form && *form != *text) form++;
        if (!*form++) return true;
    }
    return false;
}
