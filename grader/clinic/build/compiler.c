/* nvcc splits its options at commas, and starts its steps through a shell with little quoting. So no path of
 * the user's is put on its command line unless it is plain. */
#include "clinic/build/compiler.h"

#include "base/text.h"
#include "clinic/build/toolchain.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/room.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool is_plain(const char *path) { return !strpbrk(path, "$`\"\\,\n"); }

/* The tool is named through a link called $VARIABLE. nvcc follows the link, and the shell expands the name,
 * and both arrive at the tool's folder. */
static const char *tool_for_nvcc(Command *command, const char *tool, const char *variable) {
    if (is_plain(tool)) return tool;
    WORDS_ADD(&command->environment, format_text("%s=%s", variable, folder_of(tool)));
    if (symlink(folder_of(tool), format_text("%s/$%s", command->folder, variable)) != 0)
        heed_advice(temporary_folder_fails(strerror(errno)));
    return format_text("$%s/%s", variable, name_of(tool));
}

static void write_beside(const Command *command, const char *name, const char *text) {
    write_file(format_text("%s/%s", command->folder, name), text, strlen(text));
}

/* gcc reads these from a file, in which a backslash quotes any character. */
static const char *quoted_for_gcc(const Words *flags) {
    const char *text = "";
    for (size_t i = 0; i < flags->count; i++) {
        char *quoted = allocate(2 * strlen(flags->items[i]) + 1, 1), *end = quoted;
        for (const char *letter = flags->items[i]; *letter; letter++) *end++ = '\\', *end++ = *letter;
        text = format_text("%s%s\n", text, quoted);
    }
    return text;
}

/* A file that only includes the source leaves every place in the messages and the line tables as it is. */
static const char *source_for_nvcc(const Command *command, const char *source) {
    if (is_plain(source)) return source;
    if (strchr(source, '\n') || (strchr(source, '"') && strchr(source, '>')))
        fail("nvcc cannot read a file with such a path: %s. Rename it, or move it to another folder", source);
    write_beside(command, "source.cu",
                 format_text(strchr(source, '"') ? "#include <%s>\n" : "#include \"%s\"\n", source));
    return "source.cu";
}

static Command command_in(const char *folder, const Words *words) {
    Command command = {.folder = folder};
    WORDS_ADD(&command.environment, "LC_ALL=C", "TMPDIR=.");
    words_extend(&command.words, words);
    return command;
}

Command nvcc_command(const Words *words, const char *folder) {
    Command command = command_in(folder, words);
    command.words.items[0] = tool_for_nvcc(&command, command.words.items[0], "CLINIC_NVCC");
    WORDS_ADD(&command.words, "-ccbin", tool_for_nvcc(&command, toolchain()->cxx, "CLINIC_CXX"));
    return command;
}

Command compiler_command(const Recipe *recipe, const char *folder) {
    Command command =
        recipe->is_cuda ? nvcc_command(&recipe->words, folder) : command_in(folder, &recipe->words);
    const char *source = recipe->source;
    if (recipe->is_cuda) {
        write_beside(&command, "flags", quoted_for_gcc(&recipe->preprocessor));
        WORDS_ADD(&command.words, "-Xcompiler", "@flags");
        source = source_for_nvcc(&command, source);
    } else {
        words_extend(&command.words, &recipe->preprocessor);
    }
    WORDS_ADD(&command.words, "-MD", "-MF", RULE_FILE, "-MT", "object", "-c", source, "-o", OBJECT_FILE);
    if (recipe->is_foreign)
        jail_enclose(&command, &(Jail){.readable = recipe->readable, .temporary = folder});
    return command;
}
