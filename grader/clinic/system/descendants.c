#include "clinic/system/descendants.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The fields of /proc/PID/stat, numbered as in proc(5). */
enum { PARENT = 4, SESSION = 6, FIRST_TIME = 14, LAST_TIME = 17, RESIDENT_PAGES = 24 };

static bool read_process(int proc, const char *id, Descendant *process) {
    char text[1024];
    snprintf(text, sizeof text, "%s/stat", id);
    int file = openat(proc, text, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    char *cursor = strrchr(text, ')'); /* the name before it may hold anything */
    if (!cursor || strlen(cursor) < 4) return false;

    *process = (Descendant){.id = (pid_t)strtol(id, NULL, 10), .awake = cursor[2] == 'R' || cursor[2] == 'D'};
    cursor += 3;
    for (int field = PARENT; field <= RESIDENT_PAGES; field++) {
        int64_t value = strtoll(cursor, &cursor, 10);
        if (field == PARENT) process->parent = (pid_t)value;
        if (field == SESSION) process->session = (pid_t)value;
        if (field >= FIRST_TIME && field <= LAST_TIME)
            process->cpu_seconds += (double)value / (double)sysconf(_SC_CLK_TCK);
        if (field == RESIDENT_PAGES) process->resident_bytes = value * sysconf(_SC_PAGESIZE);
    }
    return true;
}

static Descendants list_everything(void) {
    Descendants all = {0};
    DIR *proc = opendir("/proc");
    if (!proc) return all;
    for (const struct dirent *entry; (entry = readdir(proc));) {
        Descendant process;
        if (isdigit((unsigned char)entry->d_name[0]) && read_process(dirfd(proc), entry->d_name, &process))
            LIST_ADD(all, process);
    }
    closedir(proc);
    return all;
}

Descendants descendants_list(void) {
    Descendants all = list_everything(), ours = {0};
    for (size_t next = 0; next <= ours.count && ours.count < all.count; next++) {
        pid_t parent = next == 0 ? getpid() : ours.items[next - 1].id;
        for (size_t i = 0; i < all.count; i++)
            if (all.items[i].parent == parent) LIST_ADD(ours, all.items[i]);
    }
    free(all.items);
    return ours;
}

void descendants_end(void) {
    while (waitpid(-1, NULL, WNOHANG) >= 0) {
        Descendants ours = descendants_list();
        for (size_t i = 0; i < ours.count; i++) kill(ours.items[i].id, SIGKILL);
        for (size_t i = 0; i < ours.count; i++) waitpid(ours.items[i].id, NULL, 0);
        free(ours.items);
        if (ours.count == 0) break;
    }
}
