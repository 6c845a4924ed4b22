#include "rank/host/struct_layout.h"

#include "base/map.h"
#include "base/text.h"

#include <ctype.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MEMBERS = 1024 };

static const char *name_of(Dwarf_Die *die) {
    const char *name = dwarf_diename(die);
    return name ? name : "";
}

/* Without its typedefs and qualifiers. */
static bool type_of(Dwarf_Die *die, Dwarf_Die *type) {
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
           dwarf_peel_type(type, type) == 0;
}

static Dwarf_Word number_at(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

static bool is_struct(Dwarf_Die *type) {
    return dwarf_tag(type) == DW_TAG_structure_type || dwarf_tag(type) == DW_TAG_class_type;
}

static bool find_child(Dwarf_Die *parent, int tag, const char *name, Dwarf_Die *child) {
    for (int end = dwarf_child(parent, child); !end; end = dwarf_siblingof(child, child))
        if (dwarf_tag(child) == tag && (!name || same_text(name_of(child), name))) return true;
    return false;
}

/* Through pointers, references and arrays, to what they hold. */
static bool element_of(Dwarf_Die *type) {
    for (int tag; (tag = dwarf_tag(type)) == DW_TAG_pointer_type || tag == DW_TAG_reference_type ||
                  tag == DW_TAG_array_type;)
        if (!type_of(type, type)) return false;
    return true;
}

static bool item_of_container(Dwarf_Die *type) {
    Dwarf_Die parameter;
    if (!starts_with(name_of(type), "vector<") && !starts_with(name_of(type), "array<")) return true;
    return find_child(type, DW_TAG_template_type_parameter, NULL, &parameter) && type_of(&parameter, type) &&
           element_of(type);
}

static const char *take_name(const char *text, Phrase *name) {
    text += strspn(text, " ");
    int length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    *name = phrase("%.*s", length, text);
    return text + length + strspn(text + length, " ");
}

static const char *past_brackets(const char *text) {
    for (int depth = 0; *text; text++)
        if ((depth += (*text == '[') - (*text == ']')) == 0) return text + 1;
    return text;
}

static bool find_variable(uint32_t address, const char *name, Dwarf_Die *type) {
    Dwarf_Die unit, variable, *scopes = NULL;
    if (!program_debug_information() || !dwarf_addrdie(program_debug_information(), address - 1, &unit))
        return false;
    int count = dwarf_getscopes(&unit, address - 1, &scopes);
    bool found = count > 0 && dwarf_getscopevar(scopes, count, name, 0, NULL, 0, 0, &variable) >= 0;
    free(scopes);
    return found && type_of(&variable, type) && element_of(type);
}

static bool follow_argument(uint32_t address, const char *text, Dwarf_Die *type) {
    Phrase name;
    Dwarf_Die member;
    text = take_name(text + (*text == '&'), &name);
    if (!name.text[0] || !find_variable(address, name.text, type)) return false;
    while (*text && *text != '+') {
        if (*text == '[' || starts_with(text, ".data()")) {
            text = *text == '[' ? past_brackets(text) : text + strlen(".data()");
            if (!item_of_container(type)) return false;
        } else if (*text == '.' || starts_with(text, "->")) {
            text = take_name(text + (*text == '.' ? 1 : 2), &name);
            if (!find_child(type, DW_TAG_member, name.text, &member) || !type_of(&member, type) ||
                !element_of(type))
                return false;
        } else if (*text++ != ' ') {
            return false;
        }
    }
    return is_struct(type);
}

static bool add_members(StructLayout *layout, Dwarf_Die *type, size_t offset);

static bool add_member(StructLayout *layout, Dwarf_Die *member, size_t offset) {
    Dwarf_Die type;
    Dwarf_Word size = 0, element_size = 0;
    if (dwarf_hasattr(member, DW_AT_bit_size) || !type_of(member, &type) ||
        dwarf_aggregate_size(&type, &size) != 0)
        return false;
    while (dwarf_tag(&type) == DW_TAG_array_type)
        if (!type_of(&type, &type)) return false;
    if (dwarf_tag(&type) == DW_TAG_union_type || dwarf_aggregate_size(&type, &element_size) != 0 ||
        !element_size)
        return false;
    if (is_struct(&type)) {
        for (size_t at = 0; at < size; at += element_size)
            if (!add_members(layout, &type, offset + at)) return false;
        return true;
    }
    Dwarf_Word encoding = dwarf_tag(&type) == DW_TAG_base_type ? number_at(&type, DW_AT_encoding) : 0;
    if (encoding == DW_ATE_complex_float) return false;
    LIST_ADD(layout->members,
             (Member){phrase("%s", name_of(member)),
                      phrase("%s", dwarf_tag(&type) == DW_TAG_pointer_type ? "a pointer" : name_of(&type)),
                      offset, size, element_size, encoding == DW_ATE_float});
    return layout->members.count < MOST_MEMBERS;
}

static bool add_members(StructLayout *layout, Dwarf_Die *type, size_t offset) {
    Dwarf_Die child;
    for (int end = dwarf_child(type, &child); !end; end = dwarf_siblingof(&child, &child)) {
        bool holds_data = dwarf_tag(&child) == DW_TAG_inheritance ||
                          (dwarf_tag(&child) == DW_TAG_member && !dwarf_hasattr(&child, DW_AT_declaration));
        if (holds_data && !add_member(layout, &child, offset + number_at(&child, DW_AT_data_member_location)))
            return false;
    }
    return true;
}

const StructLayout *struct_pointed_at(const Site *call, const char *argument) {
    static Map known;
    uint32_t address = site_innermost_with_line(call);
    MapValue *slot = map_slot(&known, (uint64_t)address << 32 | (uint32_t)(uintptr_t)argument);
    if (slot->pointer) return slot->pointer;
    StructLayout *layout = slot->pointer = allocate(1, sizeof *layout);
    Dwarf_Die type;
    if (address && follow_argument(address, argument, &type) && add_members(layout, &type, 0) &&
        layout->members.count)
        layout->size = number_at(&type, DW_AT_byte_size);
    return layout;
}
