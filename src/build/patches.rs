//! Carom's changes to Luau. `script/vm/luau/carom.h` declares what they call.

/// A file, a text in it, how often that occurs, and what takes its place. `$` stands for the text.
pub type Patch = (&'static str, &'static str, usize, &'static str);

pub const PATCHES: [&[Patch]; 7] = [STATE, BARRIER, ORDER, COLLECTOR, STEPS, NAN, INDEXING];

const API: &str = "VM/src/lapi.cpp";
const BUILTINS: &str = "VM/src/lbuiltins.cpp";
const COMPILER: &str = "Compiler/src/Compiler.cpp";
const FUNCTIONS: &str = "VM/src/lfunc.cpp";
const GC: &str = "VM/src/lgc.cpp";
const HELPERS: &str = "VM/src/lvmutils.cpp";
const INTERPRETER: &str = "VM/src/lvmexecute.cpp";
const NATIVE_HELPERS: &str = "CodeGen/src/CodeGenUtils.cpp";
const OBJECTS: &str = "VM/src/lobject.h";
const STRING_LIBRARY: &str = "VM/src/lstrlib.cpp";
const TABLE_LIBRARY: &str = "VM/src/ltablib.cpp";
const TABLES: &str = "VM/src/ltable.cpp";

#[rustfmt::skip]
const STATE: &[Patch] = &[
    ("VM/src/lstate.h", "#include \"ltm.h\"", 1, "$\n#include \"carom.h\""),
    ("VM/src/lstate.h", "stringtable strt;", 1, "CaromState carom; $"),
    ("VM/src/lstate.cpp", "g->registryfree = 0;", 1, "$ g->carom = {};"),
    // An error shows the locals, so native code stores even those that nothing else will read.
    ("CodeGen/src/OptimizeDeadStore.cpp", "case IrCmd::FALLBACK_FORGPREP:\n        if (state.hasGcoToClear)", 1,
        "case IrCmd::FALLBACK_FORGPREP: \
         if (inst.cmd != IrCmd::INTERRUPT && inst.cmd != IrCmd::CHECK_GC) state.readAllRegs(); \
         if (state.hasGcoToClear)"),
    (HELPERS, "t = tm; //", 1, "L->global->carom.indexed = t->value.p; $"),
];

/// A write to a table or an upvalue asks the host first, unless its marks let it through.
#[rustfmt::skip]
const BARRIER: &[Patch] = &[
    (TABLES, "\n    t->readonly = 0;", 2,
        "\n    t->readonly = L->global->carom.fresh; t->serial = L->global->carom.serial++;"),
    (API, "t->readonly = bool(enabled);", 1, "t->readonly = (t->readonly & ~1) | bool(enabled);"),
    (API, "int res = t->readonly;", 1, "int res = t->readonly & 1;"),
    (API, "if (hvalue(t)->readonly)\n        luaG_readonlyerror(L);\n    setobj2t(L, luaH_set(", 1,
        "if (carom_refuses(L, hvalue(t), L->top - 2, L->top - 1)) luaG_readonlyerror(L); \
         setobj2t(L, luaH_set("),
    (API, "if (hvalue(o)->readonly)\n        luaG_readonlyerror(L);\n    setobj2t(L, luaH_setnum(", 1,
        "if (carom_refuses_at(L, hvalue(o), n, L->top - 1)) luaG_readonlyerror(L); \
         setobj2t(L, luaH_setnum("),
    (API, "if (hvalue(t)->readonly)", 1, "if (carom_refuses(L, hvalue(t), NULL, NULL))"),
    (API, "if (hvalue(o)->readonly)", 1, "if (carom_refuses(L, hvalue(o), NULL, NULL))"),
    (API, "if (hvalue(obj)->readonly)", 1, "if (carom_refuses(L, hvalue(obj), NULL, NULL))"),
    (API, "if (tt->readonly)", 1, "if (carom_refuses(L, tt, NULL, NULL))"),
    (TABLE_LIBRARY, "if (dst->readonly)", 2, "if (e >= f && carom_refuses(L, dst, NULL, NULL))"),
    (TABLE_LIBRARY, "if (t->readonly)", 1, "if (carom_refuses(L, t, NULL, NULL))"),
    (TABLE_LIBRARY, "if (tt->readonly)", 1, "if (carom_refuses(L, tt, NULL, NULL))"),
    (BUILTINS, "if (t->readonly)\n            return -1;\n\n        int pos = luaH_getn(t) + 1;", 1,
        "int pos = luaH_getn(t) + 1; if (carom_refuses_at(L, t, pos, args)) return -1;"),
    (BUILTINS, "if (t->readonly)", 1, "if (carom_refuses(L, t, args, args + 1))"),
    (BUILTINS, "t->readonly || t->metatable != NULL", 1,
        "t->metatable != NULL || carom_refuses(L, t, NULL, NULL)"),
    // The host may give the table other storage, so the entry is looked up again.
    (HELPERS, "if (h->readonly)\n                    luaG_readonlyerror(L);", 1,
        "if (carom_guarded(L, h)) { \
             if (carom_refuses(L, h, key, val)) luaG_readonlyerror(L); \
             oldval = luaH_get(h, key); \
         }"),
    (INTERPRETER, "!h->readonly", 5, "!carom_guarded(L, h)"),
    (NATIVE_HELPERS, "!h->readonly", 1, "!carom_guarded(L, h)"),
    ("CodeGen/src/IrLoweringX64.cpp",
        "build.cmp(byte[regOp(OP_A(inst)) + offsetof(LuaTable, readonly)], 0);", 1,
        "{ \
             ScopedRegX64 unguarded{regs, SizeX64::qword}; \
             ScopedRegX64 marks{regs, SizeX64::dword}; \
             build.mov(unguarded.reg, qword[rState + offsetof(lua_State, global)]); \
             build.movzx(dwordReg(unguarded.reg), byte[unguarded.reg + offsetof(global_State, carom.unguarded)]); \
             build.movzx(marks.reg, byte[regOp(OP_A(inst)) + offsetof(LuaTable, readonly)]); \
             build.cmp(marks.reg, dwordReg(unguarded.reg)); \
         }"),
    ("CodeGen/src/IrLoweringA64.cpp",
        "build.ldrb(temp, mem(regOp(OP_A(inst)), offsetof(LuaTable, readonly)));", 1,
        "$ RegisterA64 unguarded = regs.allocTemp(KindA64::w); \
         build.ldrb(unguarded, mem(rGlobalState, offsetof(global_State, carom.unguarded))); \
         build.eor(temp, temp, unguarded);"),
    // An upvalue has its marks where a table does, so native code checks both alike.
    (OBJECTS, "// 4 byte padding (x64)\n\n    TValue* v;", 1, "uint8_t readonly; TValue* v;"),
    (FUNCTIONS, "uv->markedopen = 0;", 1, "$ uv->readonly = g->carom.fresh;"),
    (INTERPRETER, "setobj(L, uv->v, ra);", 1,
        "if (carom_guarded(L, uv)) { \
             VM_PROTECT_PC(); \
             if (carom_refuses(L, uv, NULL, ra)) luaG_readonlyerror(L); \
         } $"),
    ("CodeGen/src/IrTranslation.cpp",
        "IrOp value = build.inst(IrCmd::LOAD_TVALUE, build.vmReg(ra));\n    build.inst(IrCmd::SET_UPVALUE,", 1,
        "IrOp place = build.inst(IrCmd::GET_CLOSURE_UPVAL_ADDR, build.undef(), build.vmUpvalue(up)); \
         build.inst(IrCmd::CHECK_READONLY, build.inst(IrCmd::LOAD_POINTER, place), build.vmExit(pcpos)); $"),
];

/// Nothing that a script can see depends on addresses, or on how a table has grown.
#[rustfmt::skip]
const ORDER: &[Patch] = &[
    (OBJECTS, "GCObject* gclist;\n} LuaTable;", 1, "GCObject* gclist; uint64_t serial; } LuaTable;"),
    ("VM/src/lmem.cpp", "sizeof(LuaTable) == ABISWITCH(48, 32, 32)", 1, "true"),
    (OBJECTS, "struct LuaTable* env;", 1, "$ uint64_t serial;"),
    (FUNCTIONS, "c->env = e;", 2, "$ c->serial = L->global->carom.serial++;"),
    (TABLES, "int luaH_getn(LuaTable* t)", 1, "int luaH_unusedgetn(LuaTable* t)"),
    (TABLES, "void luaH_free(lua_State* L, LuaTable* t, lua_Page* page)\n{", 1,
        "$ if (t->readonly) carom_on_free(L, t);"),
    // The sort works on the array, which a list with holes may now run past.
    (TABLE_LIBRARY, "SortPredicate pred = luaV_lessthan;", 1,
        "if (n > t->sizearray) luaH_resizearray(L, t, n); $"),
    (INTERPRETER, "fasttm(L, mt, TM_ITER)", 2, "carom_iterator(L, ra, mt)"),
    (NATIVE_HELPERS, "fasttm(L, mt, TM_ITER)", 1, "carom_iterator(L, ra, mt)"),
    (COMPILER, "skipOp = LOP_FORGPREP_NEXT;", 2, "skipOp = LOP_FORGPREP;"),
    // Luau would give the same closure twice where it can, but not again after a restore.
    (COMPILER, "bool shouldShareClosure(AstExprFunction* func)\n    {", 1, "$ return false;"),
];

/// The collector waits while the host holds objects, and leaves weak tables whole: which of their
/// entries it took would depend on when it ran.
#[rustfmt::skip]
const COLLECTOR: &[Patch] = &[
    (GC, "size_t luaC_step(lua_State* L, bool assist)\n{", 1, "$ if (L->global->carom.pauses) return 0;"),
    (GC, "void luaC_fullgc(lua_State* L)\n{", 1, "$ if (L->global->carom.pauses) return;"),
    (GC, "if (mode && ttisstring(mode))", 1, "if (false)"),
];

/// Work that takes long and is no step pays for its size.
#[rustfmt::skip]
const STEPS: &[Patch] = &[
    (HELPERS, "size_t ll = ls->len;", 1,
        "$ if (ll > 256 && rs->len > 256) carom_spend((ll < rs->len ? ll : rs->len) / 256);"),
    (HELPERS, "if (ttisstring(obj) && luaO_str2d(", 1,
        "if (ttisstring(obj)) carom_spend(tsvalue(obj)->len / 16); $"),
    (STRING_LIBRARY, "while (++s < ms->src_end)\n        {", 1,
        "$ if ((ms->src_end - s) % 16 == 0) carom_spend(1);"),
    (INTERPRETER, "VM_PROTECT(luaD_checkstack(L, n));", 1, "$ if (n > 256) carom_spend(n / 8);"),
    (NATIVE_HELPERS, "VM_PROTECT(luaD_checkstack(L, n));", 1, "$ if (n > 256) carom_spend(n / 8);"),
];

/// Processors disagree about the sign of a NaN, so no string shows it.
#[rustfmt::skip]
const NAN: &[Patch] = &[
    (STRING_LIBRARY, "#include <stdio.h>", 1, "$\n#include <math.h>"),
    (STRING_LIBRARY, "snprintf(buff, sizeof(buff), form, (double)luaL_checknumber(L, arg));", 1,
        "double n = luaL_checknumber(L, arg); snprintf(buff, sizeof(buff), form, n == n ? n : (double)NAN);"),
    (STRING_LIBRARY, "if (size == sizeof(u.f))\n                u.f = (float)n;", 1, "if (n != n) n = NAN; $"),
];

/// Native code reads a parameter, or what an object inherits, with no detour.
#[rustfmt::skip]
const INDEXING: &[Patch] = &[
    (NATIVE_HELPERS, "// we ignore the fast path that checks for the cached slot since IrTranslation already checks for it.\n\n        if (!h->metatable)", 1,
        "const TValue* index = fasttm(L, h->metatable, TM_INDEX); \
         if (index && ttistable(index) && ttisnil(luaH_getstr(h, tsvalue(kv)))) { \
             const TValue* found = luaH_getstr(hvalue(index), tsvalue(kv)); \
             if (!ttisnil(found)) { setobj2s(L, ra, found); return pc; } \
         } if (!h->metatable)"),
];
