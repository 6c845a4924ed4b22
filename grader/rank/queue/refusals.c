#include "rank/queue/refusals.h"

#include "base/text.h"
#include "rank/host/probe.h"

static const char requests[] =
    "cudaSetDevice cudaGetDeviceProperties cudaDeviceGetAttribute cudaDeviceGetPCIBusId "
    "cudaDeviceCanAccessPeer "
    "cudaDeviceEnablePeerAccess cudaDeviceDisablePeerAccess cudaFuncSetAttribute cudaDeviceSetLimit "
    "cudaDeviceGetLimit cudaHostRegister cudaHostGetDevicePointer";

static _Thread_local bool awaits_fetch;

void report_failed_call(const char *call, const Finding *finding) {
    awaits_fetch = call && has_word(requests, call);
    probe_report_as(awaits_fetch ? EVENT_REFUSAL : EVENT_FINDING, finding);
}

void note_error_fetched(void) {
    if (awaits_fetch) probe_event((RankEvent){.kind = EVENT_ERROR_FETCHED});
    awaits_fetch = false;
}
