/* Where a launch was written. For <<<...>>> that is where its configuration was given: the launch itself
 * comes from a stub that carries the line of the kernel's definition. */
#ifndef CLINIC_RANK_QUEUE_LAUNCH_SITE_H
#define CLINIC_RANK_QUEUE_LAUNCH_SITE_H

#include "rank/host/site.h"

void launch_site_expect(Site configured_at);

/* The site that was expected, or else the caller's. CUDA 13's stub calls __cudaLaunchKernel, and CUDA 12's
 * cudaLaunchKernel, so both ask. */
Site launch_site_take(void);

#endif
