import type { Evidence } from '../evidence/evidence.ts';
import type { Ref } from '../evidence/resource.ts';
import { growthIn, type Growth } from './growth.ts';
import { seriesEnd, seriesOf } from './subjects.ts';

/** How a claim's volume is filling. */
export function fillingOf(claim: Ref, evidence: Evidence): Growth | undefined {
  const views = seriesOf(claim, 'volume_used_ratio', evidence).map((series) => ({ series, points: series.points }));
  return growthIn(views, 1, seriesEnd(evidence));
}
