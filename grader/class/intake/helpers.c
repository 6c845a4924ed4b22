#include "class/intake/helpers.h"

#include "base/text.h"
#include "clinic/course/given.h"
#include "clinic/system/paths.h"

#include <string.h>

typedef struct {
    const Student *student;
    const Sent *anchor;
    const char *folder; /* the anchor's, with its slash; or empty */
    const Parcel *chosen;
} SentFolder;

static const char *name_within(const SentFolder *folder, const Sent *sent) {
    bool is_within =
        !sent->item.is_folder && sent != folder->anchor && starts_with(sent->item.path, folder->folder);
    return is_within ? sent->item.path + strlen(folder->folder) : NULL;
}

/* Of the uploads that have such a file, the latest. */
static const Sent *sent_as(const SentFolder *folder, const char *name) {
    const Sent *latest = NULL;
    for (size_t i = 0; i < folder->student->sent.count; i++) {
        const Sent *sent = &folder->student->sent.items[i];
        if (same_text(name_within(folder, sent), name) && (!latest || sent->order > latest->order))
            latest = sent;
    }
    return latest;
}

static const char *read_sent(const void *subject, const char *name) {
    const SentFolder *folder = subject;
    const ParcelFile *own = parcel_find(folder->chosen, name);
    if (own) return own->bytes;
    const Sent *sent = sent_as(folder, name);
    return !sent ? NULL : sent->item.bytes ? sent->item.bytes : "";
}

static Words list_sent(const void *subject, const char *place) {
    const SentFolder *folder = subject;
    Words names = {0};
    for (size_t i = 0; i < folder->student->sent.count; i++) {
        const char *name = name_within(folder, &folder->student->sent.items[i]);
        if (name && same_text(name, joined(place, "/", name_of(name)))) WORDS_ADD(&names, name_of(name));
    }
    return names;
}

Helpers helpers_beside(const Student *student, const Sent *anchor, const char *lab_folder,
                       const Parcel *chosen) {
    const char *path = anchor->item.path;
    const SentFolder folder = {student, anchor, format_text("%.*s", (int)(name_of(path) - path), path),
                               chosen};
    Helpers helpers = {0};
    if (student->sent.count == 1) return helpers;
    Words names = answer_names(lab_folder, &(StudentFolder){read_sent, list_sent, &folder});
    for (size_t i = chosen->count; i < names.count; i++)
        LIST_ADD(helpers, (Helper){names.items[i], sent_as(&folder, names.items[i])});
    return helpers;
}
