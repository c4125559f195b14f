// What the patches in Luau call, and what the host needs of Luau beyond its C interface.

#include "ldebug.h"
#include "lfunc.h"
#include "lgc.h"
#include "lmem.h"
#include "lstate.h"
#include "lstring.h"
#include "ltable.h"

#include "Luau/BytecodeUtils.h"

#include <utility>

bool carom_allows(lua_State* L, GCObject* object, const TValue* key, const TValue* value)
{
    return object == gcvalue(registry(L)) || carom_on_write(L, object, key, value);
}

bool carom_allows_at(lua_State* L, LuaTable* table, int index, const TValue* value)
{
    TValue key = {};
    setnvalue(&key, double(index));
    return carom_allows(L, obj2gco(table), &key, value);
}

const TValue* carom_iterator(lua_State* L, const TValue* value, LuaTable* metatable)
{
    const TValue* own = fasttm(L, metatable, TM_ITER);
    bool plain = !own && ttistable(value) && !fasttm(L, metatable, TM_CALL);
    return plain && !ttisnil(&L->global->carom.iterate) ? &L->global->carom.iterate : own;
}

static bool holds(LuaTable* table, int index)
{
    if (index <= table->sizearray)
        return !ttisnil(&table->array[index - 1]);
    return table->node != &luaH_dummynode && !ttisnil(luaH_getnum(table, index));
}

// `#table`, from its keys alone. Luau's own depends on how the table has grown, if it has holes.
int luaH_getn(LuaTable* table)
{
    // A short list, such as a function's results, keeps its holes if they are at most half of it.
    const int shortlist = 8;
    const int longest = 1 << 26;
    if (!holds(table, shortlist))
    {
        int length = 0, filled = 0;
        for (int index = 1; index < shortlist; index++)
            if (holds(table, index) && (2 * ++filled >= index || length == index - 1))
                length = index;
        return length;
    }
    int length = shortlist;
    while (length < longest && holds(table, 2 * length))
        length *= 2;
    for (int step = length / 2; step > 0; step /= 2)
        length += holds(table, length + step) ? step : 0;
    return length;
}

static void swapentries(LuaTable* a, LuaTable* b)
{
    std::swap(a->memcat, b->memcat);
    std::swap(a->lsizenode, b->lsizenode);
    std::swap(a->nodemask8, b->nodemask8);
    std::swap(a->sizearray, b->sizearray);
    std::swap(a->lastfree, b->lastfree);
    std::swap(a->array, b->array);
    std::swap(a->node, b->node);
    a->tmcache = b->tmcache = 0;
}

// A breakpoint hides the opcode that it stands on.
static LuauOpcode opcodeat(const Proto* function, int pc)
{
    return LuauOpcode(function->debuginsn ? function->debuginsn[pc] : LUAU_INSN_OP(function->code[pc]));
}

// Whether a function, or one that it makes, assigns to one of its upvalues.
static bool assigns(const Proto* function, uint32_t upvalue)
{
    const Proto* made = nullptr;
    uint32_t captured = 0;
    for (int pc = 0; pc < function->sizecode;)
    {
        Instruction instruction = function->code[pc];
        LuauOpcode opcode = opcodeat(function, pc);
        bool concerned = LUAU_INSN_B(instruction) == upvalue;
        if (opcode == LOP_SETUPVAL && concerned)
            return true;
        if (opcode == LOP_NEWCLOSURE)
            made = function->p[LUAU_INSN_D(instruction)], captured = 0;
        if (opcode == LOP_CAPTURE && LUAU_INSN_A(instruction) == LCT_UPVAL && concerned && assigns(made, captured))
            return true;
        captured += opcode == LOP_CAPTURE;
        pc += Luau::getOpLength(opcode);
    }
    return false;
}

extern "C"
{
    // What `layout.rs` counts on, in the order of its `LAYOUT`.
    extern const size_t carom_layout[] = {
        sizeof(TValue),
        offsetof(TValue, tt),
        sizeof(LuaNode),
        offsetof(LuaNode, key),
        offsetof(Udata, data),
        offsetof(TString, len),
        offsetof(TString, data),
        offsetof(lua_State, top),
        offsetof(lua_State, base),
        offsetof(lua_State, global),
        offsetof(lua_State, ci),
        offsetof(CallInfo, func),
        offsetof(CallInfo, top),
        offsetof(global_State, carom),
        sizeof(CaromState),
        offsetof(LuaTable, readonly),
        offsetof(LuaTable, lsizenode),
        offsetof(LuaTable, sizearray),
        offsetof(LuaTable, metatable),
        offsetof(LuaTable, array),
        offsetof(LuaTable, node),
        offsetof(LuaTable, serial),
        offsetof(UpVal, readonly),
        offsetof(UpVal, v),
        offsetof(Closure, isC),
        offsetof(Closure, nupvalues),
        offsetof(Closure, env),
        offsetof(Closure, serial),
        offsetof(Closure, l.p),
        offsetof(Closure, l.uprefs),
        offsetof(Closure, c.upvals),
        offsetof(Proto, p),
        offsetof(Proto, upvalues),
        offsetof(Proto, source),
        offsetof(Proto, debugname),
        offsetof(Proto, sizep),
        offsetof(Proto, sizeupvalues),
        offsetof(Proto, linedefined),
        offsetof(Proto, bytecodeid),
        LUA_TUPVAL,
    };

    // None of the rest uses the stack, runs the collector, or asks the host.

    TString* carom_new_string(lua_State* L, const char* bytes, size_t length)
    {
        return luaS_newlstr(L, bytes, length);
    }

    LuaTable* carom_new_table(lua_State* L)
    {
        return luaH_new(L, 0, 0);
    }

    LuaTable* carom_clone_table(lua_State* L, LuaTable* table)
    {
        return luaH_clone(L, table);
    }

    UpVal* carom_new_upvalue(lua_State* L)
    {
        UpVal* upvalue = luaM_newgco(L, UpVal, sizeof(UpVal), L->activememcat, LUA_TUPVAL);
        luaC_init(L, upvalue, LUA_TUPVAL);
        upvalue->markedopen = 0;
        upvalue->readonly = L->global->carom.fresh;
        upvalue->v = &upvalue->u.value;
        setnilvalue(upvalue->v);
        return upvalue;
    }

    // Its upvalues are nil. Those that it assigns to are held through objects of their own.
    Closure* carom_new_closure(lua_State* L, Proto* function)
    {
        Closure* closure = luaF_newLclosure(L, function->nups, L->gt, function);
        for (uint32_t upvalue = 0; upvalue < function->nups; upvalue++)
            if (assigns(function, upvalue))
                setupvalue(L, &closure->l.uprefs[upvalue], carom_new_upvalue(L));
        return closure;
    }

    // Whether a function reads its `...`.
    bool carom_reads_varargs(const Proto* function)
    {
        for (int pc = 0; pc < function->sizecode; pc += Luau::getOpLength(opcodeat(function, pc)))
            if (opcodeat(function, pc) == LOP_GETVARARGS)
                return true;
        return false;
    }

    // The name and the value of the local in one register of a running function, if there is one. Luau's
    // own hides those of native code, lest they be written to.
    const char* carom_local(lua_State* L, int level, int place, TValue* value)
    {
        if (level < 0 || level >= L->ci - L->base_ci || !isLua(L->ci - level))
            return nullptr;
        CallInfo* call = L->ci - level;
        const LocVar* local = luaF_findlocal(call->p, place, pcRel(call->savedpc, call->p));
        if (local)
            *value = call->base[place];
        return local ? getstr(local->varname) : nullptr;
    }

    const TValue* carom_get(LuaTable* table, const TValue* key)
    {
        return luaH_get(table, key);
    }

    // The key is neither nil nor NaN.
    void carom_set(lua_State* L, LuaTable* table, const TValue* key, const TValue* value)
    {
        if (ttisnil(value) && ttisnil(luaH_get(table, key)))
            return;
        setobj2t(L, luaH_set(L, table, key), value);
        table->tmcache = 0;
        luaC_barrierfast(L, table);
    }

    // To be called once `holder` has been made to hold `value` in any other way.
    void carom_now_holds(lua_State* L, GCheader* holder, const TValue* value)
    {
        luaC_barrier(L, holder, value);
    }

    // Empties a table, and gives it room for a list and for other entries.
    void carom_clear(lua_State* L, LuaTable* table, int listed, int others)
    {
        uint8_t category = std::exchange(L->activememcat, table->memcat);
        LuaTable* empty = luaH_new(L, 0, 0);
        L->activememcat = category;
        luaH_resizearray(L, empty, listed);
        luaH_resizehash(L, empty, others);
        swapentries(table, empty);
    }

    // Exchanges the entries and the metatables of two tables.
    void carom_swap(lua_State* L, LuaTable* a, LuaTable* b)
    {
        swapentries(a, b);
        std::swap(a->metatable, b->metatable);
        luaC_barrierfast(L, a);
        luaC_barrierfast(L, b);
    }

    // Takes `marks` off every table and upvalue.
    void carom_unmark_all(lua_State* L, uint8_t marks)
    {
        luaM_visitgco(
            L,
            &marks,
            [](void* marks, lua_Page*, GCObject* object)
            {
                if (object->gch.tt == LUA_TTABLE)
                    object->h.readonly &= ~*static_cast<uint8_t*>(marks);
                if (object->gch.tt == LUA_TUPVAL)
                    object->uv.readonly &= ~*static_cast<uint8_t*>(marks);
                return false;
            }
        );
    }
}
