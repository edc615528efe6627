import type { Cause } from '../shared/cause.ts';
import { appCrash } from './app-crash.ts';
import { cpuStarvedBySeries } from './cpu-starved-by-series.ts';
import { cpuStarved } from './cpu-starved.ts';
import { byExitCode } from './exit-codes.ts';
import { exitsImmediately } from './exits-immediately.ts';
import { fileLimitReached } from './file-limit-reached.ts';
import { memoryLeak } from './memory-leak.ts';
import { oomKilled } from './oom-killed.ts';
import { permissionDenied } from './permission-denied.ts';
import { readOnlyFilesystem } from './read-only-filesystem.ts';
import { securityContextConflict } from './security-context-conflict.ts';

export const processCauses: Cause[] = [
  appCrash,
  cpuStarved,
  cpuStarvedBySeries,
  ...byExitCode,
  exitsImmediately,
  fileLimitReached,
  memoryLeak,
  oomKilled,
  permissionDenied,
  readOnlyFilesystem,
  securityContextConflict,
];
