// What Carom adds to Luau's virtual machine. `src/build/patches.rs` has Luau call it.
#pragma once

#include "lobject.h"

// The first member of a `global_State`. `layout.rs` mirrors it.
struct CaromState
{
    // Luau's `readonly` byte holds a table's or an upvalue's marks. A write goes straight through if
    // they equal this, and otherwise asks the host.
    uint8_t unguarded;
    // The marks of a new table or upvalue.
    uint8_t fresh;
    // The collector does nothing unless this is 0.
    uint32_t pauses;
    // That of the next table or function to be made.
    uint64_t serial;
    void* host;
    // The last value whose `__index` has led on to a table.
    const void* indexed;
    // The `__iter` of a table that has none.
    TValue iterate;
};

#define carom_guarded(L, object) LUAU_UNLIKELY((object)->readonly != (L)->global->carom.unguarded)

// Whether a write is refused. Its key and value are null unless it sets just one entry.
#define carom_refuses(L, object, key, value) (carom_guarded(L, object) && !carom_allows(L, obj2gco(object), key, value))
#define carom_refuses_at(L, table, index, value) (carom_guarded(L, table) && !carom_allows_at(L, table, index, value))

bool carom_allows(lua_State* L, GCObject* object, const TValue* key, const TValue* value);
bool carom_allows_at(lua_State* L, LuaTable* table, int index, const TValue* value);
const TValue* carom_iterator(lua_State* L, const TValue* value, LuaTable* metatable);

// These are the host's.
extern "C"
{
    bool carom_on_write(lua_State* L, GCObject* object, const TValue* key, const TValue* value);
    void carom_on_free(lua_State* L, LuaTable* table);
    void carom_spend(size_t steps);
}
