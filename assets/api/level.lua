---@meta

---What a file in `levels/` returns. Each list holds what `world` takes, with names for bodies.
---@class Level
---@field version integer
---@field about? string A line for the scene menu.
---@field scene? string The scene that plays it, and finds its name in `world.data.level`.
---@field fields? Reference[]
---@field walls? table[]
---@field bodies? table[]
---@field pads? table[] `follow` is the name of a body.
---@field joints? table[] `a` and `b` are the names of bodies.
---@field rules? Reference[]

---What `world.add_level` has made: each by its place in the file, and the first of a name by that.
---@class BuiltLevel
---@field walls table<integer|string, Wall>
---@field bodies table<integer|string, Body>
---@field pads table<integer|string, Pad>
---@field joints table<integer|string, Joint>
