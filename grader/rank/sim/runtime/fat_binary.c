#include "rank/sim/runtime/fat_binary.h"

#include "base/text.h"
#include "rank/host/probe.h"
#include "rank/host/site.h"

#include <gelf.h>
#include <string.h>

/* A fat binary is a header and then entries, each a header of its own and a payload. */
typedef struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t size;
} FatHeader;

typedef struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size;
    uint32_t unused[6];
    uint64_t flags;
} FatEntry;

typedef struct {
    uint32_t magic, version;
    const FatHeader *binary;
    const FatHeader *const *linked_from; /* up to a NULL */
} FatWrapper;

enum { ENTRY_PTX = 1, ENTRY_ELF = 2, FLAGS_COMPRESSED = 0xa000, WRAPPER_LINKED = 2 };

/* NULL if there is none that is not compressed. */
static const char *find_payload(const FatHeader *binary, uint16_t kind, size_t *size) {
    const char *at = (const char *)binary + binary->header_size, *end = at + binary->size;
    for (FatEntry entry = {0}; at < end; at += entry.header_size + entry.size) {
        memcpy(&entry, at, sizeof entry);
        *size = entry.size;
        if (entry.kind == kind && !(entry.flags & FLAGS_COMPRESSED)) return at + entry.header_size;
    }
    return NULL;
}

static void add_module(PtxModules *modules, const FatHeader *binary) {
    size_t size = 0;
    const char *text = find_payload(binary, ENTRY_PTX, &size);
    if (!text) return;
    const PtxModule *ptx = ptx_parse(text, strnlen(text, size));
    if (ptx->error[0]) probe_unsupported(site_caller(), "this file's PTX (%s)", ptx->error);
    LIST_ADD(*modules, ptx);
}

/* NVIDIA's runtime for kernels that launch kernels is compressed, and so is left out, as it should be. */
PtxModules fat_binary_modules(const void *wrapper) {
    const FatWrapper *fat = wrapper;
    PtxModules modules = {0};
    if (fat->version != WRAPPER_LINKED) add_module(&modules, fat->binary);
    for (size_t i = 0; fat->version == WRAPPER_LINKED && fat->linked_from[i]; i++)
        add_module(&modules, fat->linked_from[i]);
    if (!modules.count)
        probe_unsupported(site_caller(), "device code that was not compiled by clinic. Remove the old "
                                         "objects, as with `make clean`, and build again");
    return modules;
}

/* The section is a series of attributes: a format, a name, and two bytes that are the value or else its size.
 */
static int registers_in(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, const char *kernel) {
    enum { FORMAT_SIZED = 4, ATTRIBUTE_REGISTERS = 0x2f };
    struct {
        uint8_t format, name;
        uint16_t size;
        uint32_t symbol, value;
    } attribute = {0};
    const Elf_Data *data = elf_rawdata(section, NULL);
    Elf_Scn *symbols = elf_getscn(elf, header->sh_link);
    GElf_Shdr table;
    GElf_Sym symbol;
    if (!data || !gelf_getshdr(symbols, &table)) return 0;
    for (size_t at = 0; at + sizeof attribute <= data->d_size;
         at += 4 + (attribute.format == FORMAT_SIZED ? attribute.size : 0U)) {
        memcpy(&attribute, (const char *)data->d_buf + at, sizeof attribute);
        if (attribute.name == ATTRIBUTE_REGISTERS &&
            gelf_getsym(elf_getdata(symbols, NULL), (int)attribute.symbol, &symbol) &&
            same_text(elf_strptr(elf, table.sh_link, symbol.st_name), kernel))
            return (int)attribute.value;
    }
    return 0;
}

int fat_binary_registers(const void *wrapper, const char *kernel) {
    size_t size = 0, names = 0;
    const char *image = find_payload(((const FatWrapper *)wrapper)->binary, ENTRY_ELF, &size);
    elf_version(EV_CURRENT);
    Elf *elf = image ? elf_memory((char *)image, size) : NULL;
    int registers = 0;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL;
         elf_getshdrstrndx(elf, &names) == 0 && (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && same_text(elf_strptr(elf, names, header.sh_name), ".nv.info"))
            registers = registers_in(elf, section, &header, kernel);
    elf_end(elf);
    return registers;
}
