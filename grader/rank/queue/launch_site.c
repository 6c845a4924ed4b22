#include "rank/queue/launch_site.h"

static _Thread_local Site expected;
static _Thread_local bool expecting;

void launch_site_expect(Site configured_at) {
    expected = configured_at;
    expecting = true;
}

Site launch_site_take(void) {
    Site site = expecting ? expected : site_here();
    expecting = false;
    return site;
}
