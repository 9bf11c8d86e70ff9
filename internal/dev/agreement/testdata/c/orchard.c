/* Keeps the trees of an orchard in a list. */
#include <inttypes.h>
#include <stdio.h>
#include "orchard.h"

#define EACH_TREE(t, list) \
    for (tree_t *t = (list); t; t = t->next)

typedef enum { APPLE, PEAR = 0x10 } kind_t;

typedef struct tree {
    struct tree *next;
    kind_t kind;
    uint64_t grams; // picked this year
    unsigned grafted : 1;
} tree_t;

static const char *const names[] = {[APPLE] = "apple", [PEAR] = "pear"};

#if 0
This isn't compiled.
#endif

ORCHARD_API double mean_weight(const tree_t *trees) NOTHROW
{
    double sum = 0.0;
    size_t count = 0;
    EACH_TREE(t, trees) {
#ifdef ONLY_GRAFTED
        if (t->grafted && t->grams > 0) {
#else
        if (t->grams > 0) {
#endif
            sum += (double)t->grams / 1e3;
            count++;
        }
    }
    return count ? sum / count : -1;
}

void print_tree(FILE *out, const tree_t *t)
{
    switch (t->kind) {
    case APPLE:
    case PEAR:
        fprintf(out, "%s\t%" PRIu64 "%c", names[t->kind], t->grams, '\n');
        break;
    default:
        do {
            fputs("unknown\n", out);
        } while (sizeof(tree_t) == 0);
    }
}
