#include "class/intake/received.h"

#include "base/fields.h"
#include "base/text.h"
#include "class/basics/disk.h"
#include "class/basics/text.h"
#include "clinic/system/files.h"
#include "clinic/system/trouble.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { RECEIVED_FORMAT = 1 };

static char *list_path(const char *store) { return format_text("%s/received.json", store); }
static char *file_path(const char *store, const char *hash) { return format_text("%s/sent/%s", store, hash); }

bool received_is_kept(const char *store) { return is_file(list_path(store)); }

static const char *text_or_null(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* Copies of the kit have most of their files in common, so each is read once, into `files`. */
static Sent sent_from(const json_t *json, const char *store, Parcel *files, json_t *places) {
    Sent sent = {.item = {.path = text_at(json, "path"),
                          .refusal = text_or_null(json, "refusal"),
                          .modified = (time_t)number_at(json, "modified")},
                 .upload = text_at(json, "upload"),
                 .order = json_integer_value(json_object_get(json, "order")),
                 .arrival = {(time_t)number_at(json, "time"), int_at(json, "flag")}};
    const char *hash = text_or_null(json, "hash");
    if (!hash) return sent;
    size_t place = json_object_get(places, hash) ? count_at(places, hash) : files->count;
    if (place >= files->count) {
        json_object_set_new(places, hash, json_integer((json_int_t)place));
        LIST_ADD(*files, parcel_read(hash, file_path(store, hash)));
    }
    const ParcelFile *file = &files->items[place];
    sent.item.bytes = file->bytes;
    sent.item.size = file->size;
    return sent;
}

Students received_read(const char *store) {
    Students received = {0};
    if (!received_is_kept(store)) return received;
    json_t *json = json_load_file(list_path(store), 0, NULL), *places = json_object();
    if (int_at(json, "format") != RECEIVED_FORMAT)
        fail("%s is damaged, or is a later version's. It lists all that students have sent",
             list_path(store));
    const json_t *senders = json_object_get(json, "senders");
    Parcel files = {0};
    for (size_t i = 0; i < json_array_size(senders); i++) {
        const json_t *one = json_array_get(senders, i), *sent = json_object_get(one, "sent");
        Student student = {.id = text_at(one, "id"),
                           .name = text_at(one, "name"),
                           .other_id = text_or_null(one, "other_id"),
                           .shared_start = text_or_null(one, "shared_start"),
                           .is_anonymous = flag_at(one, "anonymous"),
                           .is_withdrawn = flag_at(one, "withdrawn"),
                           .labs = words_at(one, "labs"),
                           .layout = int_at(one, "layout"),
                           .origin = text_at(one, "origin")};
        for (size_t j = 0; j < json_array_size(sent); j++)
            LIST_ADD(student.sent, sent_from(json_array_get(sent, j), store, &files, places));
        LIST_ADD(received, student);
    }
    return received;
}

static json_t *kept_sent(const Sent *sent, const char *store) {
    const Item *item = &sent->item;
    const char *hash = item->bytes ? hash_bytes(item->bytes, item->size) : NULL;
    if (hash && !is_file(file_path(store, hash))) save_bytes(file_path(store, hash), item->bytes, item->size);
    return json_pack("{so so ss* ss* sI sI sI si}", "path", json_lenient_string(item->path), "upload",
                     json_lenient_string(sent->upload), "hash", hash, "refusal", item->refusal, "modified",
                     (json_int_t)item->modified, "order", (json_int_t)sent->order, "time",
                     (json_int_t)sent->arrival.time, "flag", (int)sent->arrival.flag);
}

json_t *received_forgotten(const char *store) {
    json_t *json = json_load_file(list_path(store), 0, NULL), *forgotten = json_object();
    json_object_update(forgotten, json_object_get(json, "forgotten"));
    json_decref(json);
    return forgotten;
}

void received_save(const char *store, const Students *received, json_t *forgotten) {
    json_t *senders = json_array();
    for (const Student *one = received->items; one < received->items + received->count; one++) {
        json_t *sent = json_array();
        for (size_t i = 0; i < one->sent.count; i++)
            if (!one->sent.items[i].item.is_folder || one->sent.items[i].item.refusal)
                json_array_append_new(sent, kept_sent(&one->sent.items[i], store));
        json_array_append_new(
            senders, json_pack("{so so ss* ss* sb sb si ss so so}", "id", json_lenient_string(one->id),
                               "name", json_lenient_string(one->name), "other_id", one->other_id,
                               "shared_start", one->shared_start, "anonymous", one->is_anonymous, "withdrawn",
                               one->is_withdrawn, "layout", (int)one->layout, "origin", one->origin, "labs",
                               words_to_json(&one->labs), "sent", sent));
    }
    json_t *json =
        json_pack("{si so sO}", "format", RECEIVED_FORMAT, "senders", senders, "forgotten", forgotten);
    save_json(list_path(store), json);
    json_decref(json);
}

static bool has_file(const Student *student, const Sent *sent) {
    const Item *item = &sent->item;
    for (const Sent *own = student->sent.items; own < student->sent.items + student->sent.count; own++)
        if (own->order == sent->order && own->item.size == item->size && !own->item.bytes == !item->bytes &&
            same_text(own->item.path, item->path) &&
            (!item->bytes || memcmp(own->item.bytes, item->bytes, item->size) == 0))
            return true;
    return false;
}

static bool has_all_files(const Student *student, const Student *of) {
    for (const Sent *sent = of->sent.items; sent < of->sent.items + of->sent.count; sent++)
        if ((sent->item.bytes || sent->item.refusal) && !has_file(student, sent)) return false;
    return true;
}

static int64_t latest_order(const Student *student) {
    int64_t latest = 0;
    for (size_t i = 0; i < student->sent.count; i++)
        if (student->sent.items[i].order > latest) latest = student->sent.items[i].order;
    return latest;
}

static bool is_same_sender(const Student *a, const Student *b) {
    return a->layout == b->layout && same_text(a->id, b->id);
}

/* The entry that `student` only repeats, or NULL. A folder that has gone back to what it once held has
 * changed all the same, and so has any file that the instructor gives by itself. */
static Student *repeated_entry(const Students *received, const Student *student) {
    Student *same = NULL;
    for (size_t i = received->count; i-- > 0 && student->layout != LAYOUT_ONE_STUDENT;) {
        Student *entry = &received->items[i];
        if (!is_same_sender(entry, student)) continue;
        bool is_equal = has_all_files(entry, student) && has_all_files(student, entry);
        if (is_equal && !same) same = entry;
        if (same_text(entry->origin, student->origin)) return is_equal ? entry : same;
    }
    return same;
}

static void add_sender(Students *received, const Student *student) {
    Student *repeated = repeated_entry(received, student);
    if (repeated) {
        Words labs = repeated->labs;
        *repeated = *student;
        repeated->labs = labs;
        return;
    }
    /* Where a platform numbers or dates its uploads, that says which is the later. */
    size_t place = 0;
    while (place < received->count && !(is_same_sender(&received->items[place], student) &&
                                        latest_order(&received->items[place]) > latest_order(student)))
        place++;
    LIST_ADD(*received, *student);
    memmove(&received->items[place + 1], &received->items[place],
            (received->count - 1 - place) * sizeof(Student));
    received->items[place] = *student;
}

void received_add(Students *received, const Students *senders) {
    if (senders->count == 0) return;
    const Student *first = &senders->items[0];
    for (Student *entry = received->items; entry < received->items + received->count; entry++) {
        if (entry->layout != LAYOUT_FOLDERS || !same_text(entry->origin, first->origin)) continue;
        entry->is_withdrawn = true;
        for (size_t i = 0; i < senders->count; i++)
            if (is_same_sender(entry, &senders->items[i])) entry->is_withdrawn = false;
    }
    for (size_t i = 0; i < senders->count; i++) add_sender(received, &senders->items[i]);
}

void received_mark_other_labs(Students *received, const Words *labs) {
    for (Student *entry = received->items; entry < received->items + received->count; entry++) {
        entry->is_for_other_labs = entry->labs.count > 0 && labs->count > 0;
        for (size_t i = 0; i < labs->count; i++)
            entry->is_for_other_labs &= !words_hold(&entry->labs, labs->items[i]);
    }
}

const char *received_fingerprint(const Student *sender) {
    const char *print = format_text("%d %s", (int)sender->layout, sender->id);
    for (const Sent *sent = sender->sent.items; sent < sender->sent.items + sender->sent.count; sent++)
        if (sent->item.bytes)
            print = hash_text(format_text("%s %s %" PRId64, print,
                                          hash_bytes(sent->item.bytes, sent->item.size), sent->order));
    return hash_text(print);
}

void received_note_labs(Students *received, const Words *labs) {
    for (Student *entry = received->items; entry < received->items + received->count; entry++)
        for (size_t i = 0; entry->is_given_now && i < labs->count; i++)
            if (!words_hold(&entry->labs, labs->items[i])) WORDS_ADD(&entry->labs, labs->items[i]);
}
