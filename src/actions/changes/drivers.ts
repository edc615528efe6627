import type { Change, ChangeOf } from './change.ts';
import type { Driver } from './driver.ts';
import { evictDriver } from './evict.ts';
import { fileDriver } from './file.ts';
import { leasesDriver } from './leases.ts';
import { patchDriver } from './patch.ts';
import { ruleDriver } from './rule.ts';
import { sysctlDriver } from './sysctl.ts';

import { templateDriver } from './template.ts';

const DRIVERS: { [T in Change['type']]: Driver<ChangeOf<T>> } = {
  evict: evictDriver,
  patch: patchDriver,
  template: templateDriver,
  rule: ruleDriver,
  file: fileDriver,
  sysctl: sysctlDriver,
  leases: leasesDriver,
};

export const driverOf = (change: Change): Driver<Change> => DRIVERS[change.type];

export const isReversible = (change: Change): boolean => 'revert' in driverOf(change);

export const nameOf = (change: Change): string => driverOf(change).name(change);

const indented = (lines: string[] = []): string[] =>
  lines.map((line, index) => `${index === 0 ? '    ' : '      '}${line}`);

/** Indented lines for a plan. */
export function describeChanges(changes: readonly Change[]): string[] {
  return changes.flatMap((change) => indented(driverOf(change).describe(change)));
}

/** The same for what reverses them. */
export function describeReversal(changes: readonly Change[]): string[] {
  return changes.toReversed().flatMap((change) => indented(driverOf(change).describeRevert?.(change)));
}
