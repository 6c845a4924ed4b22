/* Takes call stacks and turns them into lines. Taking one only follows frame pointers; the program's own
 * debug information is opened when the first line is asked for, and each address is resolved once. */
#include "rank/host/site.h"

#include "base/memory.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

extern const char program_start[] __asm__("__executable_start"), program_end[] __asm__("etext");

typedef struct {
    Site site;
    int depth;
} Trail;

static bool trail_add(Trail *trail, uintptr_t address) {
    if (address > (uintptr_t)program_start && address <= (uintptr_t)program_end)
        trail->site.returns[trail->depth++] = (uint32_t)address;
    return trail->depth < SITE_DEPTH;
}

static uintptr_t stack_top(void) {
    static _Thread_local uintptr_t top;
    pthread_attr_t attributes;
    if (!top && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *bottom = NULL;
        size_t size = 0;
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
        top = (uintptr_t)bottom + size;
    }
    return top;
}

typedef struct HostFrame {
    const struct HostFrame *caller;
    uintptr_t return_address;
} HostFrame;

__attribute__((noinline)) Site site_here(void) {
    Trail trail = {0};
    uintptr_t top = stack_top();
    const HostFrame *frame = __builtin_frame_address(0);
    while (trail_add(&trail, frame->return_address)) {
        uintptr_t next = (uintptr_t)frame->caller;
        if (next <= (uintptr_t)frame || next > top - sizeof(HostFrame) || next % sizeof(void *)) break;
        frame = frame->caller;
    }
    return trail.site;
}

static _Unwind_Reason_Code add_unwound(struct _Unwind_Context *context, void *trail) {
    int interrupted = 0; /* then the address is of the instruction itself, and not of the one after it */
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    return trail_add(trail, address + (interrupted != 0)) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

Site site_unwound(void) {
    Trail trail = {0};
    _Unwind_Backtrace(add_unwound, &trail);
    return trail.site;
}

static _Unwind_Reason_Code look_for_library(struct _Unwind_Context *context, void *wanted) {
    const char **library = wanted;
    Dl_info found;
    if (!dladdr((void *)_Unwind_GetIP(context), &found) || !strstr(basename(found.dli_fname), *library))
        return _URC_NO_REASON;
    *library = NULL;
    return _URC_END_OF_STACK;
}

bool called_through(const char *library) {
    _Unwind_Backtrace(look_for_library, (void *)&library);
    return !library;
}

Site site_of(void *const *returns, size_t count) {
    Trail trail = {0};
    for (size_t i = 0; i < count && trail_add(&trail, (uintptr_t)returns[i]); i++) continue;
    return trail.site;
}

/* The best line among those that one address stands for: its own, and the calls inlined around it. */
typedef struct {
    uint32_t address;
    Place place;
    Owner owner;
} Blame;

static void consider(Blame *blame, Dwarf_Die *unit, Place place) {
    if (!place.file || !place.line) return;
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    bool relative = place.file[0] != '/' && folder;
    char *file = format_text("%s%s%s", relative ? folder : "", relative ? "/" : "", place.file);
    Owner owner = file_owner(file);
    if (owner > blame->owner) {
        blame->owner = owner;
        blame->place = (Place){file_path(file), place.line, place.column};
    }
    free(file);
}

static int number_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return (int)number;
}

/* Innermost first. A scope without the address is searched too: a lambda's code lies outside its parent's. */
static bool consider_inlined(Blame *blame, Dwarf_Die *unit, Dwarf_Die *scope) {
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        bool holds = dwarf_haspc(&child, blame->address - 1) > 0;
        if (!consider_inlined(blame, unit, &child) && !holds) continue;
        Dwarf_Files *files = NULL;
        if (dwarf_tag(&child) == DW_TAG_inlined_subroutine && dwarf_getsrcfiles(unit, &files, NULL) == 0)
            consider(blame, unit,
                     (Place){dwarf_filesrc(files, (size_t)number_of(&child, DW_AT_call_file), NULL, NULL),
                             number_of(&child, DW_AT_call_line), number_of(&child, DW_AT_call_column)});
        return true;
    }
    return false;
}

Dwarf *program_debug_information(void) {
    static Dwarf *program;
    if (!program) program = dwarf_begin(open("/proc/self/exe", O_RDONLY | O_CLOEXEC), DWARF_C_READ);
    return program;
}

static Blame resolve(uint32_t address) {
    Dwarf *program = program_debug_information();
    Blame blame = {.address = address};
    Dwarf_Die unit;
    if (!program || !dwarf_addrdie(program, address - 1, &unit)) return blame;
    Dwarf_Line *line = dwarf_getsrc_die(&unit, address - 1);
    if (line) {
        Place place = {.file = dwarf_linesrc(line, NULL, NULL)};
        dwarf_lineno(line, &place.line);
        dwarf_linecol(line, &place.column);
        consider(&blame, &unit, place);
    }
    if (blame.owner != OWNER_STUDENT) consider_inlined(&blame, &unit, &unit);
    return blame;
}

Place site_place(const Site *site) {
    static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    static Blame resolved[4093];
    Blame best = {0};
    pthread_mutex_lock(&lock);
    for (int i = 0; i < SITE_DEPTH && site->returns[i] && best.owner != OWNER_STUDENT; i++) {
        Blame *blame = &resolved[site->returns[i] % COUNT_OF(resolved)];
        if (blame->address != site->returns[i]) *blame = resolve(site->returns[i]);
        if (blame->owner > best.owner) best = *blame;
    }
    pthread_mutex_unlock(&lock);
    return best.place;
}

uint32_t site_innermost_with_line(const Site *site) {
    for (int i = 0; i < SITE_DEPTH && site->returns[i]; i++)
        if (site_place(&(Site){{site->returns[i]}}).file) return site->returns[i];
    return 0;
}

Place site_caller(void) {
    Site site = site_here();
    return site_place(&site);
}
