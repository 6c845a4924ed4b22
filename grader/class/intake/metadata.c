#include "class/intake/metadata.h"

#include "base/text.h"
#include "clinic/system/trouble.h"

#include <string.h>
#include <yaml.h>

static const char *scalar(const yaml_node_t *node) {
    if (!node || node->type != YAML_SCALAR_NODE) return "";
    const char *text = (const char *)node->data.scalar.value;
    bool is_null = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                   (same_text(text, "~") || same_text(text, "null"));
    return is_null ? "" : text;
}

/* The keys are Ruby's symbols, which begin with a colon. */
static yaml_node_t *field(yaml_document_t *document, const yaml_node_t *map, const char *name) {
    if (!map || map->type != YAML_MAPPING_NODE) return NULL;
    for (const yaml_node_pair_t *pair = map->data.mapping.pairs.start; pair < map->data.mapping.pairs.top;
         pair++) {
        const char *key = scalar(yaml_document_get_node(document, pair->key));
        if (same_text(key + (key[0] == ':'), name)) return yaml_document_get_node(document, pair->value);
    }
    return NULL;
}

static json_t *read_submitters(yaml_document_t *document, const yaml_node_t *list) {
    json_t *submitters = json_array();
    if (!list || list->type != YAML_SEQUENCE_NODE) return submitters;
    for (const yaml_node_item_t *at = list->data.sequence.items.start; at < list->data.sequence.items.top;
         at++) {
        const yaml_node_t *one = yaml_document_get_node(document, *at);
        json_array_append_new(submitters,
                              json_pack("{ss ss ss}", "name", scalar(field(document, one, "name")), "sid",
                                        scalar(field(document, one, "sid")), "email",
                                        scalar(field(document, one, "email"))));
    }
    return submitters;
}

json_t *metadata_read(const Item *file) {
    if (!file->bytes) fail(METADATA_FILE " %s", file->refusal);
    yaml_parser_t parser;
    yaml_document_t document;
    if (!yaml_parser_initialize(&parser)) out_of_memory();
    yaml_parser_set_input_string(&parser, (const unsigned char *)file->bytes, file->size);
    if (!yaml_parser_load(&parser, &document))
        fail(METADATA_FILE ":%zu: %s", parser.problem_mark.line + 1, parser.problem);
    const yaml_node_t *root = yaml_document_get_root_node(&document);
    if (!root || root->type != YAML_MAPPING_NODE) fail(METADATA_FILE " lists no submissions");
    json_t *folders = json_object();
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start; pair < root->data.mapping.pairs.top;
         pair++) {
        const yaml_node_t *entry = yaml_document_get_node(&document, pair->value);
        json_object_set_new(folders, scalar(yaml_document_get_node(&document, pair->key)),
                            json_pack("{ss so}", "created_at", scalar(field(&document, entry, "created_at")),
                                      "submitters",
                                      read_submitters(&document, field(&document, entry, "submitters"))));
    }
    yaml_document_delete(&document);
    yaml_parser_delete(&parser);
    return folders;
}
