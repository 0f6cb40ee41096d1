/** Each step takes the schema one version on, and is never changed once it is released. */
export const MIGRATIONS = [
  `create table agentpack.events (
     n bigint generated always as identity,
     project text not null,
     area text not null check (area in ('pack', 'chats')),
     ledger text collate "C" not null,
     id text collate "C" not null,
     body text not null,
     primary key (project, area, ledger, n)
   );
   create index on agentpack.events (project, area, ledger, id);
   create table agentpack.files (
     project text not null,
     area text not null check (area in ('pack', 'chats')),
     path text collate "C" not null,
     body bytea not null,
     is_view boolean not null,
     primary key (project, area, path)
   );
   create table agentpack.worktrees (
     project text not null,
     name text not null,
     task text,
     primary key (project, name)
   );`,
];

/** Brings the schema up to date, in one transaction, whoever else does the same. It does nothing that is done. */
export const MIGRATE = `
  select pg_advisory_xact_lock(hashtextextended('agentpack schema', 0));
  do $$ begin
    if to_regnamespace('agentpack') is null then create schema agentpack; end if;
  end $$;
  create table if not exists agentpack.migrations (version integer primary key);
  ${MIGRATIONS.map(
    (step, at) => `do $$ begin
      if not exists (select from agentpack.migrations where version = ${at + 1}) then
        ${step}
        insert into agentpack.migrations values (${at + 1});
      end if;
    end $$;`,
  ).join("\n")}`;
