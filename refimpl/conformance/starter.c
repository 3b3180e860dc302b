/* A port to start from. It answers two of refimpl's stages (spec/26-contract.md):
 *
 *     cc -std=c99 -o port starter.c
 *     refimpl conform --stages gray,interpolate -- ./port
 *
 * To add a stage, write its answer_ function and give it a row in STAGES.
 * Standard output is for answers only: print anything else to stderr.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The method: your code goes here ---- */

/* GRAY-2 */
static long to_gray(long red, long green, long blue)
{
    return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}

/* INTERP-1, INTERP-2 */
static double interpolate(const double *values, long count, double position)
{
    long last = count - 1;
    double x = position < 0 ? 0 : position > last ? last : position;
    long x0 = (long)x;
    long x1 = x0 < last ? x0 + 1 : last;
    return values[x0] + (values[x1] - values[x0]) * (x - x0);
}

/* ---- Reading and writing arrays (CONTRACT-1) ---- */

enum { MAX_RANK = 4, MAX_ARRAYS = 32 };

typedef struct {
    char name[64];
    int rank;
    long sizes[MAX_RANK], count;
    double *values; /* a double holds every whole number of a case exactly */
} Array;

static char case_name[64];
static Array inputs[MAX_ARRAYS];
static int input_count;

static void need(int condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "case '%s': expected %s\n", case_name, what);
        exit(2);
    }
}

static void read_array(Array *array)
{
    need(scanf("%63s %*s %d", array->name, &array->rank) == 2, "an array");
    need(array->rank >= 0 && array->rank <= MAX_RANK, "a smaller rank");
    array->count = 1;
    for (int k = 0; k < array->rank; k++) {
        need(scanf("%ld", &array->sizes[k]) == 1, "a size");
        array->count *= array->sizes[k];
    }
    array->values = calloc(array->count + 1, sizeof(double));
    need(array->values != NULL, "enough memory");
    for (long i = 0; i < array->count; i++)
        need(scanf("%lf", &array->values[i]) == 1, "a number");
}

static const Array *input(const char *name)
{
    int k = 0;
    while (k < input_count && strcmp(inputs[k].name, name) != 0)
        k++;
    need(k < input_count, name);
    return &inputs[k];
}

static void begin_answer(int arrays)
{
    printf("\ncase %s %d", case_name, arrays);
}

/* type is "int" or "real". Follow it with one put() for each value. */
static void begin_array(const char *name, const char *type, int rank, const long *sizes)
{
    printf("\n%s %s %d", name, type, rank);
    for (int k = 0; k < rank; k++)
        printf(" %ld", sizes[k]);
    printf("\n");
}

static void put(double value)
{
    printf("%.17g ", value); /* %g and %f would drop digits */
}

static void refuse(void)
{
    begin_answer(1);
    begin_array("refused", "int", 0, NULL);
    put(1);
}

/* ---- The stages ---- */

static void answer_gray(void)
{
    const Array *image = input("image");
    const double *v = image->values;
    int colour = image->rank == 3 && image->sizes[2] == 3;
    if (image->count == 0 || !(colour || image->rank == 2)) { /* GRAY-3 */
        refuse();
        return;
    }
    begin_answer(1);
    begin_array("gray", "int", 2, image->sizes);
    for (long i = 0; i < image->sizes[0] * image->sizes[1]; i++)
        put(colour ? to_gray(v[3 * i], v[3 * i + 1], v[3 * i + 2]) : v[i]);
}

static void answer_interpolate(void)
{
    const Array *values = input("values"), *positions = input("positions");
    begin_answer(1);
    begin_array("result", "real", 1, positions->sizes);
    for (long i = 0; i < positions->count; i++)
        put(interpolate(values->values, values->count, positions->values[i]));
}

static const struct {
    const char *name;
    void (*answer)(void);
} STAGES[] = {
    {"gray", answer_gray},
    {"interpolate", answer_interpolate},
};

int main(void)
{
    char stage[64], stamp[64];
    int cases;
    void (*answer)(void) = NULL;

    need(scanf(" stage %63s %63s %d", stage, stamp, &cases) == 3, "cases on standard input");
    for (size_t k = 0; k < sizeof STAGES / sizeof STAGES[0]; k++)
        if (strcmp(STAGES[k].name, stage) == 0)
            answer = STAGES[k].answer;
    if (answer == NULL) {
        puts("unsupported");
        return 0;
    }

    printf("stage %s %s %d", stage, stamp, cases);
    while (cases-- > 0) {
        need(scanf(" case %63s %d", case_name, &input_count) == 2, "a case");
        need(input_count <= MAX_ARRAYS, "fewer arrays");
        for (int k = 0; k < input_count; k++)
            read_array(&inputs[k]);
        answer();
        fflush(stdout); /* so that a crash is traced to its case */
        for (int k = 0; k < input_count; k++)
            free(inputs[k].values);
    }
    printf("\n");
    return 0;
}
