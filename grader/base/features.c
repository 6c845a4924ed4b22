#include "base/features.h"

#include "base/memory.h"

#include <string.h>

Phrase describe_nvidia_function(const char *name) {
    static const struct {
        const char *part, *feature;
    } features[] = {
        {"cublasLt", "cuBLASLt"},
        {"cublas", "cuBLAS, of which only the common calls are simulated"},
        {"curand", "cuRAND, of which only the common calls are simulated"},
        {"cufft", "the cuFFT library"},
        {"cusolver", "the cuSOLVER library"},
        {"cusparse", "the cuSPARSE library"},
        {"cudnn", "the cuDNN library"},
        {"npp", "the NPP library"},
        {"nvrtc", "compiling at run time (NVRTC)"},
        {"nvml", "managing a real GPU (NVML)"},
        {"nccl", "NCCL, beyond its communicators, collectives, sends and receives"},
        {"_pts", "per-thread default streams (give --default-stream per-thread in place of the macro)"},
        {"_ptds", "per-thread default streams (give --default-stream per-thread in place of the macro)"},
        {"Graphics", "graphics interoperability"},
        {"External", "external memory and semaphores"},
        {"Mipmap", "mipmapped arrays"},
        {"Sparse", "sparse arrays"},
        {"Cluster", "thread block clusters"},
        {"TensorMap", "tensor maps (TMA)"},
        {"Conditional", "conditional nodes of graphs"},
        {"UserObject", "user objects of graphs"},
        {"GraphMem", "memory nodes of graphs"},
        {"Graph", "editing and inspecting graphs"},
        {"Capture", "editing a graph during its capture"},
        {"Pool", "sharing memory pools between processes"},
        {"Library", "loading device code at run time"},
        {"Module", "loading device code at run time"},
        {"cuLink", "loading device code at run time"},
        {"Kernel", "kernels that are loaded at run time"},
        {"EntryPoint", "calling the driver through the runtime"},
        {"Batch", "batched copies"},
        {"Array", "the less common uses of CUDA arrays"},
        {"Tex", "the less common uses of textures"},
        {"cudaLogs", "the driver's log"},
        {"Notification", "the driver's notifications"},
        {"RDMA", "GPUDirect RDMA"},
        {"cudaMem", "the finer control of memory"},
        {"cudaDevice", "the finer control of a device"},
        {"cuda", "the less common parts of the runtime"},
        {"cu", "the driver API, of which only the basic queries are simulated"}};
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (strstr(name, features[i].part)) return phrase("%s, which is for %s", name, features[i].feature);
    return phrase("%s", name);
}
