#include "base/maths.h"
#include "halowell/index.h"

hw_label hw_label_of(uint64_t id) {
    static const char *const starts[] = {"Al", "Bel", "Cor", "Del", "Es", "Fen", "Gal", "Hal",
                                         "Il", "Kel", "Lum", "Mir", "Or", "Sel", "Tal", "Vel"};
    static const char *const middles[] = {"a", "e", "i", "o", "an", "er", "il", "ov"};
    static const char *const ends[] = {"ra", "nis", "ne", "dor", "sa", "ria", "mos", "the"};
    uint64_t bits = hw_scramble(id + 1) >> 32;
    const char *const parts[] = {starts[bits % HW_COUNT_OF(starts)],
                                 middles[(bits >> 8) % HW_COUNT_OF(middles)],
                                 ends[(bits >> 16) % HW_COUNT_OF(ends)], "-"};
    /* By hand, since snprintf would take a third of the time of writing a catalogue. */
    hw_label label = {""};
    char *to = label.text;
    for (size_t i = 0; i < HW_COUNT_OF(parts); i++)
        for (const char *letter = parts[i]; *letter; letter++) *to++ = *letter;
    for (uint64_t rest = id / 10; rest > 0; rest /= 10) to++;
    do {
        *to-- = (char)('0' + id % 10);
        id /= 10;
    } while (id > 0);
    return label;
}
