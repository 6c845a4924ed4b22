/* Ending the command for what is not the program's fault: wrong usage, a missing tool, a full disk. */
#ifndef CLINIC_SYSTEM_TROUBLE_H
#define CLINIC_SYSTEM_TROUBLE_H

enum { EXIT_FINDINGS = 1, EXIT_TROUBLE = 2 };

typedef struct {
    const char *trouble, *cure; /* both NULL if there is none */
} Advice;

/* Says why, and exits with EXIT_TROUBLE. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, where the machine is at fault. The function that was named, if one was, then gives its advice. */
_Noreturn void fail_machine(const char *format, ...) __attribute__((format(printf, 1, 2)));
void on_machine_trouble(void (*advise)(void));

/* The same, where the cure is known. It returns if there is no trouble. */
void heed_advice(Advice advice);

#endif
