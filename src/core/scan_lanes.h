/*
 * The cells that a ray crosses, a whole line of them at a time. Lines run along the ray's longer
 * axis, its major one, so there are few. Include it as glide_lanes.h is, and after that.
 */

/* One axis of a ray. */
typedef struct {
    LANES(ints) from, to; /* counted from the map's corner */
    LANES(ints) span, backward;
} LANES(leg);

typedef struct {
    LANES(ints) line, line_step, last_line;
    LANES(ints) place, last_place; /* on the line, counted from the corner */
    /* Over the divisor, this is the place at which the ray leaves the line. */
    LANES(ints) precedence, precedence_step, divisor;
    LANES(ints) corner; /* a place that starts a byte of the planes */
    LANES(ints) first_line, backward;
    LANES(ints) twice[2]; /* the spans */
} LANES(scan);

/* Where a ray enters a cell. Each pair is the major axis and then the minor. */
typedef struct {
    LANES(ints) pixel[2], normal[2];
} LANES(landing);

/* clang-format off */

/* Both ends of the minor leg are on the map, and the spans are below COBBLE_LONGEST_SCAN. */
LANES_INLINE LANES(scan) LANES(scan_of)(const LANES(map_axis) *along, const LANES(map_axis) *across,
                                        LANES(leg) major, LANES(leg) minor, LANES(ints) is_steep) {
    LANES(ints) front = (major.from ^ major.backward) + (along->mirror & major.backward);
    LANES(ints) place = LANES(cell_in)(along, front), line = LANES(cell_in)(across, minor.from);
    front -= (place & ~3) * along->side;
    /* A level ray is given half a minor step, which it never takes. */
    LANES(ints) twice = 2 * minor.span - ((minor.span - 1) >> 31);
    /* As in cobble_steps_preceding, for the minor step that leaves the first line. */
    LANES(ints) wins_ties = (is_steep & ~major.backward) | (~is_steep & minor.backward);
    LANES(ints) line_step = minor.backward | 1, edge = (line + 1 + minor.backward) * across->side;
    LANES(ints) precedence = (2 * (edge - minor.from) - 1) * (major.span * line_step) +
                             (twice - minor.span + wins_ties + twice * front);
    return (LANES(scan)){
        .line = line,
        .line_step = line_step,
        .last_line = LANES(cell_in)(across, minor.to),
        .place = place & 3,
        .last_place = LANES(cell_in)(along, front + major.span),
        .precedence = precedence,
        .precedence_step = 2 * major.span * across->side,
        .divisor = twice * along->side,
        .corner = place & ~3,
        .first_line = line,
        .backward = major.backward,
        .twice = {2 * major.span, twice}};
}

/* The last place that the ray reaches on its present line. */
LANES_INLINE LANES(ints) LANES(scan_reach)(const LANES(scan) *scan) {
    return LANES(min)(LANES(quotient)(scan->precedence, scan->divisor), scan->last_place);
}

/* Going backward, places on a line run against the cells. */
LANES_INLINE LANES(ints) LANES(scan_cell)(const LANES(map_axis) *along, const LANES(scan) *scan,
                                          LANES(ints) places_on) {
    return ((scan->corner + scan->place + places_on) ^ scan->backward) +
           ((2 * along->cells + 1) & scan->backward);
}

/* Zero if that is the cell in which the ray starts. */
LANES_INLINE LANES(ints) LANES(scan_progress)(const LANES(scan) *scan, LANES(ints) places_on) {
    return places_on | (scan->line ^ scan->first_line);
}

LANES_INLINE LANES(ints) LANES(pixel_in)(const LANES(map_axis) *axis, LANES(ints) cell,
                                         LANES(ints) depth, LANES(ints) backward) {
    const LANES(ints) zero = {0};
    return (cell - backward) * axis->side + (LANES(max)(depth, zero) ^ backward);
}

/* For a cell of the present line, other than the one in which the ray starts. */
LANES_INLINE LANES(landing) LANES(landing_of)(const LANES(map_axis) *along,
                                              const LANES(map_axis) *across,
                                              const LANES(scan) *scan, LANES(ints) places_on) {
    LANES(ints) falls = scan->line_step >> 31, is_minor = (places_on - 1) >> 31;
    LANES(ints) left = scan->precedence - (scan->place + places_on) * scan->divisor;
    /* How deep it is on each axis when the other comes level. The one that enters gives zero or less. */
    LANES(ints) major = LANES(quotient)(left - scan->precedence_step, scan->twice[1]);
    LANES(ints) minor = across->side - 1 - LANES(quotient)(left, scan->twice[0]);
    return (LANES(landing)){
        {LANES(pixel_in)(along, LANES(scan_cell)(along, scan, places_on), major, scan->backward),
         LANES(pixel_in)(across, scan->line, minor, falls)},
        {(~scan->backward | 1) & ~is_minor, -scan->line_step & is_minor}};
}

/* clang-format on */
