/* world:draw, through a pen of Lua functions. */
#include "values.h"

typedef struct pen {
    int box, line, circle;
    bind_guard guard;
    /* The shape being drawn. */
    const double *numbers;
    int count;
    const cobble_ink *ink;
} pen;

static void call_pen(const bind_call *call, void *data) {
    static const char *const kinds[] = {"tile", "shaped_tile", "body", "sensor", "detection"};
    const pen *p = data;
    for (int i = 0; i < p->count; i++)
        bind_push_number(call->L, p->numbers[i]);
    lua_pushstring(call->L, kinds[p->ink->kind]);
    bind_as_layer.push(call, &p->ink->layer);
    bind_as_side.push(call, &p->ink->one_way);
    bind_push_body(call, p->ink->body);
    lua_call(call->L, p->count + 4, 0);
}

static void draw_shape(pen *p, int function, const double *numbers, int count,
                       const cobble_ink *ink) {
    p->numbers = numbers;
    p->count = count;
    p->ink = ink;
    bind_guard_run(&p->guard, function, call_pen, p);
}

static void draw_box(void *context, cobble_box box, const cobble_ink *ink) {
    pen *p = context;
    draw_shape(p, p->box, (double[]){box.x, box.y, box.width, box.height}, 4, ink);
}

static void draw_line(void *context, cobble_point from, cobble_point to, const cobble_ink *ink) {
    pen *p = context;
    draw_shape(p, p->line, (double[]){from.x, from.y, to.x, to.y}, 4, ink);
}

static void draw_circle(void *context, cobble_point centre, double radius, const cobble_ink *ink) {
    pen *p = context;
    draw_shape(p, p->circle, (double[]){centre.x, centre.y, radius}, 3, ink);
}

static int draw(lua_State *L) {
    static const bind_field fields[] = {BIND_FIELD(pen, box, function),
                                        BIND_FIELD(pen, line, function),
                                        BIND_FIELD(pen, circle, function),
                                        {0}};
    bind_call call = bind_enter_world(L, 6);
    pen p = {0};
    if (lua_isnil(L, 2))
        bind_fail_value(L, 2, "pen", "a table");
    bind_read_options(&call, 2, "pen", fields, &p);
    bool has_view = !lua_isnil(L, 3);
    cobble_box view = has_view ? bind_box(L, 3) : (cobble_box){0};
    p.guard = bind_guard_begin(&call);
    cobble_pen core_pen = {p.box ? draw_box : NULL, p.line ? draw_line : NULL,
                           p.circle ? draw_circle : NULL, &p};
    cobble_status status = cobble_world_draw(call.core, &core_pen, has_view ? &view : NULL);
    bind_guard_end(&p.guard);
    bind_check(&call, status);
    return 0;
}

void bind_open_draw(lua_State *L) {
    bind_register(L, "world", (luaL_Reg[]){{"draw", draw}, {0}});
}
