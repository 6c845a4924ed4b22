/* Device memory as MPI sees it. Each back end defines these. MPI works on a *mirror*, which is host memory
 * that stands for an allocation: on the simulator the very bytes, and on a GPU a copy that is brought up to
 * date around each use. */
#ifndef CLINIC_RANK_QUEUE_DEVICE_BUFFERS_H
#define CLINIC_RANK_QUEUE_DEVICE_BUFFERS_H

#include "rank/host/pointer.h"

char *device_mirror(const Allocation *allocation);

/* One MPI operation's hold on device memory, from its start to its completion. */
typedef struct DeviceUse DeviceUse;
DeviceUse *device_use_begin(const char *call, const Site *site);
void device_use_add(DeviceUse *use, uintptr_t address, size_t size, bool writes);
void device_use_end(DeviceUse *use);

/* For a window, which other ranks write at times of their own: brings the mirror and the device level. */
void device_window_sync(uintptr_t address, size_t size);

#endif
