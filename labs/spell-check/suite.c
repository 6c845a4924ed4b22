/* The inputs and the reference answers of the lab's cases. */
#include "suite/suite.h"

#include "dictionary.h"
#include "match.h"

static int least(int a, int b) { return a < b ? a : b; }

/* The accented letters come in pairs that differ only above their low byte. */
static wchar_t draw_letter(void) {
    static const wchar_t accented[] = {L'a', 0x0161, 0x00E9, 0x01E9, L'e', 0x0165, L'E'};
    return case_says("letters", "accented") ? accented[draw_integer(0, 6)] : draw_integer('a', 'z');
}

static Word misspell(Word word, int slips) {
    for (; slips > 0; slips--) {
        int place = draw_integer(0, word.length - 1), change = draw_integer(-1, 1);
        if (word.length + change < 1 || word.length + change > WORD_LONGEST) change = 0;
        for (int i = word.length; change > 0 && i > place; i--) word.letters[i] = word.letters[i - 1];
        for (int i = place; change < 0 && i + 1 < word.length; i++) word.letters[i] = word.letters[i + 1];
        if (change >= 0) word.letters[place] = draw_letter();
        word.length += change;
    }
    for (int i = word.length; i < WORD_LONGEST; i++) word.letters[i] = 0;
    return word;
}

/* Word i of a ladder is the typed word with i / 2 marks added to its end, or written over its start. */
static Word rung(Word word, int i) {
    for (int mark = 0; mark < i / 2; mark++) word.letters[i % 2 ? mark : word.length++] = L'#';
    return word;
}

/* A sparse dictionary has fewer matches than fit in the answer, evenly spread, so every part of it counts. */
static Word sparse_word(Word typed, int i, int count) {
    if (i % (count / (MOST_MATCHES - 2) + 1) == 0 || i == count - 1) return misspell(typed, 1);
    for (int place = 0; place < typed.length; place++) typed.letters[place] = draw_letter();
    return typed;
}

void draw_input(Arrays *input) {
    CASE_ALLOWS("letters", "plain", "accented");
    CASE_ALLOWS("shape", "random", "ladder", "sparse");
    CASE_ALLOWS("word", "given", "typed");
    Word typed = {.length = case_number("length", 7)};
    for (int i = 0; i < typed.length; i++) typed.letters[i] = draw_letter();
    word_to_text(&typed, ARRAY_ADD(input, "text", char, WORD_BYTES));
    *ARRAY_ADD(input, "ask", bool, 1) = case_says("word", "typed");

    /* The first and the last word are near, so that losing either shows. */
    int count = case_number("words", 0);
    Word *words = ARRAY_ADD(input, "words", Word, count);
    for (int i = 0; i < count; i++) {
        int slips = i == count - 1 ? 0 : i == 0 ? 1 : draw_integer(2, typed.length + 2);
        words[i] = case_says("shape", "ladder")   ? rung(typed, i)
                   : case_says("shape", "sparse") ? sparse_word(typed, i, count)
                                                  : misspell(typed, slips);
    }
}

static int reference_distance(const Word *a, const Word *b) {
    int table[WORD_LONGEST + 1][WORD_LONGEST + 1] = {0};
    for (int i = 0; i <= a->length; i++)
        for (int j = 0; j <= b->length; j++)
            table[i][j] = i == 0 || j == 0
                              ? i + j
                              : least(table[i - 1][j - 1] + (a->letters[i - 1] != b->letters[j - 1]),
                                      least(table[i - 1][j], table[i][j - 1]) + 1);
    return table[a->length][b->length];
}

static int reference_matches(const Word *words, int count, const Word *typed, Match best[MOST_MATCHES]) {
    int *distances = CASE_ARRAY(int, count), found = 0;
    for (int i = 0; i < count; i++) distances[i] = reference_distance(&words[i], typed);
    for (int distance = 0; distance <= WORD_LONGEST; distance++)
        for (int i = 0; i < count && found < MOST_MATCHES; i++) {
            int longer = words[i].length > typed->length ? words[i].length : typed->length;
            if (distances[i] == distance && 100 * distance <= NEAR_PERCENT * longer)
                best[found++] = (Match){i, distance};
        }
    return found;
}

void judge_answer(const Arrays *input, const Arrays *answer) {
    const char *text = ARRAY(input, "text", char);
    const Word *words = ARRAY(input, "words", Word);
    Word typed;
    Match expected[MOST_MATCHES] = {0};
    int count = NOT_A_WORD;
    if (word_from_text(text, &typed))
        count = reference_matches(words, ARRAY_COUNT(input, "words", Word), &typed, expected);

    ck_assert_msg(ARRAY_COUNT(answer, "found", int) == 1 &&
                      ARRAY_COUNT(answer, "best", Match) == MOST_MATCHES,
                  "the answer lacks the matches");
    int found = *ARRAY(answer, "found", int);
    const Match *best = ARRAY(answer, "best", Match);
    for (int i = 0; i < least(found, count); i++) {
        char word[WORD_BYTES];
        word_to_text(&words[expected[i].index], word);
        ck_assert_msg(best[i].index == expected[i].index && best[i].distance == expected[i].distance,
                      "best[%d] is word %d at distance %d, and should be word %d at %d (\"%s\" for \"%s\")",
                      i, best[i].index, best[i].distance, expected[i].index, expected[i].distance, word,
                      text);
    }
    ck_assert_msg(found == count, "suggest returned %d, and should return %d, for \"%s\"", found, count,
                  text);
}
