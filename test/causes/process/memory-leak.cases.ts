import { expect } from 'vitest';
import type { CauseCases } from '../../support/cause-cases.ts';
import { crashLoop, list, pod } from '../../support/objects.ts';
import { matrix, MI, noisy, OF_API, series, steady, type Course } from '../../support/series.ts';

const container = { resources: { limits: { memory: '512Mi' } } };
const killed = crashLoop({ exitCode: 137, reason: 'OOMKilled', lifetime: 1500 });
const using = (course: Course, status?: Record<string, unknown>, ...more: unknown[]) => ({
  'cluster.json': list(pod({ container, status })),
  'metrics.json': matrix(series('memory_bytes', OF_API, course), ...more),
});
/** Ten mebibytes a minute, up to `now`. */
const climbing = (now: number) => (ago: number) => (now - ago / 6) * MI;
const sawTooth = (ago: number, period: number) => (1 - (ago % period) / period) * 80 * MI;

export default {
  fires: {
    'before the first kill': {
      input: using(climbing(412)),
      isRisk: true,
      confidence: 'likely',
      says: /leaks 1[01]Mi a minute, and reaches its limit of 512Mi in about 10 minutes/,
    },
    'under the saw-tooth of a garbage collector': {
      input: using((ago) => climbing(350)(ago) + sawTooth(ago, 120)),
      isRisk: true,
      confidence: 'likely',
    },
    'one that began ten minutes ago': {
      input: using((ago) => noisy(1, ago) * MI + Math.max(200 * MI, (400 - ago / 3) * MI)),
      isRisk: true,
      confidence: 'likely',
      says: /2[01]Mi a minute/,
    },
    'after a kill': {
      input: using((ago) => (ago < 20 ? undefined : climbing(510)(ago)), killed),
      confidence: 'likely',
      says: /until it is killed at its limit of 512Mi/,
      check: ({ alternatives, fixes }) => {
        expect(alternatives[0].cause).toBe('oom-killed');
        expect(fixes.map(({ action }) => action)).toEqual([undefined]);
      },
    },
  },
  lookalike: {
    'a limit that is merely too low': { input: using(steady(470 * MI), killed), is: 'oom-killed' },
    'a saw-tooth': { input: using((ago) => 400 * MI + sawTooth(ago, 300)), is: 'none' },
    'one long tooth of a saw': { input: using((ago) => 100 * MI + 4 * sawTooth(ago, 1200)), is: 'none' },
    'a cache that levels off': { input: using((ago) => 450 * MI * (1 - Math.exp((ago - 1800) / 400))), is: 'none' },
    'one step up': { input: using((ago) => noisy(ago > 600 ? 200 : 450, ago) * MI), is: 'none' },
    'cached files that fill the working set': {
      input: using(climbing(450), undefined, series('memory_rss_bytes', OF_API, steady(90 * MI))),
      is: 'none',
    },
    'growth that is days from the limit': { input: using((ago) => (100 - ago / 600) * MI), is: 'none' },
  },
  undecided: { 'a heap that may yet be collected': { input: using(climbing(412)), asks: /^podcause pod\/api/ } },
} satisfies CauseCases;
