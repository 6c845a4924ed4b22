#include "class/book/weights.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "clinic/system/pattern.h"
#include "clinic/system/trouble.h"

#include <string.h>

enum { PERCENT = 100 };
static const char *const part_names[MARK_PARTS] = {"check", "tune", "diagnosis"};

Weights weights_read(const char *text) {
    Weights weights = {{[PART_CHECK] = text ? 0 : 1}};
    for (char *rest = text ? format_text("%s", text) : NULL, *item; (item = strsep(&rest, ","));) {
        Match setting;
        bool is_sound = pattern_find("^ *([a-z]+) *= *([0-9]{1,6}(\\.[0-9]+)?)%? *$", item, &setting);
        MarkPart part = 0;
        while (is_sound && part < MARK_PARTS && !same_text(part_names[part], setting.group[1])) part++;
        if (!is_sound || part == MARK_PARTS || weights.of[part] > 0 ||
            !read_number(setting.group[2], &weights.of[part]))
            fail("--weights takes check, tune and diagnosis once each, as in check=70,tune=10,diagnosis=20, "
                 "and not \"%s\"",
                 item);
    }
    if (weights.of[PART_CHECK] <= 0)
        fail("--weights must give the check a weight above 0, as in check=80,diagnosis=20");
    return weights;
}

bool has_other_parts(Weights weights) { return weights.of[PART_TUNE] > 0 || weights.of[PART_DIAGNOSIS] > 0; }

double weighted_mark(Weights weights, const double parts[static MARK_PARTS], const char **account) {
    double all = 0, sum = 0;
    for (MarkPart part = 0; part < MARK_PARTS; part++) all += weights.of[part];
    *account = NULL;
    if (!has_other_parts(weights)) return parts[PART_CHECK];
    for (MarkPart part = 0; part < MARK_PARTS; part++) {
        if (weights.of[part] <= 0) continue;
        sum += weights.of[part] * parts[part];
        *account = joined(*account, ", ",
                          format_text("%s %s counts %s%%", part_names[part], number_text(parts[part]),
                                      number_text(PERCENT * weights.of[part] / all)));
    }
    return sum / all;
}
