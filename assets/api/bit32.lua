---@meta
-- Operations on numbers as 32 unsigned bits.

bit32 = {}

---@param ... number
---@return integer
function bit32.band(...) end

---@param ... number
---@return integer
function bit32.bor(...) end

---@param ... number
---@return integer
function bit32.bxor(...) end

---@param ... number
---@return boolean
function bit32.btest(...) end

---@param x number
---@return integer
function bit32.bnot(x) end

---@param x number
---@return integer
function bit32.byteswap(x) end

---@param x number
---@return integer
function bit32.countlz(x) end

---@param x number
---@return integer
function bit32.countrz(x) end

---@param x number
---@param places number
---@return integer
function bit32.lshift(x, places) end

---@param x number
---@param places number
---@return integer
function bit32.rshift(x, places) end

---@param x number
---@param places number
---@return integer
function bit32.arshift(x, places) end

---@param x number
---@param places number
---@return integer
function bit32.lrotate(x, places) end

---@param x number
---@param places number
---@return integer
function bit32.rrotate(x, places) end

---@param x number
---@param first number
---@param width? number
---@return integer
function bit32.extract(x, first, width) end

---@param x number
---@param bits number
---@param first number
---@param width? number
---@return integer
function bit32.replace(x, bits, first, width) end
