/* Under `clinic exec`, this takes the place of nvcc's --default-stream per-thread: see rank/queue/streams.c.
 */
#ifndef __CUDA_ARCH__
__attribute__((weak)) char clinic_per_thread_streams = 1;
#endif
