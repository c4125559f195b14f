---@meta
-- `world.track`. Distances run along the centre line from the start line, and wrap round the lap.
-- Offsets are from the centre line, positive to the driver's left.

---@class Track
---@field name string
---@field length number Of one lap.
---@field width number The median width of the road, edge to edge.
---@field id string Changes when the track does, so that a plan knows when it is stale.
local Track = {}

---The road at a distance.
---@param distance number
---@return number x
---@return number y
---@return number heading
---@return number curvature One over the radius; positive in a left turn.
---@return number left The width to the left of the centre line.
---@return number right
function Track.sample(distance) end

---The point at a distance, and an offset from the centre line.
---@param distance number
---@param offset? number
---@return number x
---@return number y
function Track.point(distance, offset) end

---Where a body or a point is on the lap. Given `near`, the distance at which it was last seen, the
---answer stays on that stretch however close another passes. For a body, `near` defaults to
---`body.data.distance`, which a race keeps up to date.
---@param x number
---@param y number
---@param near? number
---@return number distance
---@return number offset
---@return number left The width to the left of the centre line there.
---@return number right
---@overload fun(body: Body, near?: number): number, number, number, number
function Track.locate(x, y, near) end

---How far a stick, centred on a point and lying along `angle`, can slide to each side before it
---touches the track's walls. Negative where a wall already cuts it; at most two road widths.
---@param x number
---@param y number
---@param angle number
---@param length number
---@return number left
---@return number right
function Track.room(x, y, angle, length) end

---How far `to` is ahead of `from` by the shorter way round; negative if it is behind.
---@param from number
---@param to number
---@return number
function Track.gap(from, to) end

---The same place, as a distance from 0 up to the length.
---@param distance number
---@return number
function Track.wrap(distance) end
