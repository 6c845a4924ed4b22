/* CUDA arrays, and the texture and surface objects that view them. An array is an allocation with its rows
 * end to end. */
#include "rank/host/probe.h"
#include "rank/sim/machine/textures.h"
#include "rank/sim/runtime/arguments.h"
#include "rank/sim/runtime/transfers.h"

struct cudaArray {
    Region *region;
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent; /* as it was asked for, with 0 for a dimension that it lacks */
    unsigned flags;
    Texture view;
};

static Map arrays, resources; /* the live arrays; by handle, what each object views */

static const struct cudaArray *live_array(cudaArray_const_t array) {
    const struct cudaArray *found = map_get(&arrays, (uintptr_t)array).pointer;
    return found && !found->region->freed ? found : NULL;
}

static cudaError_t check_array(cudaArray_const_t array) {
    return live_array(array)
               ? cudaSuccess
               : refuse(cudaErrorInvalidResourceHandle, "the array was never allocated, or has been freed");
}

static size_t element_bytes_of(const Texture *view) { return (size_t)view->channels * view->channel_bytes; }
size_t array_element_bytes(cudaArray_const_t array) {
    return live_array(array) ? element_bytes_of(&array->view) : 0;
}

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, enum cudaChannelFormatKind f) {
    return (struct cudaChannelFormatDesc){x, y, z, w, f};
}

static cudaError_t read_format(const struct cudaChannelFormatDesc *format, Texture *view) {
    if (format->f > cudaChannelFormatKindNone)
        probe_unsupported(site_caller(), "textures in video, compressed or normalized formats");
    unsigned channels = 1U + (format->y != 0) + (format->z != 0) + (format->w != 0);
    bool is_even = format->x + format->y + format->z + format->w == (int)channels * format->x;
    bool is_sized =
        format->x == 32 || format->x == 16 || (format->x == 8 && format->f != cudaChannelFormatKindFloat);
    if (channels == 3 || !is_even || !is_sized || format->f == cudaChannelFormatKindNone)
        return refuse(cudaErrorInvalidChannelDescriptor, "a texel has 1, 2 or 4 channels, all of 8, 16 or 32 "
                                                         "bits. There is no format for a double or a float3");
    view->kind = (ChannelKind)format->f;
    view->channels = channels;
    view->channel_bytes = (unsigned)format->x / 8;
    return cudaSuccess;
}

static bool fits_card(struct cudaExtent extent, unsigned flags) {
    if (extent.depth && !(flags & (cudaArrayLayered | cudaArrayCubemap)))
        return extent.height && extent.width <= (size_t)LIMIT(MaxTexture3DWidth) &&
               extent.height <= (size_t)LIMIT(MaxTexture3DHeight) &&
               extent.depth <= (size_t)LIMIT(MaxTexture3DDepth);
    return extent.width <= (size_t)LIMIT(MaxTexture2DWidth) &&
           extent.height <= (size_t)LIMIT(MaxTexture2DHeight) &&
           extent.depth <= (size_t)LIMIT(MaxTexture3DDepth);
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *desc,
                              struct cudaExtent extent, unsigned flags) {
    ENTER;
    REQUIRE_POINTER(array && desc);
    Texture view = {.extent = {(uint32_t)extent.width, extent.height ? (uint32_t)extent.height : 1,
                               extent.depth ? (uint32_t)extent.depth : 1}};
    TRY(read_format(desc, &view));
    if (!extent.width || !fits_card(extent, flags))
        return refuse(cudaErrorInvalidValue,
                      "an array cannot be %zu by %zu by %zu. Its extent is in elements, and not in bytes",
                      extent.width, extent.height, extent.depth);
    view.pitch = extent.width * element_bytes_of(&view);
    Region *region = allocate_device_memory(view.pitch * view.extent[1] * view.extent[2]);
    if (!region) return cudaErrorMemoryAllocation;
    view.address = region->address;
    *array = allocate(1, sizeof **array);
    **array = (struct cudaArray){region, *desc, extent, flags, view};
    map_slot(&arrays, (uintptr_t)*array)->pointer = *array;
    return cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *desc, size_t width,
                            size_t height, unsigned flags) {
    ENTER;
    return cudaMalloc3DArray(array, desc, (struct cudaExtent){width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    ENTER;
    if (!array) return cudaSuccess;
    TRY(check_array(array));
    return free_with("cudaFreeArray", (void *)array->region->address);
}

cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *desc, struct cudaExtent *extent, unsigned *flags,
                             cudaArray_t array) {
    ENTER;
    TRY(check_array(array));
    if (desc) *desc = array->format;
    if (extent) *extent = array->extent;
    if (flags) *flags = array->flags;
    return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *desc, cudaArray_const_t array) {
    ENTER;
    return cudaArrayGetInfo(desc, NULL, NULL, (cudaArray_t)array);
}

cudaError_t array_side(cudaArray_const_t array, size_t x_bytes, size_t row, Side *side) {
    TRY(check_array(array));
    const Texture *view = &array->view;
    *side = (Side){(void *)(view->address + row * view->pitch + x_bytes), view->pitch,
                   view->pitch * view->extent[1]};
    return cudaSuccess;
}

static cudaError_t side_of(cudaArray_const_t array, struct cudaPitchedPtr memory, struct cudaPos at,
                           struct cudaExtent extent, Side *side) {
    if (!array) {
        size_t layer_pitch = memory.pitch * memory.ysize;
        *side = (Side){(char *)memory.ptr + at.z * layer_pitch + at.y * memory.pitch + at.x, memory.pitch,
                       layer_pitch};
        return cudaSuccess;
    }
    TRY(check_array(array));
    const uint32_t *room = array->view.extent;
    if (at.x + extent.width <= room[0] && at.y + extent.height <= room[1] && at.z + extent.depth <= room[2])
        return array_side(array, at.x * element_bytes_of(&array->view), at.z * room[1] + at.y, side);
    Finding finding = refusal(KIND_OUT_OF_BOUNDS,
                              "%zu by %zu by %zu elements do not fit there, in an array of %u by %u by %u",
                              extent.width, extent.height, extent.depth, room[0], room[1], room[2]);
    relate_region(&finding, array->region);
    return refuse_with(cudaErrorInvalidValue, &finding);
}

/* The width counts elements if there is an array, and otherwise bytes. */
cudaError_t describe_3d_copy(const struct cudaMemcpy3DParms *copy, Transfer *transfer) {
    REQUIRE_POINTER(copy);
    TRY(side_of(copy->dstArray, copy->dstPtr, copy->dstPos, copy->extent, &transfer->to));
    TRY(side_of(copy->srcArray, copy->srcPtr, copy->srcPos, copy->extent, &transfer->from));
    cudaArray_const_t array = copy->dstArray ? copy->dstArray : copy->srcArray;
    transfer->width = copy->extent.width * (array ? element_bytes_of(&array->view) : 1);
    transfer->more_rows = copy->extent.height - 1;
    transfer->more_layers = copy->extent.depth - 1;
    transfer->kind = copy->kind;
    return cudaSuccess;
}

static cudaError_t view_memory(const void *start, size_t width, size_t height, size_t pitch, Texture *view) {
    RegionSpan span;
    view->address = (uintptr_t)start;
    view->pitch = pitch;
    view->extent[0] = (uint32_t)width;
    view->extent[1] = (uint32_t)height;
    view->extent[2] = 1;
    if (!width || !height) return refuse(cudaErrorInvalidValue, "the texture has no texels");
    return locate_argument("its texels", start, (height - 1) * pitch + width * element_bytes_of(view), &span)
               ? cudaSuccess
               : set_error(cudaErrorInvalidValue);
}

static cudaError_t view_resource(const struct cudaResourceDesc *resource, Texture *view) {
    const __typeof__(resource->res.pitch2D) *rows = &resource->res.pitch2D;
    switch (resource->resType) {
    case cudaResourceTypeArray:
        TRY(check_array(resource->res.array.array));
        *view = resource->res.array.array->view;
        return cudaSuccess;
    case cudaResourceTypeLinear:
        TRY(read_format(&resource->res.linear.desc, view));
        size_t bytes = element_bytes_of(view);
        if (!bytes) return cudaErrorInvalidChannelDescriptor;
        view->is_linear_memory = true;
        return view_memory(resource->res.linear.devPtr, resource->res.linear.sizeInBytes / bytes, 1, 0, view);
    case cudaResourceTypePitch2D:
        TRY(read_format(&rows->desc, view));
        if (rows->pitchInBytes % (size_t)LIMIT(TexturePitchAlignment) ||
            rows->pitchInBytes < rows->width * element_bytes_of(view))
            return refuse(
                cudaErrorInvalidValue,
                "a pitch must hold a row, and be a multiple of %d bytes, as those of cudaMallocPitch are",
                LIMIT(TexturePitchAlignment));
        return view_memory(rows->devPtr, rows->width, rows->height, rows->pitchInBytes, view);
    default:
        probe_unsupported(site_caller(), "mipmapped arrays");
    }
}

static uint64_t create_object(const Texture *view, const struct cudaResourceDesc *resource) {
    uint64_t handle = texture_create(view);
    struct cudaResourceDesc *kept = map_slot(&resources, handle)->pointer = allocate(1, sizeof *kept);
    *kept = *resource;
    return handle;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *pTexObject, const struct cudaResourceDesc *pResDesc,
                                    const struct cudaTextureDesc *pTexDesc,
                                    const struct cudaResourceViewDesc *pResViewDesc) {
    ENTER;
    REQUIRE_POINTER(pTexObject && pResDesc && pTexDesc);
    if (pResViewDesc || pTexDesc->sRGB) probe_unsupported(site_caller(), "resource views and sRGB textures");
    Texture view = {0};
    TRY(view_resource(pResDesc, &view));
    view.normalized_values = pTexDesc->readMode == cudaReadModeNormalizedFloat;
    view.normalized_coordinates = pTexDesc->normalizedCoords && !view.is_linear_memory;
    view.filters = pTexDesc->filterMode == cudaFilterModeLinear && !view.is_linear_memory;
    if (view.normalized_values && (view.channel_bytes > 2 || view.kind == CHANNEL_FLOAT))
        return refuse(cudaErrorInvalidNormSetting,
                      "only integers of 8 or 16 bits can be read as normalized floats");
    if (view.filters && view.kind != CHANNEL_FLOAT && !view.normalized_values)
        return refuse(cudaErrorInvalidFilterSetting,
                      "linear filtering needs a texture that is read as floats");
    for (unsigned axis = 0; axis < COUNT_OF(view.edges); axis++)
        view.edges[axis] = (EdgeMode)pTexDesc->addressMode[axis];
    for (unsigned channel = 0; channel < COUNT_OF(view.border) && !view.is_linear_memory; channel++)
        view.border[channel] = pTexDesc->borderColor[channel];
    *pTexObject = create_object(&view, pResDesc);
    return cudaSuccess;
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *pSurfObject,
                                    const struct cudaResourceDesc *pResDesc) {
    ENTER;
    REQUIRE_POINTER(pSurfObject && pResDesc);
    if (pResDesc->resType != cudaResourceTypeArray)
        return refuse(cudaErrorInvalidValue, "a surface must view a CUDA array");
    Texture view = {0};
    TRY(view_resource(pResDesc, &view));
    view.is_surface = true;
    *pSurfObject = create_object(&view, pResDesc);
    return cudaSuccess;
}

static cudaError_t check_object(uint64_t handle) {
    return texture_named(handle)
               ? cudaSuccess
               : refuse(cudaErrorInvalidValue, "the object was never created, or has been destroyed");
}

static cudaError_t destroy_object(uint64_t handle) {
    if (!handle) return cudaSuccess;
    TRY(check_object(handle));
    scheduler_drain(); /* a kernel that is held back may yet read it */
    texture_destroy(handle);
    return cudaSuccess;
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject) {
    ENTER;
    return destroy_object(texObject);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surfObject) {
    ENTER;
    return destroy_object(surfObject);
}

cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *pResDesc,
                                             cudaTextureObject_t texObject) {
    ENTER;
    REQUIRE_POINTER(pResDesc);
    TRY(check_object(texObject));
    *pResDesc = *(struct cudaResourceDesc *)map_get(&resources, texObject).pointer;
    return cudaSuccess;
}

cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *pResDesc,
                                             cudaSurfaceObject_t surfObject) {
    ENTER;
    return cudaGetTextureObjectResourceDesc(pResDesc, surfObject);
}
