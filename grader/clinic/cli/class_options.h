/* The options of `clinic grade` and `clinic package`. They are here, and not with the instructor's program,
 * so that --help needs nothing built or installed. */
#ifndef CLINIC_CLI_CLASS_OPTIONS_H
#define CLINIC_CLI_CLASS_OPTIONS_H

typedef enum { TAKES_NOTHING, TAKES_TEXT, TAKES_PATH, TAKES_TEXTS, TAKES_PATHS } Takes;

/* How long `grade` remembers an option. */
typedef enum {
    LASTS_FOR_THE_RESULTS, /* it bears on the marks, so it holds until it is changed or unset */
    LASTS_FOR_A_RERUN,     /* it says how to run, and holds only for a run that names no new download */
    LASTS_ONCE,
} Lasts;

typedef struct {
    const char *name;
    Takes takes;
    const char *value, *help;
    Lasts lasts;
} Option;

typedef struct {
    const char *usage;
    const Option *options; /* up to one with no name */
} Syntax;

extern const Syntax grade_syntax, package_syntax;

void syntax_print(const Syntax *syntax);

#endif
