server.address: 127.0.0.1
management.server.address: 127.0.0.1

agent:
  tools:
    # H2 has no normalize(), and the sample names need none.
    lookup-box.sql: select name, location from boxes where upper(replace(name, ' ', '')) = upper(:key)
    list-orders:
      description: The user's own orders, newest first.
      sql: >
        select id as order_id, orders.* from orders
        where customer_id = :customer and (:status is null or status = :status)
          and (:first_day is null or placed_on >= :first_day) and (:last_day is null or placed_on <= :last_day)
        order by placed_on desc, id desc
      parameters:
        - {name: status, one-of: [paid, packed, shipped, delivered, cancelled, refunded], description: Only orders in this status}
        - {name: first_day, type: date, description: Only orders placed from this day on}
        - {name: last_day, type: date, description: Only orders placed up to this day}
      paged: true
      columns: [order_id, status, placed_on, expected_delivery]
      owner: customer_id
      # Without "my", "When will it be delivered?" would prefetch the list for a follow-up about one order.
      cue: order|packag|parcel|my deliver|purchas|订单|快递|包裹
      plain:
        en:
          # "Order" alone may be a verb, as in "where do I order", and "an item" may be a product.
          about: (my|the)( recent| online| delivery)* (order|package|parcel|purchase|shipment)s?( (that )?i placed( online)?)?|my (delivery|items?|goods)|^(order|package)s?
          asks: ${agent.tools.lookup-order.plain.en.asks}
          say: ['Order {order_id} is {status}.', '{if status=paid|packed|shipped} Its expected delivery date is {expected_delivery}.']
        zh:
          about: 订单|訂單|我的(快递|快遞|包裹)|我买的东西
          asks: ${agent.tools.lookup-order.plain.zh.asks}|我有哪些
          say: ['订单{order_id}{status}。', '{if status=paid|packed|shipped} 预计送达日期是{expected_delivery}。']
          labels: [[paid, 已付款], [packed, 已打包], [shipped, 已发货], [delivered, 已送达], [cancelled, 已取消], [refunded, 已退款]]
    find-boxes:
      description: The storage boxes and what is in them. Search finds one by a word of its name or contents.
      sql: select * from boxes where concat(name, ' ', contents) ilike :search order by name
      columns: [name, location, contents]
      scope: boxes:read
      cue: \bbox(es)?\b|收纳盒
      quote: [location]
      plain:
        en: {about: '(storage )?boxes', asks: 'where|which|show( me)?|list|all', say: ['{name} is at {location}.', 'It holds {contents}.']}
        zh: {about: 收纳盒, asks: '都?有哪些|所有|都在哪(里|儿)?', say: ['{name}在{location}。', '里面有{contents}。']}
    search-help:
      description: The shop's help pages on shipping, returns, payment and contact.
      documents: {path: 'classpath:demo-help', url: 'https://shop.example/help/{path}'}
      public: true
      # The stub model quotes a page for every question with this cue. With a real model, use ".".
      cue: \b(returns?|refunds?|shipping|abroad|pay|payment|invoices?|person|human|contact)\b|退货|退款|运费|配送范围|付款方式|支付方式|发票|人工|客服
  mcp.enabled: true
  # Everyone who opens the demo is the same caller.
  limits.questions-per-minute: 300
  handoff:
    # DemoEnvironmentInitializer sets demo.help-desk-url. The default is for the bean conditions, which are evaluated earlier.
    url: ${demo.help-desk-url:http://localhost}
    per-hour: 300
    text:
      en: This is a demo, so no person was contacted. The ticket went to a stub help desk.
      zh: 这是演示，不会联系真人。工单已发送到模拟的客服系统。

spring.web.resources:
  add-mappings: true
  static-locations: classpath:/demo/

springdoc.swagger-ui.enabled: true

logging:
  structured.format.console: ""
  # The replacement keeps a tool's arguments from starting a line of their own.
  pattern.console: '%d{HH:mm:ss.SSS} %-5level %logger{0}: %replace(%msg %kvp{NONE}){''\p{Cntrl}'', '' ''} %X{traceId}%n'
