import type { Evidence } from '../evidence/evidence.ts';
import type { Ref } from '../evidence/resource.ts';
import type { Series, SeriesName } from '../evidence/series.ts';
import { levelOf, shiftOf, type Shift } from './shift.ts';
import { measuredWith, seriesEnd, seriesOf } from './subjects.ts';

/** A node's series that has risen, and stands well above those of all other nodes. */
export interface Outlier {
  node: string;
  shift: Shift;
  /** The highest level among the others. */
  others: number;
}

/** A node whose own series show a bad link. */
export interface BadLink {
  node: string;
  loss?: Outlier;
  delay?: Outlier;
  /** Every other node became slow to reach from this one, where Prometheus runs. */
  isSeenFromIt?: boolean;
}

const MARGINS = {
  node_tcp_retransmit_ratio: 0.015,
  node_tcp_retransmits_per_second: 3,
  node_scrape_seconds: 0.1,
  node_cpu_ratio: 0.5,
} satisfies Partial<Record<SeriesName, number>>;
const APART = 2;

type Reading = { node: string; level: number; shift?: Shift };

/** Of a node's several targets, the quickest says most about the way there. */
function readingsOf(name: keyof typeof MARGINS, evidence: Evidence): Reading[] {
  const end = seriesEnd(evidence);
  const read = (subject: Ref, series: Series): Reading[] => {
    const level = levelOf(series.points, end);
    return level === undefined ? [] : [{ node: subject.name ?? '', level, shift: shiftOf(series, MARGINS[name], end) }];
  };
  return measuredWith(evidence, name)
    .flatMap(({ subject, series }) =>
      series
        .flatMap((each) => read(subject, each))
        .sort((a, b) => a.level - b.level)
        .slice(0, 1),
    )
    .sort((a, b) => b.level - a.level);
}

/** A node's peers send again too, and a busy Prometheus scrapes every node slowly. So one node must stand out. */
export function outlierIn(
  name: keyof typeof MARGINS,
  evidence: Evidence,
  among?: readonly string[],
): Outlier | undefined {
  const [worst, next] = readingsOf(name, evidence).filter(({ node }) => among?.includes(node) ?? true);
  if (!worst?.shift || !next || worst.level < APART * next.level) return undefined;
  return { node: worst.node, shift: worst.shift, others: next.level };
}

function seenFromOne(evidence: Evidence): BadLink | undefined {
  const readings = readingsOf('node_scrape_seconds', evidence);
  const [near, far] = [readings.at(-1), readings.at(-2)];
  const isAlone = readings.length > 2 && readings.every((reading) => (reading === near) === !reading.shift);
  if (!near || !far?.shift || !isAlone || far.level < APART * near.level) return undefined;
  return { node: near.node, delay: { node: far.node, shift: far.shift, others: near.level }, isSeenFromIt: true };
}

function findBadLink(evidence: Evidence): BadLink | undefined {
  const loss = outlierIn('node_tcp_retransmit_ratio', evidence);
  const delay = outlierIn('node_scrape_seconds', evidence);
  if (loss) return { node: loss.node, loss, delay: delay?.node === loss.node ? delay : undefined };
  const link = delay ? { node: delay.node, delay } : seenFromOne(evidence);
  // A node that has run out of CPU answers late too.
  return link?.node === outlierIn('node_cpu_ratio', evidence)?.node ? undefined : link;
}

/** A node that is down has a finding of its own. */
export function badLink(evidence: Evidence): BadLink | undefined {
  const link = evidence.memo(findBadLink);
  return link && evidence.get('Node', link.node)?.ready !== false ? link : undefined;
}

const FULL = 0.9;

/** The series that shows a node to have no CPU to spare. */
export function saturationOf(node: string, evidence: Evidence): { series: Series; level: number } | undefined {
  const [series] = seriesOf({ kind: 'Node', name: node }, 'node_cpu_ratio', evidence);
  const level = (series && levelOf(series.points, seriesEnd(evidence))) ?? 0;
  return series && level >= FULL ? { series, level } : undefined;
}
