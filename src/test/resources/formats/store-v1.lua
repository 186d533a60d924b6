-- Store keys 1: two responses of the subject customer-1, each under the time of its question.
local key = 'lookup-agent:responses:e83f10dcd2c68747c3f3ba14a54258d5c1843a8d75b0f5cb52c6f3df052a72d1'
redis.call('zadd', key, 1798761600000, 'resp_first', 1798761660000, 'resp_second')
redis.call('pexpire', key, 5184000000)
return redis.status_reply('OK')
