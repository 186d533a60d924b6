# The word lists for grounding. Entries are separated by a comma and a space, and match at word boundaries, ignoring case.
# An extra entry in denials or conditions makes validation less strict.

# Language markers: frequent words of the languages whose negations are all listed below. Only a sentence with one is
# rejected for mentioning a missing record. Omit words that other languages share, such as "is" and "was" in Dutch.
common:
  - the, you, your, been, being, this, that, with, it is, is on, is at, is under, is currently, is still, is ready
  - 在, 是, 的, 了, 已, 您, 你, 于, 於, 里, 裡, 放, 订单, 訂單

# Negations. A clause with one asserts no status, and a sentence with one may mention a missing record.
denials:
  - no, not, never, neither, nor, none, nothing, without, cannot, unable, yet to
  - isn't, aren't, wasn't, weren't, hasn't, haven't, hadn't, don't, doesn't, didn't, can't, couldn't, won't, wouldn't, shouldn't
  - unknown, unregistered, unrecognized, unrecognised, unavailable, missing, absent, invalid, incorrect, mistyped, typo, empty
  - fail, fails, failed, error, trouble, try again, double-check
  - 不, 未, 没, 沒, 无, 無, 非, 冇, 唔, 失败, 失敗, 有误, 有誤, 出错, 出錯, 错误, 錯誤, 异常, 異常, 核对, 核對, 稍后, 稍後
  # Other languages quote English statuses, and Japanese shares characters with Chinese.
  - nicht, kein, keine, niet, geen, pas, aucun, aucune, non, não, nie, inte, ikke, belum, tidak, не, нет, ません, ない, なし, 않, 없, 아직

# Hedges. A clause with one asserts no status, because it is a condition, a plan, a wish, or about something else.
conditions:
  - if, unless, whether, or, once, when, whenever, after, before, until, till, as soon as, in case, rather than, instead of, such as
  - will, ll, would, should, shall, may be, may have, might, must, can, could, to be, to get, to have, being, going to, about to
  - expect, expected, estimated, scheduled, due to be, awaiting, waiting, pending, soon, next, usually, normally, typically, within
  - want, wish, sorry, you said, you say, you mention, you mentioned, means, other, others, rest, remaining
  - you paid, you've paid, you have paid, amount paid, total paid, price paid
  - 如, 若, 否, 或, 吗, 嗎, 一旦, 之前, 以前, 后, 後, 等, 待, 将, 將, 会, 會, 能, 可以, 可能, 要, 需, 想, 请, 請, 应, 應
  - 预计, 預計, 估计, 估計, 大概, 计划, 計劃, 准备, 準備, 安排, 一般, 通常, 抱歉, 其他, 其余, 其餘, 另, 金额, 金額
  - wenn, sobald, wird, zodra, wordt, si, se, quand, cuando, quando, sera, será, sarà, если, когда, будет, 予定, たら, 場合, 예정

# The next three lists decide whether a negation or a hedge extends over "and" to the next clause.
# With a subordinator it always does: "once it is packed and has shipped".
subordinators:
  - if, unless, whether, once, when, whenever, as soon as, in case
  - after it, after they, after we, after the, after your, before it, before they, before we, before the, before your
  - until it, until they, until we, until the, until your, till it, till the, till your
  - you said, you say, you mention, you mentioned, mean, means, confirm that, say that

# With an auxiliary it does ("it will be packed and shipped today"), unless the next clause has a tense marker.
auxiliaries:
  - will, ll, would, should, shall, may, might, must, can, cannot, could, to, be, been, being, usually, normally, typically
  - not, never, isn't, aren't, wasn't, weren't, won't, wouldn't, shouldn't, couldn't, such as, or

# A clause with one of these is a statement of its own: "it should have come and still shows as cancelled".
tense-markers:
  - is, are, was, were, has, had, did, got, have been, have already, it's, that's, they're, we've, they've, i've, we have, they have
  - shows, showed, appears, remains, remained, stays, says, reads, lists, still, already, currently, now, yesterday

# Aspect markers. Chinese has no tense, so a Chinese status is asserted only in a clause with one of these.
chinese-facts:
  - 已, 了, 咗, 在, 中, 刚, 剛, 被, 状态, 狀態, 成功, 完成, 完毕, 完畢

# A clause with one of these reports an event or a current state, so it is never taken for a help page's policy.
event-markers:
  - has, have, had, ve, been, was, were, got, already, now, currently, still, just, today, yesterday, status
  - 已, 了, 咗, 正在, 刚, 剛, 目前, 现在, 現在, 今天, 昨天, 状态, 狀態

# A clause with one of these may be about a record, so it must share more terms with a help page to be taken for its policy.
pronouns:
  - it, your, yours, this, that, these, those, they, both
  - 您, 你, 它, 这, 這, 该, 該

# Frequent words of four letters or more, which do not count as terms that a clause shares with a help page.
stop-words:
  - your, yours, this, that, these, those, they, them, their, both, with, from, into, than, then, there, also, only, each, which

# The languages in which a month's name is parsed. The names come from the JDK.
month-languages:
  - en, ar, bn, cs, da, de, el, es, fi, fr, hi, id, it, nb, nl, pl, pt, ro, ru, sv, th, tr, uk
