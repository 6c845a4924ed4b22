#include "class/book/remarks.h"

#include "base/text.h"
#include "class/basics/text.h"
#include "clinic/judge/manifest.h"

const char *remarks_on_exam(const Book *book, const Person *person, size_t exam) {
    const Mark *mark = &person->marks[exam];
    const char *text = format_text(
        "%s: %s", book->exams.items[exam].name,
        mark->has_value ? format_text("%s / %d", number_text(mark->value), LAB_POINTS) : "no mark");
    if (mark->public_notes) text = format_text("%s (%s)", text, mark->public_notes);
    const char *rubric = NULL;
    for (size_t i = 0; mark->diagnosis.state == DIAGNOSIS_MARKED && i < book->rubric.count; i++)
        rubric = joined(rubric, ", ",
                        format_text("%s %s of %s", book->rubric.items[i].name,
                                    number_text(mark->diagnosis.points[i]),
                                    number_text(book->rubric.items[i].points)));
    if (rubric) text = format_text("%s\nYour diagnosis: %s", text, rubric);
    return mark->diagnosis.comment ? format_text("%s\n%s", text, mark->diagnosis.comment) : text;
}

const char *remarks_for(const Book *book, const Person *person) {
    const char *text = NULL;
    for (size_t i = 0; i < book->exams.count; i++)
        text = joined(text, "\n", remarks_on_exam(book, person, i));
    return text ? text : "";
}

const char *remark_on_private_cases(const Exam *exam, const Score *score) {
    size_t cases = exam->private_points.count, passed = 0;
    if (cases == 0 || !score->graded) return NULL;
    double earned = 0, most = 0;
    for (size_t i = 0; i < cases; i++) {
        most += exam->private_points.items[i];
        earned += case_passed(&score->private_result, i) ? exam->private_points.items[i] : 0;
        passed += case_passed(&score->private_result, i);
    }
    return format_text("%zu of %zu passed, for %s of %s points. With the cases above, that makes %s / %d.",
                       passed, cases, number_text(earned), number_text(most), number_text(score->score),
                       LAB_POINTS);
}
