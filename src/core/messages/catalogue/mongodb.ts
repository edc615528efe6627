import { DAMAGED, LOCKED, OTHER_VERSION, RESTORE, UNLOCK, UPGRADE_DATA } from '../advice.ts';
import type { Emitter } from '../row.ts';

const values = { product: 'MongoDB' };

export const mongodbMessages: Emitter = {
  name: 'MongoDB and its drivers',
  source: 'mongodb/mongo',
  rows: [
    {
      means: 'auth-refused',
      values,
      match: [
        'MongoSecurityException',
        'Mongo{}Error: (bad auth|Authentication failed)',
        'AuthenticationFailed',
        'OperationFailure: Authentication failed',
        'unable to authenticate using mechanism',
        'command {} requires authentication',
      ],
      example: 'MongoServerError: Authentication failed.',
    },
    {
      means: 'writes-refused',
      values,
      match: ['NotWritablePrimary', 'MongoNotPrimaryException', 'NotPrimaryError', 'Mongo*Error: not (master|primary)'],
      example: 'MongoServerError: not primary',
    },
    {
      means: 'connections-exhausted',
      values,
      match: ['connection refused because (there are |)too many open connections'],
      example: 'connection refused because too many open connections: 819',
    },
    {
      means: 'connect-failed',
      role: 'vague',
      refines: ['no-answer'],
      values,
      match: [
        '*ServerSelection(Timeout|)Error',
        'server selection (error|timeout)',
        'MongoTimeoutException',
        'MongoNetworkError',
        'MongoSocketOpenException',
        'no reachable servers',
      ],
      example: 'no reachable servers',
    },
    {
      means: 'data-version-mismatch',
      proves: true,
      match: [
        'UPGRADE PROBLEM',
        'Invalid (value for |)featureCompatibilityVersion',
        'Wrong mongod version',
        'This version of MongoDB is too recent to start up on the existing data files',
        'unsupported WiredTiger file version',
        'Failed to start up WiredTiger under any compatibility version',
      ],
      says: OTHER_VERSION,
      fix: UPGRADE_DATA,
      example: 'UPGRADE PROBLEM',
    },
    {
      means: 'data-corrupted',
      match: ['WiredTiger metadata corruption detected', 'WT_TRY_SALVAGE', 'WT_PANIC'],
      says: DAMAGED,
      fix: RESTORE,
      example: 'WiredTiger metadata corruption detected',
    },
    {
      means: 'stale-lock',
      proves: true,
      match: ['Another mongod instance is already running on the', 'DBPathInUse', 'Unable to lock the lock file'],
      says: LOCKED,
      fix: UNLOCK,
      example: 'Another mongod instance is already running on the',
    },
  ],
};
