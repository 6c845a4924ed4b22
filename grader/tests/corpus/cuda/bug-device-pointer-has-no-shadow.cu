// As on an Arm64 system with 39-bit addresses, where the sanitizer keeps no shadow for the device's addresses.
#include "../case.h"
#include <sanitizer/asan_interface.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>
int main() {
    int *d_value = device_filled(4, 7);
    size_t scale, offset, page = (size_t)getpagesize();
    __asan_get_shadow_mapping(&scale, &offset);
    uintptr_t shadow = ((uintptr_t)d_value >> scale) + offset;
    mprotect((void *)(shadow / page * page), page, PROT_NONE);
    int first = d_value[0]; // BUG: invalid-pointer
    return answer(first == 7);
}
