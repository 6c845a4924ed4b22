/* clinic explain: prints one section of the reference page on findings, so that the text stands only once. */
#include "base/finding.h"
#include "clinic/cli/commands.h"
#include "clinic/report/markdown.h"
#include "clinic/system/paths.h"
#include "clinic/system/trouble.h"

#include <stdio.h>
#include <stdlib.h>

static int list_kinds(void) {
    for (FindingKind kind = 0; kind < KIND_COUNT; kind++) puts(finding_kind_name(kind));
    return EXIT_SUCCESS;
}

static int command_explain(const Options *options) {
    if (options->operands.count == 0) return list_kinds();
    const char *name = options->operands.items[0], *page = kit_path("handouts/findings.md");
    FindingKind kind;
    if (options->operands.count > 1) fail("explain takes one kind of finding");
    if (!finding_kind_named(name, &kind))
        fail("no finding is called \"%s\". `clinic explain` lists the kinds", name);
    const char *section = page_section(page, name);
    if (!section) fail("%s is missing, or has no section on %s", page, name);
    puts(section);
    return EXIT_SUCCESS;
}

const Subcommand explain_subcommand = {"explain", NO_OPTIONS, command_explain,
                                       "clinic explain [KIND]\n"
                                       "    Says what a kind of finding means, or lists the kinds.\n"};
