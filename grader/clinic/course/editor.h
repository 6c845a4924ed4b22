/* What an editor needs to understand the labs. */
#ifndef CLINIC_COURSE_EDITOR_H
#define CLINIC_COURSE_EDITOR_H

/* Writes build/compile_commands.json in the folder above labs/, where clangd looks for it. It names this
 * machine's tools and the folder's own path, so it is made where it is used and never handed out. */
void write_compile_commands(const char *folder);

#endif
