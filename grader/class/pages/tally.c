#include "class/pages/tally.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "clinic/course/triage.h"
#include "clinic/judge/lab.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void count_cases(Tally *tally, const Result *result, bool is_private) {
    const ScoredParts *parts = result_parts(result);
    for (const ScoredPart *part = parts->items; part < parts->items + parts->count; part++) {
        size_t at = 0;
        while (at < tally->cases.count && !(same_text(tally->cases.items[at].name, part->name) &&
                                            tally->cases.items[at].ranks == part->ranks &&
                                            tally->cases.items[at].is_private == is_private))
            at++;
        if (at == tally->cases.count)
            LIST_ADD(tally->cases, (CaseTally){format_text("%s", part->name), part->ranks, 0, is_private});
        tally->cases.items[at].passed += part->passed;
    }
}

/* Students give their arrays different names, and meet one mistake on different ranks. */
static char *pattern_of(const Finding *finding) {
    char *pattern = format_text("%s %s", finding_kind_name(finding->kind), finding->message), *to = pattern;
    bool quoted = false;
    for (const char *from = pattern; *from; from++) {
        if (strchr("`\"", *from) || (*from == '\'' && (quoted || from[-1] == ' '))) quoted = !quoted;
        if (!quoted && !isdigit((unsigned char)*from)) *to++ = *from;
    }
    *to = '\0';
    return pattern;
}

/* A kit that has no solutions has no names for its bugs either. Returns whether any survived. */
static bool count_survivors(Tally *tally, const Lineage *lineage) {
    const Starter *starter = &lineage->work.starter;
    bool any = false;
    for (size_t i = 0; i < starter->bugs.count; i++) {
        const Bug *bug = &starter->bugs.items[i];
        if (place_state(&lineage->work, bug) > PLACE_EDITED_NEARBY) continue;
        const char *title = bug->title ? bug->title : bug->symptom.hints[HINT_STEPS - 1];
        size_t at = 0;
        while (at < tally->survivors.count && !(tally->survivors.items[at].number == (int)i + 1 &&
                                                same_text(tally->survivors.items[at].title, title)))
            at++;
        if (at == tally->survivors.count)
            LIST_ADD(tally->survivors, (BugTally){.number = (int)i + 1, .name = bug->name, .title = title});
        LIST_ADD(tally->survivors.items[at].people, lineage->person);
        any = true;
    }
    return any;
}

static int compare_survivors(const void *a, const void *b) {
    const BugTally *first = a, *second = b;
    return first->number != second->number ? first->number - second->number
                                           : strcmp(first->title, second->title);
}

/* A wrong answer says nothing that a planted bug's name does not say better. */
static void count_findings(Tally *tally, const Result *result, const Person *person, bool has_planted_bug) {
    for (size_t i = 0; i < result->findings.count; i++) {
        const Finding *finding = &result->findings.items[i];
        if (has_planted_bug && finding->kind == KIND_WRONG_ANSWER) continue;
        const char *pattern = pattern_of(finding);
        size_t at = 0;
        while (at < tally->findings.count && !same_text(tally->findings.items[at].pattern, pattern)) at++;
        if (at == tally->findings.count)
            LIST_ADD(tally->findings, (FindingTally){valid_text(finding_kind_name(finding->kind)),
                                                     valid_text(finding->message), valid_text(finding->idea),
                                                     .pattern = pattern});
        tally->findings.items[at].students += tally->findings.items[at].last != person;
        tally->findings.items[at].last = person;
    }
}

static int compare_marks(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int compare_findings(const void *a, const void *b) {
    const FindingTally *first = a, *second = b;
    return first->students != second->students ? second->students - first->students
                                               : strcmp(first->pattern, second->pattern);
}

Tally tally_exam(const Book *book, size_t exam, const Lineages *lineages) {
    Tally tally = {.exam = &book->exams.items[exam]};
    double *marks = allocate(book->people.count + 1, sizeof *marks);
    for (const Person *person = book->people.items; person < book->people.items + book->people.count;
         person++) {
        const Mark *mark = &person->marks[exam];
        if (mark->has_value) {
            marks[tally.marked++] = mark->value;
            tally.mean += (mark->value - tally.mean) / tally.marked;
            tally.spread[mark->value >= LAB_POINTS ? SPREAD_BINS - 1
                                                   : (int)mark->value * (SPREAD_BINS - 1) / LAB_POINTS]++;
        }
        Score score = mark->counted ? exam_score(book->plan, tally.exam, &mark->counted->checks) : (Score){0};
        if (score.graded) {
            tally.checked++;
            count_cases(&tally, &score.result, false);
            count_cases(&tally, &score.private_result, true);
            bool has_planted_bug = lineages->count && score.score < LAB_POINTS &&
                                   count_survivors(&tally, &lineages->items[person - book->people.items]);
            count_findings(&tally, &score.result, person, has_planted_bug);
            count_findings(&tally, &score.private_result, person, has_planted_bug);
        }
        score_free(&score);
    }
    qsort(marks, (size_t)tally.marked, sizeof *marks, compare_marks);
    if (tally.marked) tally.median = (marks[(tally.marked - 1) / 2] + marks[tally.marked / 2]) / 2;
    if (tally.findings.count > 1)
        qsort(tally.findings.items, tally.findings.count, sizeof(FindingTally), compare_findings);
    if (tally.survivors.count > 1)
        qsort(tally.survivors.items, tally.survivors.count, sizeof(BugTally), compare_survivors);
    tally.likenesses = find_likenesses(book, exam, lineages);
    free(marks);
    return tally;
}
