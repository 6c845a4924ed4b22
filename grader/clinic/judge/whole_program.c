#include "clinic/judge/whole_program.h"

#include "base/fields.h"
#include "base/text.h"
#include "clinic/judge/authored.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/pattern.h"
#include "clinic/system/process.h"
#include "clinic/system/trouble.h"

#include <string.h>
#include <sys/stat.h>

enum { MOST_SECONDS = 900, MOST_LAB_FILES = 1000, LARGEST_LAB_FILE = 64 << 20 };

/* The first may also stand at the top, for every case. */
static const char shared_keys[] =
    "ranks inputs output tolerance exact ignore any_order time_limit kernel_bytes",
                  own_keys[] =
                      "arguments stdin expected inputs output tolerance exact ignore any_order time_limit",
                  lab_keys[] =
                      "format title files cases settings tune sharing_bytes given reference flags notes";

/* A lone text counts as a list of one, and a whole number as its digits. */
static Words read_texts(const json_t *object, const char *key, const char *where) {
    const json_t *list = json_object_get(object, key);
    Words texts = {0};
    WORDS_ADD(&texts, json_string_value(list));
    bool is_sound = !list || json_is_string(list) || json_is_array(list);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        is_sound &= json_is_string(item) || json_is_integer(item);
        WORDS_ADD(&texts,
                  json_is_integer(item) ? json_dumps(item, JSON_ENCODE_ANY) : json_string_value(item));
    }
    if (!is_sound) fail("%s: \"%s\" must list texts, each in quotes, as in [\"a\", \"b\"]", where, key);
    return texts;
}

static bool stays_inside(const char *name) {
    return *name && !pattern_find("^/|^\\./*$|(^|/)\\.\\.(/|$)", name, NULL);
}

/* The path of a file or a folder, or NULL. */
static const char *locate(const char *name, const Words *folders) {
    for (size_t i = 0; i < folders->count && stays_inside(name); i++) {
        const char *path = format_text("%s/%s", folders->items[i], name);
        if (is_file(path) || is_folder(path)) return real_path(path);
    }
    return NULL;
}

static void add_files(LabFiles *files, const char *name, const char *path, const char *where) {
    while (starts_with(name, "./")) name += strlen("./");
    Words inside = is_folder(path) ? folder_entries(path) : (Words){0};
    for (size_t i = 0; i < inside.count; i++)
        add_files(files, joined(name, ends_with(name, "/") ? "" : "/", name_of(inside.items[i])),
                  real_path(inside.items[i]), where);
    struct stat status;
    if (!is_file(path) || stat(path, &status) != 0) return;
    if (status.st_size > LARGEST_LAB_FILE)
        fail("%s: %s is larger than %d MiB", where, name, LARGEST_LAB_FILE >> 20);
    if (files->count == MOST_LAB_FILES) fail("%s names more than %d files", where, MOST_LAB_FILES);
    for (size_t i = 0; i < files->count; i++)
        if (same_text(files->items[i].name, name)) return;
    LIST_ADD(*files, (LabFile){name, path});
}

static LabFiles read_files(const json_t *object, const char *key, const Words *folders, const char *where) {
    Words names = read_texts(object, key, where);
    LabFiles files = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = locate(name, folders);
        if (!stays_inside(name))
            fail("%s: \"%s\" must name a file inside the lab's folder, and not \"%s\"", where, key, name);
        if (!path)
            fail("%s: \"%s\" names the file \"%s\", which is not in %s", where, key, name, folders->items[0]);
        add_files(&files, name, path, where);
    }
    return files;
}

static LabFile read_one_file(const json_t *object, const char *key, const Words *folders, const char *where) {
    LabFiles files = read_files(object, key, folders, where);
    if (json_object_get(object, key) && is_folder(locate(text_at(object, key), folders)))
        fail("%s: \"%s\" must name a file, and \"%s\" is a folder", where, key, text_at(object, key));
    return files.count ? files.items[0] : (LabFile){0};
}

static UserFlags read_flags(const json_t *manifest, const char *path) {
    Words words = read_texts(manifest, "flags", path);
    UserFlags flags = {0};
    for (size_t i = 0; i < words.count;) {
        CompilerFlag flag = compiler_flag_at(&words, i);
        Words own = {words.items + i, words.count - i, 0};
        if (flag.role == FLAG_FOLDER && flag.value && *flag.value != '/') {
            own = (Words){0};
            WORDS_ADD(&own, "-I", format_text("%s/%s", folder_of(path), flag.value));
        }
        if (strchr(words.items[i], ' ') && flag.role != FLAG_MACRO)
            fail("%s: in \"flags\" each word has its own quotes, as in [\"-DN=4\", \"-lm\"]", path);
        if (!user_flags_take(&flags, &own, 0))
            fail("%s: \"flags\" has \"%s\", which is no flag of gcc or nvcc that the kit knows", path,
                 words.items[i]);
        i += flag.words;
    }
    return flags;
}

WholeProgram *whole_program_read(const char *path, json_t *manifest) {
    Words folders = {0};
    WORDS_ADD(&folders, folder_of(path));
    WholeProgram *program = allocate(1, sizeof *program);
    *program = (WholeProgram){read_files(manifest, "given", &folders, path),
                              read_files(manifest, "reference", &folders, path), read_flags(manifest, path),
                              json_pack("{si}", "ranks", 1)};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(manifest, key, value) {
        if (has_word(shared_keys, key))
            json_object_set(program->defaults, key, value);
        else if (!has_word(lab_keys, key))
            fail("%s: nothing reads the key \"%s\" at the top. The keys there are: %s %s", path, key,
                 lab_keys, shared_keys);
    }
    return program;
}

/* An argument may be a file's name, or end with one as --input=a.txt does. */
static void add_named_files(ProgramCase *one, const Words *folders, const char *where) {
    for (size_t i = 0; i < one->arguments.count; i++) {
        const char *name = one->arguments.items[i];
        if (!locate(name, folders) && strchr(name, '=')) name = strchr(name, '=') + 1;
        if (locate(name, folders)) add_files(&one->files, name, locate(name, folders), where);
    }
    if (one->output) program_case_withhold(one, locate(one->output, folders));
}

ProgramCase *program_case_read(json_t *written, json_t *keys, const Words *folders, const char *where) {
    ProgramCase *one = allocate(1, sizeof *one);
    const char *file = NULL, *key = NULL;
    int any_order = 0;
    json_error_t error;
    if (json_unpack_ex(keys, &error, 0, "{s?s s?s s?s s?F s?b s?i}", "stdin", &file, "expected", &file,
                       "output", &one->output, "tolerance", &one->rules.tolerance, "any_order", &any_order,
                       "time_limit", &one->seconds) != 0)
        fail("%s: %s", where, plain_json_error(keys, &error));
    if (one->rules.tolerance < 0 || one->rules.tolerance >= 1)
        fail("%s: \"tolerance\" is a fraction from 0 to below 1, such as 1e-5", where);
    if (json_object_get(keys, "time_limit") && (one->seconds < 1 || one->seconds > MOST_SECONDS))
        fail("%s: \"time_limit\" is in seconds, from 1 to %d", where, MOST_SECONDS);
    if (one->output && !stays_inside(one->output))
        fail("%s: \"output\" must name a file inside the program's working folder", where);
    if (strchr(text_at(keys, "arguments"), ' '))
        fail("%s: in \"arguments\" each word has its own quotes, as in [\"5\", \"in.txt\"]", where);
    one->written = written;
    one->arguments = read_texts(keys, "arguments", where);
    one->input = read_one_file(keys, "stdin", folders, where);
    one->expected = read_one_file(keys, "expected", folders, where);
    one->files = read_files(keys, "inputs", folders, where);
    one->rules.ignored = read_texts(keys, "ignore", where);
    one->rules.exact = read_texts(keys, "exact", where);
    one->rules.any_order = any_order;
    one->states_order = json_object_get(keys, "any_order");
    if (words_hold(&one->rules.ignored, ""))
        fail("%s: an empty text in \"ignore\" would ignore every line", where);
    add_named_files(one, folders, where);
    void *next = NULL;
    json_t *value = NULL;
    json_object_foreach_safe(keys, next, key, value) {
        if (has_word(own_keys, key)) json_object_del(keys, key);
    }
    return one;
}

json_t *program_case_summary(const ProgramCase *program_case) {
    const char *arguments = NULL;
    for (size_t i = 0; i < program_case->arguments.count; i++)
        arguments = joined(arguments, " ", shell_word(program_case->arguments.items[i]));
    return json_pack("{ss* ss*}", "arguments", arguments, "stdin", program_case->input.name);
}

void program_case_withhold(ProgramCase *program_case, const char *path) {
    LabFiles *files = &program_case->files;
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++)
        if (!path || !(same_text(files->items[i].path, path) || path_within(files->items[i].path, path)))
            files->items[kept++] = files->items[i];
    files->count = kept;
}

void program_case_set_expected(const ProgramCase *program_case, const char *name) {
    json_object_set_new(program_case->written, "expected", json_string(name));
}

void program_case_allow_any_order(ProgramCase *program_case) {
    program_case->rules.any_order = true;
    json_object_set_new(program_case->written, "any_order", json_true());
}
