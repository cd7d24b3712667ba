-- As load.lua, but each order that is created is then paid (four in five) or cancelled.
--
-- Arguments: those of load.lua, then a token with the payments scope.

dofile((debug.getinfo(1, 'S').source:sub(2):gsub('lifecycle%.lua$', 'load.lua')))

local start, next_order, count_answer = init, request, response
local payments_token
-- wrk does not say which request an answer belongs to, but both name the first passenger.
local token_by_passenger, follow_ups, created = {}, {}, 0

local function passenger_in(text)
  return text:match('"name":"(Rider [^"]+)"')
end

local function post(path, token, body)
  local headers = { Authorization = 'Bearer ' .. token, ['Content-Type'] = 'application/json' }
  return wrk.format('POST', path, headers, body)
end

function init(args)
  start(args)
  payments_token = args[3]
end

function request()
  if #follow_ups > 0 then
    return table.remove(follow_ups)
  end
  local order = next_order()
  token_by_passenger[passenger_in(order)] = order:match('Bearer (%S+)')
  return order
end

function response(status, headers, body)
  count_answer(status, headers, body)
  if status ~= 201 then
    return
  end
  local id, passenger = body:match('"id":"([^"]+)"'), passenger_in(body)
  local path = '/v1/orders/' .. id
  created = created + 1
  if created % 5 == 0 then
    follow_ups[#follow_ups + 1] = post(path .. '/cancel', token_by_passenger[passenger], '')
  else
    local payment = string.format('{"paymentId":"pay-%s","amount":%s}', id, body:match('"total":(%b{})'))
    follow_ups[#follow_ups + 1] = post(path .. '/payments', payments_token, payment)
  end
  token_by_passenger[passenger] = nil
end
