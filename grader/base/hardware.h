/* The figures that the model of time needs, of a card and of a cluster. Each has the same name in its JSON
 * file, which ends with its unit. `make calibrate` writes a card's file, and handouts/time.md gives the
 * sources of the cluster's. */
#ifndef CLINIC_BASE_HARDWARE_H
#define CLINIC_BASE_HARDWARE_H

#include <jansson.h>
#include <stdbool.h>

/* clang-format off */
#define CARD_FIGURES(X) \
    X(multiprocessors) X(gigahertz) \
    X(launch_us)                  /* of the host's time */ \
    X(kernel_us) X(event_us) X(copy_us) /* of the card's, for the least of each */ \
    X(wake_us)                    /* from the end of some work until a host that waits for it goes on */ \
    X(allocation_us) \
    X(pinning_us) X(pinning_gb_per_s) X(pinned_allocation_gb_per_s) /* with undoing it */ \
    X(block_start_ns) \
    X(memory_gb_per_s) \
    X(memory_scattered_ns)        /* for a sector with no neighbour. Such times are for the whole card, */ \
    X(memory_partial_write_ns)    /* and so far less than a latency */ \
    X(l2_megabytes) X(l2_gb_per_s) X(l2_write_gb_per_s) \
    X(l2_read_ns) X(l2_write_ns)  /* for a request to one line */ \
    X(multiprocessor_gb_per_s)    /* from L2 to one of them */ \
    X(l1_line_cycles)             /* for each line that a warp's load touches */ \
    X(l1_cycles) X(l2_cycles) X(memory_cycles) X(shared_cycles) X(barrier_cycles) /* latencies */ \
    X(double_cycles) X(special_cycles) /* of a multiprocessor, for one warp's instruction */ \
    X(tensor_flops_per_cycle)     /* of a multiprocessor, on halves */ \
    X(atomic_same_ns)             /* for each lane that adds a float at one address */ \
    X(atomic_line_ns)             /* for each warp that adds 32 floats to one line */ \
    X(atomic_scattered_ns) \
    X(shared_atomic_cycles) X(shared_float_atomic_cycles) /* for each lane of those that collide */ \
    X(pinned_upload_gb_per_s) X(pinned_download_gb_per_s) \
    X(pageable_upload_gb_per_s) X(pageable_download_gb_per_s) \
    X(managed_gb_per_s)           /* at a kernel's first touch */

#define CLUSTER_FIGURES(X) \
    X(node_us) X(node_gb_per_s)       /* between two ranks of a node */ \
    X(network_us) X(network_gb_per_s) \
    X(nvlink_us) X(nvlink_gb_per_s)   /* between two GPUs of a node */ \
    X(nccl_us)                        /* to start an operation */ \
    X(nccl_network_us)                /* for each of its steps between nodes */

#define DECLARE_FIGURE(name) double name;
typedef struct { char name[64]; CARD_FIGURES(DECLARE_FIGURE) } CardFigures;
typedef struct { CLUSTER_FIGURES(DECLARE_FIGURE) } ClusterFigures;
/* clang-format on */

json_t *card_to_json(const CardFigures *card);
json_t *cluster_to_json(const ClusterFigures *cluster);
/* These return the key of a figure that is missing or not above 0; or NULL. */
const char *card_from_json(const json_t *json, CardFigures *card);
const char *cluster_from_json(const json_t *json, ClusterFigures *cluster);

/* Modelled time is kept in milliseconds, as CUDA's events give it. */
static inline double from_microseconds(double microseconds) { return microseconds / 1e3; }
static inline double from_nanoseconds(double nanoseconds) { return nanoseconds / 1e6; }
static inline double time_to_move(double bytes, double gb_per_s) {
    return from_nanoseconds(bytes / gb_per_s);
}

enum { MOST_MAGNIFICATION = 128 };
/* Makes a small input take the time that one `times` as large would: whatever grows with the data is that
 * much slower, and latencies stay. */
void hardware_narrow(CardFigures *card, ClusterFigures *cluster, int times);

#endif
