import type { Evidence } from '../../../evidence/evidence.ts';
import { shiftOf } from '../../../series/shift.ts';
import { seriesEnd } from '../../../series/subjects.ts';
import type { Seen } from '../../shared/clue.ts';
import { risen } from '../../shared/measured.ts';

const MARGIN = 0.05;

/** CoreDNS's own count of the lookups that it could not answer. */
export function failingLookups(evidence: Evidence): Seen | undefined {
  const [shift] = evidence.series.flatMap(
    (series) => (series.name === 'dns_failure_ratio' && shiftOf(series, MARGIN, seriesEnd(evidence))) || [],
  );
  return shift && risen('The share of lookups that CoreDNS answers with SERVFAIL', shift, evidence);
}
