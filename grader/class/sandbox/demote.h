/* Root is exempt from limits and owns the machine's files, so it starts a sandbox as the user nobody. */
#ifndef CLINIC_CLASS_SANDBOX_DEMOTE_H
#define CLINIC_CLASS_SANDBOX_DEMOTE_H

#define DEMOTE_COMMAND "demote"

enum { NOBODY = 65534 };

/* `words` is a command with bubblewrap's options in it, up to a NULL. */
_Noreturn void demote_main(char **words);

#endif
