-- The table that the tools in fixture.yaml query.
create table tickets (id text primary key, holder text, status text not null, due date, card text default 'CARD-SECRET');
create index on tickets (holder, id);
insert into tickets values
  ('T-1042', 'customer-1', 'paid', null),
  ('T-1043', 'customer-1', 'shipped', date '2027-01-09'),
  ('T-2001', 'customer-2', 'refunded', null);
