#include "clinic/launch/supervisor.h"

#include "base/text.h"
#include "clinic/system/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *supervisor_orders(const char *folder, int rank) { return format_text("%s/orders-%d", folder, rank); }

void supervisor_instruct(const char *folder, int rank, const SupervisorChannels *channels,
                         const Words *command) {
    char *orders = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&orders, &size);
    if (!stream) out_of_memory();
    fwrite(channels, sizeof *channels, 1, stream);
    for (size_t i = 0; i < command->count; i++)
        fwrite(command->items[i], strlen(command->items[i]) + 1, 1, stream);
    fclose(stream);
    write_file(supervisor_orders(folder, rank), orders, size);
    free(orders);
}
