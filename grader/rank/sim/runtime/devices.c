/* Choosing a device, and which devices may reach each other's memory. */
#include "rank/sim/runtime/runtime.h"

#include "base/phrase.h"
#include "rank/host/probe.h"
#include "rank/queue/sharing.h"

#include <stdlib.h>
#include <string.h>

static _Thread_local int current;
static uint32_t peers[MOST_DEVICES];
static unsigned device_flags;

/* A function that enables peer access is called again in the next case. */
static void begin_case(void) { memset(peers, 0, sizeof peers); }
__attribute__((constructor)) static void install(void) { probe_listen(PROBE_CASE_BEGIN, begin_case); }

/* The node's devices that CUDA_VISIBLE_DEVICES leaves, up to its first entry that is none. A lab's marks must
 * not depend on the environment. */
static int visible[MOST_DEVICES], visible_count = -1;

static void find_visible_devices(void) {
    int count = conditions_devices(&probe_settings()->conditions);
    const char *list = probe_settings()->seconds ? getenv("CUDA_VISIBLE_DEVICES") : NULL;
    if (count < 1 || count > MOST_DEVICES)
        probe_unsupported((Place){0}, "more than %d simulated devices", MOST_DEVICES);
    for (visible_count = 0; visible_count < count; visible_count++) {
        char *end = NULL;
        long device = list ? strtol(list, &end, 10) : visible_count;
        if (list && (end == list || device < 0 || device >= count)) return;
        visible[visible_count] = (int)device;
        sharing_name_device(visible_count, (int)device);
        if (list) list = end + (*end == ',');
    }
}

int device_count(void) {
    if (visible_count < 0) find_visible_devices();
    return visible_count;
}

int device_in_node(int device) { return device < device_count() ? visible[device] : device; }

size_t device_memory(void) {
    int64_t bytes = probe_settings()->conditions.device_memory;
    return bytes ? (size_t)bytes : (size_t)4 << 30;
}

int current_device(void) { return current; }
uint32_t reachable_devices(int device) { return peers[device] | 1U << device; }
void forget_peers(int device) { peers[device] = 0; }

cudaError_t check_device(int device) {
    if (device >= 0 && device < device_count()) return cudaSuccess;
    Finding finding = refusal(KIND_CUDA_ERROR, "there is no device %d", device);
    finding_say(finding.idea, "This node has %s, numbered from 0. A node may have fewer GPUs than ranks.%s",
                counted((uint64_t)device_count(), "GPU").text,
                probe_settings()->seconds ? " To simulate more, give --devices N." : "");
    return refuse_with(cudaErrorInvalidDevice, &finding);
}

cudaError_t cudaGetDeviceCount(int *count) {
    ENTER;
    REQUIRE_POINTER(count);
    *count = device_count();
    return *count ? cudaSuccess : set_error(cudaErrorNoDevice);
}

cudaError_t cudaGetDevice(int *device) {
    ENTER;
    REQUIRE_POINTER(device);
    *device = current;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    ENTER;
    TRY(check_device(device));
    current = device;
    return cudaSuccess;
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *prop) {
    ENTER;
    REQUIRE_POINTER(device && prop);
    *device = 0; /* they are all alike */
    return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    device_flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    ENTER;
    REQUIRE_POINTER(flags);
    *flags = device_flags;
    return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice) {
    ENTER;
    REQUIRE_POINTER(canAccessPeer);
    TRY(check_device(device));
    TRY(check_device(peerDevice));
    *canAccessPeer = device != peerDevice;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attr, int srcDevice, int dstDevice) {
    ENTER;
    TRY(cudaDeviceCanAccessPeer(value, srcDevice, dstDevice));
    if (attr == cudaDevP2PAttrPerformanceRank) *value = 0;
    return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
    ENTER;
    (void)deviceFlags, (void)flags;
    return check_device(device);
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags) {
    ENTER;
    TRY(check_device(peerDevice));
    if (flags) return refuse(cudaErrorInvalidValue, "its flags must be 0");
    if (peerDevice == current) return refuse(cudaErrorInvalidDevice, "device %d is the current one", current);
    if (peers[current] >> peerDevice & 1)
        return refuse(cudaErrorPeerAccessAlreadyEnabled, "device %d can already reach device %d", current,
                      peerDevice);
    peers[current] |= 1U << peerDevice;
    return cudaSuccess;
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
    ENTER;
    TRY(check_device(peerDevice));
    if (!(peers[current] >> peerDevice & 1))
        return refuse(cudaErrorPeerAccessNotEnabled, "device %d was never let reach device %d", current,
                      peerDevice);
    peers[current] &= ~(1U << peerDevice);
    return cudaSuccess;
}
