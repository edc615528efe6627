import type { CauseCases } from './cause-cases.ts';

const modules = import.meta.glob('../causes/*/*.cases.ts', { eager: true, import: 'default' });

/** Every cause's cases, by the id in the file's name. */
export const CASES = new Map(
  Object.entries(modules).map(([path, cases]) => [/([^/]+)\.cases\.ts$/.exec(path)![1], cases as CauseCases]),
);

/** The input of every case, whatever its verdict. */
export const CASE_INPUTS = [...CASES.values()]
  .flatMap((cases) => Object.values(cases).flatMap(Object.values))
  .map(({ input }) => input);
