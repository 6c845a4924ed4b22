#include "base/protocol.h"

#include "base/fields.h"
#include "base/text.h"

#include <stdlib.h>

const char *failing_call_name(FailingCall call) {
    static const char *const names[FAILING_CALLS] = {NULL, "cudaMalloc", "cudaMemcpy", "cudaMemset",
                                                     "cudaLaunchKernel"};
    return names[call];
}

static json_t *conditions_to_json(const Conditions *conditions) {
    json_t *nodes = json_array();
    for (int rank = 0; rank < conditions->placed_ranks; rank++)
        json_array_append_new(nodes, json_integer(conditions->nodes[rank]));
    return json_pack("{sb sI sI so si sI}", "reversed_warps", conditions->reversed_warps, "devices",
                     (json_int_t)conditions->devices, "device_memory", (json_int_t)conditions->device_memory,
                     "nodes", nodes, "failing_call", (int)conditions->failing_call, "failing_turn",
                     (json_int_t)conditions->failing_turn);
}

static Conditions conditions_from_json(const json_t *json) {
    const json_t *nodes = json_object_get(json, "nodes");
    Conditions conditions = {.devices = int_at(json, "devices"),
                             .device_memory = (int64_t)count_at(json, "device_memory"),
                             .placed_ranks = (int)json_array_size(nodes),
                             .reversed_warps = flag_at(json, "reversed_warps"),
                             .failing_call = (FailingCall)int_at(json, "failing_call"),
                             .failing_turn = (int64_t)count_at(json, "failing_turn")};
    for (int rank = 0; rank < conditions.placed_ranks && rank < MOST_RANKS; rank++)
        conditions.nodes[rank] = (int)json_integer_value(json_array_get(nodes, (size_t)rank));
    return conditions;
}

static json_t *trial_to_json(const Trial *trial) {
    return json_pack("{sb si si si sI}", "is_trial", trial->is_trial, "spoil", (int)trial->spoil,
                     "spoiled_rank", trial->spoiled_rank, "spared", (int)trial->spared, "spoiled_steps",
                     (json_int_t)trial->spoiled_steps);
}

static Trial trial_from_json(const json_t *json) {
    return (Trial){.is_trial = flag_at(json, "is_trial"),
                   .spoil = (Spoil)int_at(json, "spoil"),
                   .spoiled_rank = int_at(json, "spoiled_rank"),
                   .spared = (Spared)int_at(json, "spared"),
                   .spoiled_steps = (int64_t)count_at(json, "spoiled_steps")};
}

static json_t *inspection_to_json(const Inspection *inspection) {
    return json_pack("{si so sb sb}", "rank", inspection->rank, "threads",
                     gpu_threads_to_json(inspection->threads, inspection->thread_count), "under_debugger",
                     inspection->under_debugger, "is_endless", inspection->is_endless);
}

static Inspection inspection_from_json(const json_t *json) {
    Inspection inspection = {.rank = int_at(json, "rank"),
                             .under_debugger = flag_at(json, "under_debugger"),
                             .is_endless = flag_at(json, "is_endless")};
    inspection.thread_count = gpu_threads_from_json(json_object_get(json, "threads"), inspection.threads);
    return inspection;
}

static json_t *time_model_to_json(const TimeModel *time) {
    return json_pack("{so so sb sb sb}", "card", card_to_json(&time->card), "cluster",
                     cluster_to_json(&time->cluster), "is_used", time->is_used, "counts_host",
                     time->counts_host, "writes_spans", time->writes_spans);
}

static TimeModel time_model_from_json(const json_t *json) {
    TimeModel time = {.is_used = flag_at(json, "is_used"),
                      .counts_host = flag_at(json, "counts_host"),
                      .writes_spans = flag_at(json, "writes_spans")};
    card_from_json(json_object_get(json, "card"), &time.card);
    cluster_from_json(json_object_get(json, "cluster"), &time.cluster);
    return time;
}

static json_t *settings_to_json(const Settings *settings) {
    return json_pack(
        "{so si sb so sI sI sb sb so si sI sb sb so so so so}", "time", time_model_to_json(&settings->time),
        "seconds", settings->seconds, "plain_mpi", settings->plain_mpi, "conditions",
        conditions_to_json(&settings->conditions), "stall_steps", (json_int_t)settings->stall_steps,
        "total_steps", (json_int_t)settings->total_steps, "profile", settings->profile, "pace",
        settings->pace, "trial", trial_to_json(&settings->trial), "order", settings->order, "seed",
        (json_int_t)settings->seed, "zero_fill", settings->zero_fill, "lends_nothing",
        settings->lends_nothing, "inspection", inspection_to_json(&settings->inspection), "student_files",
        words_to_json(&settings->student_files), "student_folders", words_to_json(&settings->student_folders),
        "system_folders", words_to_json(&settings->system_folders));
}

bool settings_equal(const Settings *a, const Settings *b) {
    json_t *first = settings_to_json(a), *second = settings_to_json(b);
    bool equal = json_equal(first, second);
    json_decref(first);
    json_decref(second);
    return equal;
}

static char *settings_path(const char *run_folder) { return format_text("%s/settings.json", run_folder); }

bool settings_write(const Settings *settings, const char *run_folder) {
    return json_dump_file(settings_to_json(settings), settings_path(run_folder), 0) == 0;
}

Settings settings_read(const char *run_folder) {
    const json_t *json = json_load_file(settings_path(run_folder), 0, NULL);
    return (Settings){.conditions = conditions_from_json(json_object_get(json, "conditions")),
                      .stall_steps = (int64_t)count_at(json, "stall_steps"),
                      .total_steps = (int64_t)count_at(json, "total_steps"),
                      .seconds = int_at(json, "seconds"),
                      .plain_mpi = flag_at(json, "plain_mpi"),
                      .profile = flag_at(json, "profile"),
                      .pace = flag_at(json, "pace"),
                      .trial = trial_from_json(json_object_get(json, "trial")),
                      .time = time_model_from_json(json_object_get(json, "time")),
                      .order = int_at(json, "order"),
                      .seed = (uint32_t)count_at(json, "seed"),
                      .zero_fill = flag_at(json, "zero_fill"),
                      .lends_nothing = flag_at(json, "lends_nothing"),
                      .inspection = inspection_from_json(json_object_get(json, "inspection")),
                      .student_files = words_at(json, "student_files"),
                      .student_folders = words_at(json, "student_folders"),
                      .system_folders = words_at(json, "system_folders")};
}

static const char *const event_names[EVENT_KINDS] = {
    [EVENT_CASE_BEGIN] = "case-begin",
    [EVENT_CASE_END] = "case-end",
    [EVENT_FINDING] = "finding",
    [EVENT_WARNING] = "warning",
    [EVENT_SUSPICION] = "suspicion",
    [EVENT_CLUE] = "clue",
    [EVENT_REFUSAL] = "refusal",
    [EVENT_ERROR_FETCHED] = "error-fetched",
    [EVENT_CHOICE] = "choice",
    [EVENT_STEP] = "step",
    [EVENT_UNSUPPORTED] = "unsupported",
    [EVENT_MACHINE_TROUBLE] = "machine-trouble",
    [EVENT_BUDGET_SPENT] = "budget-spent",
    [EVENT_DEVICE_USED] = "device-used",
    [EVENT_LOOP] = "loop",
    [EVENT_KERNEL] = "kernel",
    [EVENT_PROFILE] = "profile",
    [EVENT_ELAPSED] = "elapsed",
    [EVENT_SPAN] = "span",
};

char *rank_log_path(const char *run_folder, int rank) {
    return format_text("%s/rank-%d.jsonl", run_folder, rank);
}

static json_t *with_field(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
    return object;
}

static json_t *event_fields(const RankEvent *event) {
    if (event_has_finding(event->kind))
        return with_field(finding_to_json(event->finding), "fatal", json_boolean(event->fatal));
    switch (event->kind) {
    case EVENT_CHOICE:
        return with_field(with_field(with_field(place_to_json(event->choice.place), "sender",
                                                json_integer(event->choice.sender)),
                                     "places_by_arrival", json_boolean(event->choice.places_by_arrival)),
                          "rivals", json_integer((json_int_t)event->choice.rivals));
    case EVENT_STEP:
        return with_field(
            with_field(place_to_json(event->step.place), "thread", json_integer(event->step.thread)), "text",
            json_lenient_string(event->step.text));
    case EVENT_UNSUPPORTED:
    case EVENT_MACHINE_TROUBLE:
        return with_field(place_to_json(event->place), "what", json_lenient_string(event->what));
    case EVENT_DEVICE_USED:
        return json_pack("{si}", "device", event->device);
    case EVENT_LOOP:
        return with_field(place_to_json(event->loop.place), "last_line", json_integer(event->loop.last_line));
    case EVENT_KERNEL:
        return kernel_costs_to_json(&event->kernel);
    case EVENT_PROFILE:
        return profile_to_json(&event->profile);
    case EVENT_ELAPSED:
        return elapsed_to_json(&event->elapsed);
    case EVENT_SPAN:
        return span_to_json(&event->span);
    default:
        return json_object();
    }
}

json_t *event_to_json(const RankEvent *event) {
    json_t *json = json_pack("{ss si}", "event", event_names[event->kind], "case", event->case_index);
    json_object_update_new(json, event_fields(event));
    return json;
}

static bool read_finding(json_t *json, RankEvent *event) {
    Finding *finding = allocate(1, sizeof *finding);
    event->finding = finding;
    event->fatal = flag_at(json, "fatal");
    if (finding_from_json(json, finding)) return true;
    free(finding);
    return false;
}

bool event_from_json(json_t *json, RankEvent *event) {
    *event = (RankEvent){.case_index = int_at(json, "case")};
    const char *name = text_at(json, "event");
    while (event->kind < EVENT_KINDS && !same_text(event_names[event->kind], name)) event->kind++;
    if (event_has_finding(event->kind)) return read_finding(json, event);
    switch (event->kind) {
    case EVENT_CHOICE:
        event->choice =
            (OrderChoice){place_from_json(json), int_at(json, "sender"), flag_at(json, "places_by_arrival"),
                          (uint64_t)json_integer_value(json_object_get(json, "rivals"))};
        break;
    case EVENT_STEP:
        event->step = (ThreadStep){int_at(json, "thread"), place_from_json(json), text_at(json, "text")};
        break;
    case EVENT_UNSUPPORTED:
    case EVENT_MACHINE_TROUBLE:
        event->what = text_at(json, "what");
        event->place = place_from_json(json);
        break;
    case EVENT_DEVICE_USED:
        event->device = int_at(json, "device");
        break;
    case EVENT_LOOP:
        event->loop = (Loop){place_from_json(json), int_at(json, "last_line")};
        break;
    case EVENT_KERNEL:
        event->kernel = kernel_costs_from_json(json);
        break;
    case EVENT_PROFILE:
        event->profile = profile_from_json(json);
        break;
    case EVENT_ELAPSED:
        event->elapsed = elapsed_from_json(json);
        break;
    case EVENT_SPAN:
        event->span = span_from_json(json);
        break;
    default:
        break;
    }
    return event->kind < EVENT_KINDS;
}

void event_free(const RankEvent *event) {
    if (event_has_finding(event->kind)) free((void *)event->finding);
    if (event->kind == EVENT_PROFILE) free(event->profile.lines.items);
}
