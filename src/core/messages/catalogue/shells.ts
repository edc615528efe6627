import { CORRECT_COMMAND, LACKS, MAKE_EXECUTABLE, SET_IT, UNIX_ENDINGS } from '../advice.ts';
import type { Emitter } from '../row.ts';

export const shellsMessages: Emitter = {
  name: 'Shells and init wrappers',
  source: 'bash, dash, mirror/busybox, krallin/tini, Yelp/dumb-init',
  rows: [
    {
      means: 'command-not-found',
      match: [/(?:\^M|\\r)['"`’]{0,2}: (?:bad interpreter|No such file|command not found|not found)/],
      says: '{who} cannot start: its script has Windows line endings',
      fix: UNIX_ENDINGS,
      proves: true,
      example: '/bin/sh^M: bad interpreter: No such file or directory',
    },
    {
      means: 'command-not-found',
      role: 'general',
      match: [
        '{file}: {}: bad interpreter',
        '{file}: bad interpreter',
        '{file}: cannot execute: required file not found',
      ],
      says: '{who} cannot start: the interpreter or loader that {file} needs is not in its image',
      fix: `${UNIX_ENDINGS} If they are right, install the shell that its first line names.`,
      proves: true,
      example: '/run.sh: /bin/bash: bad interpreter',
    },
    {
      means: 'command-not-found',
      role: 'general',
      match: [
        /(?:\bsh|bash|\bash|dash|\.sh|entrypoint): (?:(?:line )?\d+: )?(?:exec: )?(?:line \d+: )?(?<file>[^\s:]{1,300}): (?:not found|No such file or directory)/,
        "env: (can't execute |){file}: No such file",
        '{file}: command not found',
        "sh: (0: |)(can't|cannot) open {file}",
        'tini * exec {file} failed: No such',
        '[dumb-init] {file}: No such file',
      ],
      says: '{who} cannot start: {file} is not in its image',
      fix: CORRECT_COMMAND,
      proves: true,
      example: '/bin/sh: 1: gunicorn: not found',
    },
    {
      means: 'permission-denied',
      role: 'general',
      match: [/(?<file>[^\s:]{1,300}\.sh): Permission denied/],
      says: '{who} is not allowed to execute {file}',
      fix: MAKE_EXECUTABLE,
      proves: true,
      example: '/bin/sh: ./start.sh: Permission denied',
    },
    {
      means: 'killed-by-signal',
      match: [
        /: line \d+: +\d+ Killed\b|^Killed$/,
        'SIGKILL! Perhaps out of memory',
        'signal: killed',
        '(exited on|killed by|terminated due to|exited prematurely:) signal 9',
        '(worker|child)^~died (SIGKILL',
        '(worker|child)^~exited with (exit |)(code|status) 137',
        'exited unexpectedly, with exit code 137',
      ],
      example: '/run.sh: line 4: 7 Killed node app.js',
    },
    {
      means: 'app-config-invalid',
      match: ['{setting}: (unbound variable|parameter not set|parameter null or not set)'],
      says: LACKS,
      fix: SET_IT,
      example: '/run.sh: line 3: DB_URL: unbound variable',
    },
  ],
};
