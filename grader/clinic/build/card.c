#include "clinic/build/card.h"

#include "clinic/build/toolchain.h"
#include "clinic/system/files.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <cuda.h>
#include <dlfcn.h>
#include <link.h>

#define WSL_DRIVERS "/usr/lib/wsl/lib"

enum { MAJOR = 1000, MINOR = 10, OLDEST_CUDA = 12 };

/* The driver is loaded by hand, since most machines that run the command do not have it. */
#define DRIVER_FUNCTION(driver, function) ((__typeof__(&(function)))dlsym(driver, #function))

static void ask_driver(void *driver, Card *card) {
    CUdevice device = 0;
    int major = 0, minor = 0;
    if (DRIVER_FUNCTION(driver, cuInit)(0) != CUDA_SUCCESS ||
        DRIVER_FUNCTION(driver, cuDeviceGet)(&device, 0) != CUDA_SUCCESS)
        return;
    __typeof__(&cuDeviceGetAttribute) attribute = DRIVER_FUNCTION(driver, cuDeviceGetAttribute);
    DRIVER_FUNCTION(driver, cuDriverGetVersion)(&card->driver_version);
    DRIVER_FUNCTION(driver, cuDeviceGetName)(card->name, sizeof card->name, device);
    attribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    attribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    card->architecture = 10 * major + minor;
    DRIVER_FUNCTION(driver, cuDeviceGetCount)(&card->devices);
}

Card card_survey(void) {
    static Card card;
    if (card.toolkit_version) return card;
    card.toolkit_version = CUDA_VERSION;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    struct link_map *loaded = NULL;
    if (driver) ask_driver(driver, &card);
    if (driver) dlinfo(driver, RTLD_DI_LINKMAP, &loaded);
    card.wsl_driver_hidden = !card.architecture && is_file(WSL_DRIVERS "/libcuda.so.1") &&
                             !(loaded && path_within(loaded->l_name, WSL_DRIVERS));
    return card;
}

/* Code is compiled for the card itself, so only the major versions must agree: the driver need read no PTX.
 */
Advice card_advice(const Card *card) {
    int driver = card->driver_version / MAJOR, toolkit = card->toolkit_version / MAJOR;
    if (card->wsl_driver_hidden)
        return (Advice){"on WSL2 the GPU's driver is Windows' own, and a Linux driver library hides it",
                        "export LD_LIBRARY_PATH=" WSL_DRIVERS ":$LD_LIBRARY_PATH"};
    if (!card->architecture) return (Advice){0};
    if (card->architecture < OLDEST_ARCHITECTURE && toolkit > OLDEST_CUDA)
        return (Advice){format_text("CUDA %d no longer compiles for the %s", toolkit, card->name),
                        toolchain_conda_command()};
    if (driver >= toolkit) return (Advice){0};
    return (Advice){
        format_text("nvcc is of CUDA %d.%d, but the driver runs PTX and code up to CUDA %d.%d only", toolkit,
                    card->toolkit_version % MAJOR / MINOR, driver, card->driver_version % MAJOR / MINOR),
        driver >= OLDEST_CUDA ? toolchain_conda_command() : "sudo apt-get install nvidia-driver"};
}

int card_architecture(void) { return card_survey().architecture; }

const char *card_require(void) {
    Card card = card_survey();
    Advice advice = card_advice(&card);
    if (advice.cure)
        fail("%s. That is no fault of your program, and the simulator still works.\nThe cure: %s",
             advice.trouble, advice.cure);
    if (!card.architecture)
        fail("no NVIDIA GPU was found here. Leave out BACKEND=gpu (or --backend gpu) to use the simulator");
    return format_text("%s", card.name);
}
