import { getObject, label, type Api, type LiveContainer, type LiveWorkload } from '../api.ts';
import type { ChangeOf, Named } from './change.ts';
import { AlreadyMade, backwards, stateOf, type Driver, type Site, type State } from './driver.ts';

import { untilObserved, writeWorkload } from './workload.ts';

type Patch = ChangeOf<'patch'>;
export type Fields = Patch['after'];

export function containerIn(
  { spec }: LiveWorkload,
  name: string,
): { pointer: string; container: LiveContainer } | undefined {
  for (const list of ['containers', 'initContainers'] as const) {
    const index = spec.template.spec[list]?.findIndex((container) => container.name === name) ?? -1;
    const container = spec.template.spec[list]?.[index];
    if (container) return { pointer: `/spec/template/spec/${list}/${index}`, container };
  }
  return undefined;
}

export function pickFields(container: LiveContainer | undefined, like: object): Fields {
  return Object.fromEntries(Object.keys(like).map((field) => [field, container?.[field] ?? null]));
}

interface Write {
  workload: Named;
  container: string;
  fields: Fields;
  dryRun?: boolean;
}

/**
 * Reads the workload, lets `approve` see it, and sets the fields on that very version.
 * Returns them as the server keeps them, with its defaults.
 */
export async function writeFields(api: Api, write: Write, approve: (live: LiveWorkload) => boolean): Promise<Fields> {
  const { container, fields } = write;
  const result = await writeWorkload(api, write, (live) => {
    const place = containerIn(live, container);
    if (!place || !approve(live)) return undefined;
    return Object.entries(fields).flatMap(([field, value]): object[] => {
      const path = `${place.pointer}/${field}`;
      return value !== null ? [{ op: 'add', path, value }] : field in place.container ? [{ op: 'remove', path }] : [];
    });
  });
  return pickFields(containerIn(result, container)?.container, fields);
}

function stateIn(live: LiveWorkload | undefined, patch: Patch): State {
  const container = live?.metadata.uid === patch.uid ? containerIn(live, patch.container)?.container : undefined;
  return container ? stateOf(pickFields(container, patch.after), patch) : 'altered';
}

async function put(patch: Patch, fields: Fields, site: Site): Promise<void> {
  const api = await site.api();
  await writeFields(api, { ...patch, fields }, (live) => {
    const state = stateIn(live, patch);
    // The write names the version that was read, so of two runs only one gets past this.
    if (state === 'applied' && fields === patch.after) throw new AlreadyMade();
    return state !== 'altered';
  });
  await untilObserved(patch.workload, site);
}

/** A probe's arguments and header values may be secrets, so only the program and the headers' names are shown. */
function outline(list: unknown[]): string {
  const [first] = list;
  if (typeof first === 'string') return list.length > 1 ? `${first} …` : first;
  return list.map((header) => (header as { name?: string }).name).join(', ');
}

function leaves(value: unknown, path: string): [string, string][] {
  if (value === null || value === undefined) return [];
  if (Array.isArray(value)) return [[path, outline(value)]];
  if (typeof value !== 'object') return [[path, typeof value === 'string' ? value : JSON.stringify(value)]];
  return Object.entries(value).flatMap(([key, item]) => leaves(item, path ? `${path}.${key}` : key));
}

/** As in `livenessProbe.httpGet.port: 8081 → 8080`. */
export function differences(before: Fields, after: Fields): string[] {
  const [old, wanted] = [new Map(leaves(before, '')), new Map(leaves(after, ''))];
  return [...new Set([...old.keys(), ...wanted.keys()])]
    .filter((path) => old.get(path) !== wanted.get(path))
    .map((path) => `${path}: ${old.has(path) ? `${old.get(path)} → ` : ''}${wanted.get(path) ?? '(unset)'}`);
}

export const patchDriver: Driver<Patch> = {
  name: ({ workload, container, after }) =>
    `${Object.keys(after).join(' and ')} of container ${container} in ${label(workload)}`,
  describe: ({ workload, container, before, after }) => [
    `Patch container ${container} of ${label(workload)}, which replaces its pods`,
    ...differences(before, after),
  ],
  describeRevert: (change) => patchDriver.describe(backwards(change)),
  state: async (patch, site) => stateIn(await getObject<LiveWorkload>(await site.api(), patch.workload), patch),
  apply: (patch, site) => put(patch, patch.after, site),
  revert: (patch, site) => put(patch, patch.before, site),
};
