#include "clinic/judge/evidence.h"

static json_int_t input_bytes(const CaseVerdict *result) {
    return json_integer_value(json_object_get(result->evidence, "input_bytes"));
}

bool has_wrong_answer(const CaseVerdict *result) {
    return result->findings.count && result->findings.items[0].kind == KIND_WRONG_ANSWER;
}

const CaseVerdict *smallest_wrong_case(const Verdict *verdict) {
    const CaseVerdict *smallest = NULL;
    for (size_t i = 0; i < verdict->lab->cases.count; i++) {
        const CaseVerdict *result = &verdict->cases[i];
        if (!has_wrong_answer(result)) continue;
        if (!smallest || input_bytes(result) < input_bytes(smallest)) smallest = result;
    }
    return smallest;
}
