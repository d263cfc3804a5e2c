/** How long Redis keeps a batch that has ended, or never began. Storage keeps it for good. */
const REMEMBER_SECONDS = 30 * 24 * 3600;

/**
 * Every change to a batch in Redis, each atomic. KEYS[1] is the batch's hash; `:open` maps each chunk in hand to
 * the number of outcomes that it waits for; `:chunk:N` holds those that have come. ARGV[1] is always a run id.
 */
const PRELUDE = `
local batch, run = KEYS[1], ARGV[1]
local open = batch .. ':open'
local function chunk(n) return batch .. ':chunk:' .. n end
local function field(name) return redis.call('HGET', batch, name) or '' end
`;

/** Work for a run that another has replaced changes nothing. */
const CURRENT_RUN = `${PRELUDE}
if field('run') ~= run then return false end
`;

export const SCRIPTS = {
  /** ARGV[2] describes the listing under way; an empty one withdraws it. */
  announce: `${PRELUDE}
if ARGV[2] == '' then
  if field('listingRun') == run then redis.call('HDEL', batch, 'listingRun', 'listing') end
elseif run > field('run') and run >= field('listingRun') then
  redis.call('HSET', batch, 'listingRun', run, 'listing', ARGV[2])
  if field('run') == '' then redis.call('EXPIRE', batch, ${REMEMBER_SECONDS}) end
end`,

  /**
   * ARGV[2] is a newer run that may be replaced, ARGV[3] the number of chunks, ARGV[4] the time at which this run
   * ended, if it has, and ARGV[5...] its other fields. The notice of a still newer listing is kept.
   */
  commit: `${PRELUDE}
local held, ended = field('run'), ARGV[4] ~= ''
local overtakes = held == run and ended and tonumber(ARGV[3]) >= (tonumber(field('chunks')) or 0)
if held >= run and held ~= ARGV[2] and not overtakes then return false end
local listingRun, listing = field('listingRun'), field('listing')
for _, n in ipairs(redis.call('HKEYS', open)) do redis.call('DEL', chunk(n)) end
redis.call('DEL', batch, open)
redis.call('HSET', batch, 'run', run, 'chunks', ARGV[3], 'next', ended and ARGV[3] or 0, unpack(ARGV, 5))
if listingRun > run then redis.call('HSET', batch, 'listingRun', listingRun, 'listing', listing) end
if ended then
  redis.call('HSET', batch, 'finished', ARGV[4])
  redis.call('EXPIRE', batch, ${REMEMBER_SECONDS})
end
return 1`,

  /** ARGV[2] is the number of chunks in a listing that has grown, and ARGV[3...] the fields that change with it. */
  extend: `${CURRENT_RUN}
if tonumber(ARGV[2]) <= (tonumber(field('chunks')) or 0) then return false end
if field('state') == 'complete' then redis.call('HSET', batch, 'state', 'running') end
redis.call('HSET', batch, 'chunks', unpack(ARGV, 2))
redis.call('HDEL', batch, 'finished')
redis.call('PERSIST', batch)
return 1`,

  /** ARGV[2] is the new state, and ARGV[3] its epoch. */
  control: `${CURRENT_RUN}
if field('finished') ~= '' or tonumber(ARGV[3]) <= tonumber(field('epoch')) then return false end
redis.call('HSET', batch, 'state', ARGV[2], 'epoch', ARGV[3])
return 1`,

  /** Notes that a round of the feeder is due, and that it should look for lost jobs. */
  callFeeder: `${CURRENT_RUN}
if field('finished') ~= '' then return false end
redis.call('HSET', batch, 'due', 'now', 'audit', 1)
return 1`,

  /** ARGV[2] is the time. Gives whether an audit was asked for. */
  beginRound: `${CURRENT_RUN}
redis.call('HSET', batch, 'fed', ARGV[2])
redis.call('HDEL', batch, 'due')
return redis.call('HDEL', batch, 'audit')`,

  /** ARGV[1] names the holder here, and ARGV[2] is the lease in milliseconds. With 0, the lock is given up. */
  lock: `${PRELUDE}
local lock = batch .. ':lock'
if (redis.call('GET', lock) or run) ~= run then return false end
if ARGV[2] == '0' then return redis.call('DEL', lock) end
return redis.call('SET', lock, run, 'PX', ARGV[2])`,

  note: `${CURRENT_RUN}
return redis.call('HSET', batch, unpack(ARGV, 2))`,

  /** ARGV[2] is the chunk, and ARGV[3] the number of its pending sources. */
  openChunk: `${CURRENT_RUN}
if field('next') ~= ARGV[2] then return false end
redis.call('HINCRBY', batch, 'next', 1)
return redis.call('HSET', open, ARGV[2], ARGV[3])`,

  /** Gives each open chunk and the number of outcomes that it still lacks. */
  openChunks: `${CURRENT_RUN}
local chunks, flat = {}, redis.call('HGETALL', open)
for i = 1, #flat, 2 do
  table.insert(chunks, { tonumber(flat[i]), flat[i + 1] - redis.call('HLEN', chunk(flat[i])) })
end
return chunks`,

  /** Whether the source at index ARGV[3] of chunk ARGV[2] should be read now. */
  wanted: `${CURRENT_RUN}
return field('state') == 'running' and redis.call('HEXISTS', open, ARGV[2]) == 1
  and redis.call('HEXISTS', chunk(ARGV[2]), ARGV[3]) == 0`,

  /**
   * Counts a source once, however often it is delivered. ARGV[4...] are its outcome and how to count it.
   * Gives how soon the feeder is now needed, or '' if it has been called already.
   */
  settle: `${CURRENT_RUN}
if redis.call('HEXISTS', open, ARGV[2]) == 0 then return false end
if redis.call('HSETNX', chunk(ARGV[2]), ARGV[3], ARGV[4]) == 0 then return false end
local status, pages, reused, code, example = unpack(ARGV, 5)
redis.call('HINCRBY', batch, status, 1)
redis.call('HINCRBY', batch, 'pages', pages)
if reused == '1' then redis.call('HINCRBY', batch, 'reused', 1) end
if status == 'failed' then
  redis.call('HINCRBY', batch, 'cause:' .. code, 1)
  redis.call('HSETNX', batch, 'example:' .. code, example)
end
local whole = redis.call('HLEN', chunk(ARGV[2])) == tonumber(redis.call('HGET', open, ARGV[2]))
if not whole and field('due') ~= '' then return '' end
redis.call('HSET', batch, 'due', whole and 'now' or 'soon')
return field('due')`,

  outcomes: `${CURRENT_RUN}
return redis.call('HGETALL', chunk(ARGV[2]))`,

  /**
   * A chunk that lacks outcomes stays open, or its sources would never be counted. So does one with more than the
   * ARGV[3] that are on record: sources in hand still finish after a cancel.
   */
  closeChunk: `${CURRENT_RUN}
local outcomes = redis.call('HLEN', chunk(ARGV[2]))
if outcomes ~= tonumber(ARGV[3]) then return false end
local whole = outcomes == tonumber(redis.call('HGET', open, ARGV[2]))
if not whole and field('state') ~= 'cancelled' then return false end
redis.call('DEL', chunk(ARGV[2]))
return redis.call('HDEL', open, ARGV[2])`,

  /** ARGV[2] is the last state, ARGV[3] the time, ARGV[4] the number of chunks, and ARGV[5] the failed volumes. */
  finish: `${CURRENT_RUN}
if tonumber(ARGV[4]) < (tonumber(field('chunks')) or 0) then return false end
redis.call('HSET', batch, 'state', ARGV[2], 'finished', ARGV[3], 'volumeFailures', ARGV[5])
return redis.call('EXPIRE', batch, ${REMEMBER_SECONDS})`,
};

export type Script = keyof typeof SCRIPTS;
