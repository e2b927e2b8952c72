/** An SVG chart of how many times as fast as its contenders Cobble was. */
#include "harness/harness.h"

#include <math.h>

/* The scale is logarithmic, from 2^LOWEST to 2^HIGHEST times. */
enum { LOWEST = -2, HIGHEST = 7, DOUBLING = 48, LEFT = 340, TOP = 56, ROW = 22, MARGIN = 50 };

static double place(double ratio) {
    return LEFT + (fmin(fmax(log2(ratio), LOWEST), HIGHEST) - LOWEST) * DOUBLING;
}

static void write_scale(FILE *file, size_t bottom) {
    for (int power = LOWEST; power <= HIGHEST; power++) {
        double ratio = exp2(power), x = place(ratio);
        fprintf(file, "<path d='M%g %dV%zu' stroke='%s'/>\n", x, TOP - 6, bottom,
                power ? "#ddd" : "#666");
        fprintf(file, "<text x='%g' y='%d' text-anchor='middle'>%g×</text>\n", x, TOP - 12, ratio);
    }
}

static void write_bar(FILE *file, const bench_ratio *ratio, size_t y) {
    double level = place(1), end = place(ratio->measured), goal = place(ratio->goal);
    fprintf(file, "<text x='%d' y='%zu' text-anchor='end'>%s: %s / %s</text>\n", LEFT - 10, y + 12,
            ratio->workload, ratio->ours, ratio->theirs);
    fprintf(file, "<rect x='%.1f' y='%zu' width='%.1f' height='16' fill='%s'/>\n", fmin(level, end),
            y, fabs(end - level), ratio->measured >= ratio->goal ? "#3b82c4" : "#e08a2e");
    fprintf(file, "<path d='M%.1f %zuv20' stroke='#000' stroke-width='2'/>\n", goal, y - 2);
    fprintf(file, "<text x='%.1f' y='%zu'>%.*f×</text>\n", fmax(end, goal) + 6, y + 12,
            ratio->measured < 10 ? 2 : 0, ratio->measured);
}

void bench_write_chart(FILE *file) {
    size_t count;
    const bench_ratio *ratios = bench_ratios(&count);
    size_t bottom = TOP + count * ROW;
    int width = LEFT + (HIGHEST - LOWEST) * DOUBLING + MARGIN;
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%zu' "
            "font-family='sans-serif' font-size='12'>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n"
            "<text x='10' y='20' font-size='14'>Times as fast as the contender. "
            "Black marks the goal; orange is a miss.</text>\n",
            width, bottom + 10);
    write_scale(file, bottom);
    for (size_t i = 0; i < count; i++)
        write_bar(file, &ratios[i], TOP + i * ROW);
    fputs("</svg>\n", file);
}
