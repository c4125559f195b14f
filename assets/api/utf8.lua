---@meta
-- Text as characters rather than bytes.

utf8 = { charpattern = "" }

---@param ... integer
---@return string
function utf8.char(...) end

---@param text string
---@return fun(): integer, integer
function utf8.codes(text) end

---@param text string
---@param first? integer
---@param last? integer
---@return integer ...
function utf8.codepoint(text, first, last) end

---@param text string
---@param first? integer
---@param last? integer
---@return integer? count
---@return integer? bad_byte
function utf8.len(text, first, last) end

---@param text string
---@param count integer
---@param from? integer
---@return integer?
function utf8.offset(text, count, from) end
