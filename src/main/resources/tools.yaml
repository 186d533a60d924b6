# The tools that need no Java. docs/tools.md describes the keys. A setting overrides any single one of them.
agent.tools:
  lookup-order:
    description: The status and expected delivery date of one order, by an id such as A-1042.
    id: {name: order_id, pattern: '^[A-Z]-\d{4}$'}
    sql: select status, expected_delivery, customer_id from orders where id = :id
    columns: [status, expected_delivery]
    owner: customer_id
    scope-for-all: orders:read:all
    status-words: # in the order that an order goes through them
      - [paid, 付款, 支付]
      - [packed, 打包]
      - [shipped, dispatched, sent out, on its way, on the way, in transit, 发货, 發貨, 出貨, 发出, 發出, 寄出, 运输, 運輸, 在路上]
      - [delivered, arrived, 送达, 送達, 送到, 签收, 簽收]
      - [cancelled, canceled, 取消]
      - [refunded, 退款]
    plain: # the patterns and templates of docs/plain.md
      en:
        about: (order|package|parcel|purchase|shipment)s?( number| no| id)?
        # A verb is matched only within its question, because "ship it" and "when was it shipped" ask for something else.
        # An id or a match of `about` has been replaced with spaces, so " {2,}" stands for the order.
        asks: "where +(is|are|s)|wheres|where *$|status|progress|location|eta|(expected )?delivery date\
          |track|find|locate|look up|show( me)?|(find|figure) out|how far along\
          |(^|please |(can|could|would) you |i (need|want) to )check( up)?\
          |(status|delivery|shipping) updates?|(delivery|shipping) status|any (updates?|news)|(i need )?an update on\
          |what( s|s| is) (going on|happening|up) with\
          |(has|is|are|was|did|if|whether)( my| the)?( {2,}| it )((has|is|was|been|being|already|get) )*\
          (ship(ped)?|sent|dispatched|in transit|on (its|the) way|out for delivery|delivered|arrived?|here)\
          |(when|what day|how soon)( will| does| should| is| are)?( my| the)?( {2,}| it )(will )?\
          (arrive|arriving|come|coming|be delivered|(be|get|getting) here)\
          |when (will|do|can|should) i (get|receive|expect( to receive)?)"
        say: ['Order {order_id} is {status}.', '{if status=paid|packed|shipped} Its expected delivery date is {expected_delivery}.']
      zh:
        about: (订单|訂單)(号|號)?|快递|快遞|包裹
        asks: "(走|寄|送)?到哪(里|裡|儿|一步)?了|(到|在)哪(里|裡|儿|一步)?[了呢啊呀]?( |$)\
          |(物流|配送)?(什么|什麼)?(状态|狀態|进度)|什么情况|怎么样了|(我想)?(查(询|詢|看)?|看看)(一下)?(物流)?|预计送达(时间|日期)\
          |(什么时候|什麼時候|啥时候|何时|哪天|几号|多久)(能|会|會|可以)?(到货?|送到|送达|收到)\
          |(发货|發貨|出貨|寄出|到货?|送到|送达|在路上)了?(吗|嗎|么|没有?|沒有?)"
        say: ['订单{order_id}{status}。', '{if status=paid|packed|shipped} 预计送达日期是{expected_delivery}。']
        labels: [[paid, 已付款], [packed, 已打包], [shipped, 已发货], [delivered, 已送达], [cancelled, 已取消], [refunded, 已退款]]
  lookup-box.plain:
    en: {asks: 'where( is {2,}(located|kept|stored))?|wheres|(can i )?find|locate|location', say: ['{item_name} is at {location}.']}
    zh: {asks: '(存?放)?在?(哪(里|裡|儿)?|什么(地方|位置))|位置|找', say: ['{item_name}在{location}。']}
