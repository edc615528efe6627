import { MIGRATE, NO_SCHEMA, UPGRADE_DATA } from '../advice.ts';
import { afterBackup, type Emitter } from '../row.ts';

export const migrationsMessages: Emitter = {
  name: 'Migration tools',
  source:
    'liquibase/liquibase, flyway/flyway, golang-migrate/migrate, rails/rails, sqlalchemy/alembic, apache/airflow, knex/knex',
  rows: [
    {
      means: 'migrating',
      role: 'context',
      match: [
        'Migrating schema {} to version',
        'Running upgrade ~-> ',
        'Running Changeset: ',
        'Applying {}... OK',
        '== {} {}: migrating',
        '(applying|applied|running|executing) (database |db |schema |)migration',
        'applied {} migration',
      ],
      example: 'Migrating schema "public" to version "4 - add orders"',
    },
    {
      means: 'stale-lock',
      heard: 'while-ready',
      match: ['Could not acquire change log lock', 'Waiting for changelog lock', 'Migration table is already locked'],
      says: '{who} waits for a migration lock that a killed run left behind',
      fix: afterBackup(
        'Make sure that no migration is running, then release the lock in the database (liquibase release-locks). Give it a startup probe, so that no run is killed again.',
        'disruptive',
      ),
      example: 'Could not acquire change log lock',
    },
    {
      means: 'migration-not-run',
      proves: true,
      match: [
        'Dirty database version',
        'Detected failed migration to version',
        'contains a failed migration',
        'found failed migrations in the target database',
      ],
      says: '{who} finds a migration that stopped half-way',
      fix: afterBackup("Finish or undo that migration by hand, then mark it so in the tool's own table.", 'disruptive'),
      example: 'Dirty database version',
    },
    {
      means: 'migration-not-run',
      heard: 'while-ready',
      refines: ['no-answer'],
      match: [
        'PendingMigrationError',
        'Migrations are pending',
        'There are still unapplied migrations',
        'Waiting for migrations',
        'You need to (initialize|upgrade|migrate) the database',
        'Database needs bootstrapping',
        'Database schema is out of date',
      ],
      says: NO_SCHEMA,
      fix: MIGRATE,
      example: 'PendingMigrationError',
    },
    {
      means: 'data-version-mismatch',
      proves: true,
      match: [
        "Can't locate revision identified by",
        'Migration checksum mismatch',
        'Downgrading is not supported',
        'is higher than the docker image version',
        'It is only possible to upgrade one major version at a time',
      ],
      says: '{who} finds a schema or data that another version of it wrote',
      fix: UPGRADE_DATA,
      example: "Can't locate revision identified by",
    },
  ],
};
