create table customer (id integer primary key, email text not null);
create unique index customer_email on customer (email);
create table invoice (
    id integer primary key,
    customer_id integer not null references customer,
    total_cents integer not null,
    due_at text not null
);
insert into customer values (1, 'first@example.com');
insert into invoice values (1, 1, 125000, '2026-02-04'), (2, 1, 9900, '2026-03-15');
