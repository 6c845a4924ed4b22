/* clinic-class, the instructor's program: `clinic grade` and `clinic package`, and the parts that they start.
 */
#include "base/text.h"
#include "class/command/commands.h"
#include "class/sandbox/demote.h"
#include "class/sandbox/init.h"
#include "class/work/slurm.h"
#include "clinic/system/trouble.h"

#include <locale.h>

static int run(int count, char **words) {
    if (same_text(words[0], "grade")) return grade_main(count, words);
    if (same_text(words[0], "package")) return package_main(count, words);
    if (same_text(words[0], AUTOGRADE_COMMAND)) return autograde_main(count, words);
    if (count == 2 && same_text(words[0], SANDBOX_INIT_COMMAND)) return sandbox_init_main(words[1]);
    if (count == 2 && same_text(words[0], TASK_COMMAND)) return slurm_task_main(words[1]);
    fail("this program is started by `clinic grade` and `clinic package`");
}

int main(int argc, char **argv) {
    if (argc > 2 && same_text(argv[1], DEMOTE_COMMAND)) demote_main(argv + 2);
    setlocale(LC_CTYPE, "C.UTF-8"); /* libarchive gives names in the locale's encoding */
    process_guard();
    int status = run(argc - 1, argv + 1);
    process_heed_interrupt();
    return status;
}
