/* The instructor's commands. Each takes its words from its own name on, and returns the exit status. */
#ifndef CLINIC_CLASS_COMMAND_COMMANDS_H
#define CLINIC_CLASS_COMMAND_COMMANDS_H

#define AUTOGRADE_COMMAND "autograde"
#define PRIVATE_FOLDER "private" /* of a package, for the files of its private cases */

int grade_main(int count, char **words);
int package_main(int count, char **words);
/* What a packaged grader calls. */
int autograde_main(int count, char **words);

#endif
