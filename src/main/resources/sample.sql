-- The tables that the tools' queries expect, with sample rows. The demo loads this into H2 and the tests into
-- PostgreSQL. The service itself never runs it.
create table boxes (name varchar(80) primary key, location varchar(200) not null, contents varchar(200));
insert into boxes values
  ('收纳盒A', '二号架上层', '冬衣、围巾 / coats, scarf'),
  ('收纳盒B', '三号架下层', '相机、充电线 / camera, cables'),
  ('Box C', 'Rack 5, top shelf', 'batteries, light bulbs / 电池、灯泡');

create table orders (
  id varchar(20) primary key, customer_id varchar(80), status varchar(40) not null, expected_delivery date, placed_on date);
create index orders_by_customer on orders (customer_id, placed_on);
insert into orders values
  ('A-1017', 'customer-1', 'delivered', date '2026-11-24', date '2026-11-20'),
  ('A-1042', 'customer-1', 'paid', null, date '2026-12-28'),
  ('A-1043', 'customer-1', 'shipped', date '2027-01-09', date '2026-12-30'),
  ('B-2001', 'customer-2', 'refunded', null, date '2026-12-12');
