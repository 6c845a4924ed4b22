#include "clinic/doctor/exam.h"

#include "clinic/system/files.h"
#include "clinic/system/pattern.h"
#include "clinic/system/room.h"
#include "clinic/system/scratch.h"

#include <string.h>

static Advice shortage;

Advice trial_shortage(void) { return shortage; }

const char *trial_file(const char *name, const char *text) {
    const char *path = format_text("%s/%s", scratch_folder("trial"), name);
    write_file(path, text, strlen(text));
    return path;
}

/* Through timeout, so that a program which cannot start or never ends is a result like any other. */
bool trial_run(Command command, const char **said) {
    Words words = {0};
    WORDS_ADD(&words, "timeout", "--foreground", "120");
    words_extend(&words, &command.words);
    command.words = words;
    WORDS_ADD(&command.environment, "LC_ALL=C");
    int status = 0;
    *said = process_capture(command, &status);
    if (status != 0 && !shortage.trouble) shortage = room_complaint(*said);
    return status == 0;
}

const char *trial_complaint(const char *said) {
    Match match;
    if (pattern_find("^.*([Ee]rror|ERROR|fatal|cannot|failed).*$", said, &match) ||
        pattern_find("^.+$", said, &match))
        return format_text("%s", match.group[0]);
    return "it said nothing";
}
