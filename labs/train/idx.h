/* Reads pictures and their labels in the IDX format of the MNIST data sets. */
#ifndef IDX_H
#define IDX_H

#include "arrays.h"
#include "lines.h"
#include "train.h"

#include <errno.h>

enum { IDX_SIDE = 28, IDX_PIXELS = IDX_SIDE * IDX_SIDE, IDX_PATH = 4096 };

/* Reads the first `count` items of `size` bytes each. A file of pictures has three dimensions, and one of
 * labels has one. */
static bool idx_read(const char *path, unsigned char *items, int count, int size, char error[LINES_ERROR]) {
    const unsigned char expected[] = {0, 0, 8, size > 1 ? 3 : 1},
                        shape[] = {0, 0, 0, IDX_SIDE, 0, 0, 0, IDX_SIDE};
    unsigned char head[16];
    FILE *file = fopen(path, "rb");
    const char *fault = NULL;
    if (!file)
        fault = strerror(errno);
    else if (fread(head, size > 1 ? 16 : 8, 1, file) != 1 || memcmp(head, expected, sizeof expected) != 0 ||
             (size > 1 && memcmp(head + 8, shape, sizeof shape) != 0))
        fault = size > 1 ? "it is not an unpacked IDX file of pictures of 28 x 28"
                         : "it is not an unpacked IDX file of labels";
    else if (fread(items, (size_t)size, (size_t)count, file) != (size_t)count)
        fault = "it ends too soon";
    for (int i = 0; !fault && size == 1 && i < count; i++)
        if (items[i] >= CLASSES) fault = "a label is above 9";
    if (file) fclose(file);
    if (fault) snprintf(error, LINES_ERROR, "%.300s: %s", path, fault);
    return !fault;
}

/* Fills `examples` as train.h describes them. `set` is "train" or "t10k". */
static bool idx_read_examples(const char *folder, const char *set, float *examples, int count,
                              char error[LINES_ERROR]) {
    char pictures_path[IDX_PATH], labels_path[IDX_PATH];
    snprintf(pictures_path, IDX_PATH, "%s/%s-images-idx3-ubyte", folder, set);
    snprintf(labels_path, IDX_PATH, "%s/%s-labels-idx1-ubyte", folder, set);
    unsigned char *pixels = CASE_ARRAY(unsigned char, count *IDX_PIXELS),
                  *labels = CASE_ARRAY(unsigned char, count);
    if (!idx_read(pictures_path, pixels, count, IDX_PIXELS, error) ||
        !idx_read(labels_path, labels, count, 1, error))
        return false;
    for (int i = 0; i < count; i++) {
        for (int p = 0; p < IDX_PIXELS; p++)
            *examples++ = (float)*pixels++ / 255 - 0.3F; /* near 0 on average */
        *examples++ = labels[i];
    }
    return true;
}

#endif
