#include "core/text/suggestion.h"

#include "core/base/scan.h"
#include "core/text/plain.h"

static size_t smallest(size_t a, size_t b) {
    return a < b ? a : b;
}

enum { LONGEST_WORD = 79 };

/* Edits that turn one word into the other; swapping two neighbours counts as one. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = smallest(smallest(cost[i - 1][j], cost[i][j - 1]) + 1,
                                cost[i - 1][j - 1] + (size_t)((a[i - 1] | 32) != (b[j - 1] | 32)));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = smallest(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (unsigned char)best;
        }
    return cost[a_length][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    size_t typed = strlen(suggestion->typed), length = strlen(candidate);
    if (typed > LONGEST_WORD || length > LONGEST_WORD)
        return;
    size_t distance = edit_distance(suggestion->typed, typed, candidate, length);
    if (typed >= 3 && scan_caseless(&(const char *){candidate}, suggestion->typed, typed))
        distance = smallest(distance, 1);
    if (distance > 1 + typed / 4 || (suggestion->best[0] && distance >= suggestion->distance))
        return;
    copy_text(suggestion->best, sizeof suggestion->best, candidate);
    suggestion->distance = distance;
}
