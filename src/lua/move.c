/* Moving one body, and asking what it touches. */
#include "values.h"

static int push_move(lua_State *L, const cobble_move *move) {
    lua_pushinteger(L, move->x);
    lua_pushinteger(L, move->y);
    lua_pushboolean(L, move->hit_x);
    lua_pushboolean(L, move->hit_y);
    return 4;
}

static cobble_vector check_amount(lua_State *L) {
    double dx = bind_number(L, 2, "dx");
    return (cobble_vector){dx, bind_number(L, 3, "dy")};
}

typedef struct move_options {
    int filter;
    cobble_layers passed;
    bind_guard guard;
    const cobble_hit *blocker;
    bool blocks;
} move_options;

static void ask_filter(const bind_call *call, void *data) {
    move_options *options = data;
    bind_push_hit(call, options->blocker);
    lua_call(call->L, 1, 1);
    options->blocks = lua_toboolean(call->L, -1);
}

static cobble_verdict filter(void *context, const cobble_hit *blocker) {
    move_options *options = context;
    options->blocker = blocker;
    bind_guard_run(&options->guard, options->filter, ask_filter, options);
    return options->guard.failed ? COBBLE_CANCEL : options->blocks ? COBBLE_BLOCK : COBBLE_PASS;
}

static void push_report(const bind_call *call, const cobble_move_report *report) {
    lua_State *L = call->L;
    bind_push_hits(call, report->passed); /* first, while the core's list is still good */
    lua_createtable(L, 0, 3);
    lua_insert(L, -2);
    lua_setfield(L, -2, "passed");
    bind_push_hit(call, &report->hit_x);
    lua_setfield(L, -2, "hit_x");
    bind_push_hit(call, &report->hit_y);
    lua_setfield(L, -2, "hit_y");
}

static int move_with(lua_State *L, bool straight) {
    static const bind_field fields[] = {BIND_FIELD(move_options, filter, function),
                                        BIND_FIELD(move_options, passed, query_layers),
                                        {0}};
    cobble_body body;
    bind_call call = bind_enter_body(L, 4, &body);
    cobble_vector amount = check_amount(L);
    move_options given = {0};
    bind_read_options(&call, 4, "options", fields, &given);
    if (given.filter)
        given.guard = bind_guard_begin(&call);
    cobble_move_options options = {straight, given.filter ? filter : NULL, &given,
                                   given.passed & ~BIND_NOTHING};
    cobble_move_report report;
    cobble_status status =
        cobble_body_move_with(call.core, body, amount.x, amount.y, &options, &report);
    bind_guard_end(&given.guard);
    bind_check(&call, status);
    push_report(&call, &report);
    push_move(L, &report.move);
    lua_pushvalue(L, -5);
    return 5;
}

typedef cobble_status mover(cobble_world *, cobble_body, double, double, cobble_move *);

static inline int move_plainly(lua_State *L, mover *move) {
    const bind_body *self = bind_check_self(L);
    cobble_vector amount = check_amount(L);
    cobble_move result;
    if (move(self->world->core, self->handle, amount.x, amount.y, &result) != COBBLE_OK)
        bind_fail_core(L, self->world->core);
    return push_move(L, &result);
}

static int move(lua_State *L) {
    return lua_isnoneornil(L, 4) ? move_plainly(L, cobble_body_move) : move_with(L, false);
}

static int move_straight(lua_State *L) {
    return lua_isnoneornil(L, 4) ? move_plainly(L, cobble_body_move_straight) : move_with(L, true);
}

static int shove(lua_State *L) {
    return move_plainly(L, cobble_body_shove);
}

static int push(lua_State *L) {
    cobble_body body;
    bind_call call = bind_enter_body(L, 3, &body);
    cobble_vector amount = check_amount(L);
    cobble_body_list crushed;
    bind_check(&call, cobble_body_push(call.core, body, amount.x, amount.y, &crushed));
    if (crushed.count)
        bind_push_bodies(&call, crushed);
    else
        lua_pushnil(L);
    return 1;
}

static int collide(lua_State *L) {
    const bind_body *self = bind_check_self(L);
    bind_call call = {L, self->world, self->world->core, 0};
    cobble_vector amount = check_amount(L);
    cobble_layers layers = 0;
    bool collides;
    if (!lua_isnoneornil(L, 4))
        bind_as_cast_layers.read(&call, 4, "layers", &layers);
    bind_check(&call,
               cobble_body_collide(call.core, self->handle, amount.x, amount.y, layers, &collides));
    lua_pushboolean(L, collides);
    return 1;
}

static int ask(lua_State *L, cobble_status (*question)(cobble_world *, cobble_body, bool *)) {
    const bind_body *self = bind_check_self(L);
    bool answer;
    if (question(self->world->core, self->handle, &answer) != COBBLE_OK)
        bind_fail_core(L, self->world->core);
    lua_pushboolean(L, answer);
    return 1;
}

static int on_floor(lua_State *L) {
    return ask(L, cobble_body_on_floor);
}

static int drop(lua_State *L) {
    return ask(L, cobble_body_drop);
}

static int contact(lua_State *L) {
    static const bind_field fields[] = {BIND_FIELD(cobble_contact, slope, number),
                                        BIND_NAMED("motion_x", cobble_contact, motion.x, whole),
                                        BIND_NAMED("motion_y", cobble_contact, motion.y, whole),
                                        {0}};
    cobble_body body;
    bind_call call = bind_enter_body(L, 2, &body);
    cobble_side side;
    cobble_contact found;
    bind_string(L, 2, "side");
    bind_as_side.read(&call, 2, "side", &side);
    bind_check(&call, cobble_body_contact(call.core, body, side, &found));
    bind_push_hit(&call, &found.hit);
    for (const bind_field *field = fields; found.hit.kind && field->name; field++) {
        bind_push_field(&call, field, &found);
        lua_setfield(L, -2, field->name);
    }
    return 1;
}

void bind_open_move(lua_State *L) {
    bind_register(L, "body",
                  (luaL_Reg[]){{"move", move},
                               {"move_straight", move_straight},
                               {"shove", shove},
                               {"push", push},
                               {"collide", collide},
                               {"on_floor", on_floor},
                               {"drop", drop},
                               {"contact", contact},
                               {0}});
}
