"""A Redis clue store's operations, in Lua so that each is atomic. A change of keys needs a new ``FORMAT``.

Each theme of each spider has these keys, after a prefix that is every script's first argument:

    clues          hash     each clue's key, and its JSON
    start          list     keys, by status
    taken:WORKER   set
    done, failed   sets
    leases         zset     workers, by the end of their lease
    merges:KEY     list     a clue's list records
    merged         hash     how many of them have come out
    identities     set      of all the list records
"""

_SHARED = """
local prefix = ARGV[1]
local function run(command, key, ...) return redis.call(command, prefix .. key, ...) end
local function now() local time = redis.call('TIME') return time[1] + time[2] / 1e6 end
local function renew(worker, seconds) run('ZADD', 'leases', now() + seconds, worker) end
local function release(worker)
    local keys = run('SMEMBERS', 'taken:' .. worker)
    for _, key in ipairs(keys) do run('LPUSH', 'start', key) end
    run('DEL', 'taken:' .. worker)
    run('ZREM', 'leases', worker)
    return #keys
end
local function release_until(time)
    local count = 0
    for _, worker in ipairs(run('ZRANGEBYSCORE', 'leases', '-inf', time)) do
        count = count + release(worker)
    end
    return count
end
"""

_BODIES = {
    # After the prefix: rows, as JSON.
    "add": """
        local added = 0
        for _, row in ipairs(cjson.decode(ARGV[2])) do
            local key, clue, merges = row[2], row[3], row[4]
            if run('HSETNX', 'clues', key, clue) == 1 then
                added = added + 1
                run('RPUSH', 'start', key)
            end
            for _, merge in ipairs(merges) do
                local identity, state = merge[1], merge[2]
                if run('SADD', 'identities', identity) == 1 then
                    run('RPUSH', 'merges:' .. key, state)
                    if run('SREM', 'done', key) + run('SREM', 'failed', key) > 0 then
                        run('RPUSH', 'start', key)
                    end
                end
            end
        end
        return added
    """,
    # After the prefix: worker, lease in seconds, count.
    "take": """
        renew(ARGV[2], ARGV[3])
        release_until(now())
        local taken = {}
        for index, key in ipairs(run('LRANGE', 'start', 0, ARGV[4] - 1)) do
            local states = run('LRANGE', 'merges:' .. key, run('HGET', 'merged', key) or 0, -1)
            taken[index] = {key, run('LLEN', 'merges:' .. key), run('HGET', 'clues', key) or '', states}
        end
        for _, row in ipairs(taken) do run('SADD', 'taken:' .. ARGV[2], row[1]) end
        run('LTRIM', 'start', #taken, -1)
        return taken
    """,
    # After the prefix: worker, outcomes as JSON.
    "finish": """
        for _, outcome in ipairs(cjson.decode(ARGV[3])) do
            local key, merges, status = outcome[1][1], outcome[1][2], outcome[2]
            if run('SREM', 'taken:' .. ARGV[2], key) == 1 then
                if status == 'done' and merges > 0 then run('HSET', 'merged', key, merges) end
                if run('LLEN', 'merges:' .. key) > merges then run('RPUSH', 'start', key)
                else run('SADD', status, key) end
            end
        end
    """,
    "renew": "renew(ARGV[2], ARGV[3])",
    "release": "release(ARGV[2])",
    "forget_progress": "run('UNLINK', 'merged') return release_until('+inf')",
    # After the prefix: the status to move clues from, and how many at most.
    "restart": """
        local keys = run('SPOP', ARGV[2], ARGV[3])
        for _, key in ipairs(keys) do
            run('RPUSH', 'start', key)
            if ARGV[2] == 'done' then run('HDEL', 'merged', key) end
        end
        return #keys
    """,
    "counts": """
        release_until(now())
        local taken = 0
        for _, worker in ipairs(run('ZRANGE', 'leases', 0, -1)) do
            taken = taken + run('SCARD', 'taken:' .. worker)
        end
        return {run('LLEN', 'start'), taken, run('SCARD', 'done'), run('SCARD', 'failed')}
    """,
}

SCRIPTS = {name: _SHARED + body for name, body in _BODIES.items()}
