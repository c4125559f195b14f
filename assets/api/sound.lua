---@meta
-- A sound is sounds/NAME.wav, .ogg, .flac, .mp3 or .lua. Any hook but `draw` may ask for one.

---@class Sound
sound = {}

---Plays a sound once.
---@param name string
---@param options? SoundOptions
function sound.play(name, options) end

---Plays a sound round and round, for as long as this is called in every tick.
---@param name string
---@param options? SoundOptions
function sound.hold(name, options) end

---@class SoundOptions
---@field volume? number 1 is the sound as it is.
---@field pitch? number 2 is twice as fast, and an octave up.
---@field x? number Where it is in the world. With no place, the camera makes no difference.
---@field y? number

---What a file in sounds/ returns.
---@class Recipe
---@field about? string
---@field seconds number Its length.
---@field sample fun(t: number): number From -1 to 1. It is called for each sample in turn.
