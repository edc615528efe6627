import { getObject, label, type LiveWorkload } from '../api.ts';
import type { ChangeOf } from './change.ts';
import { AlreadyMade, stateOf, type Driver, type Site, type State } from './driver.ts';
import { untilObserved, writeWorkload } from './workload.ts';

type Swap = ChangeOf<'template'>;

export const replaceTemplate = (value: unknown): object[] => [{ op: 'replace', path: '/spec/template', value }];

function stateIn(live: LiveWorkload | undefined, swap: Swap): State {
  return live?.metadata.uid === swap.uid ? stateOf<unknown>(live.spec.template, swap) : 'altered';
}

async function put(swap: Swap, template: Swap['after'], site: Site): Promise<void> {
  await writeWorkload(await site.api(), swap, (live) => {
    const state = stateIn(live, swap);
    if (state === 'applied' && template === swap.after) throw new AlreadyMade();
    return state === 'altered' ? undefined : replaceTemplate(template);
  });
  await untilObserved(swap.workload, site);
}

export const templateDriver: Driver<Swap> = {
  name: ({ workload }) => `the template of ${label(workload)}`,
  describe: ({ workload, revision, differences }) => [
    `Roll ${label(workload)} back to revision ${revision}, which undoes this change:`,
    ...differences,
  ],
  describeRevert: ({ workload, differences }) => [
    `Roll ${label(workload)} forward to the template that failed, which changes`,
    ...differences,
  ],
  state: async (swap, site) => stateIn(await getObject<LiveWorkload>(await site.api(), swap.workload), swap),
  apply: (swap, site) => put(swap, swap.after, site),
  revert: (swap, site) => put(swap, swap.before, site),
};
