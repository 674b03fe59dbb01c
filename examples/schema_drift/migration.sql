-- An invoice can now be paid in parts, each with a due date of its own.
create table instalment (invoice_id integer not null references invoice, due_at text not null);
insert into instalment select id, due_at from invoice;
alter table invoice drop column due_at;
