import { z } from 'zod';
import type { Finding, Report } from '../core/engine/report.ts';
import type { Ref } from '../core/evidence/resource.ts';
import { affectedLabel, allClear, undoLead } from '../core/render/labels.ts';
import { plural } from '../core/text/phrases.ts';

import { changeSchema } from './changes.ts';

const MOST_AFFECTED = 5;
const MOST_GAPS = 10;

const confidence = z.enum(['confirmed', 'likely', 'possible']);

const finding = z.object({
  cause: z.string().describe('An id for the explain tool, or "unknown"'),
  confidence,
  summary: z.string(),
  subject: z.string().describe('Where the fault lies'),
  node: z.string().optional(),
  affected: z.array(z.string()).describe('The worst hit'),
  affectedCount: z.number(),
  evidence: z.array(z.object({ text: z.string(), source: z.string(), against: z.boolean().optional() })),
  alternatives: z.array(z.object({ cause: z.string(), confidence, reason: z.string() })),
  nextChecks: z.array(z.object({ command: z.string(), decides: z.string(), node: z.string().nullish() })),
  fixes: z.array(z.object({ text: z.string(), command: z.string().optional(), risk: z.string() })),
  changes: z.array(changeSchema).optional(),
  changedSinceLastRevision: z.array(z.string()).optional(),
  undoRollout: z.string().optional(),
  beforeUndo: z.string().optional().describe('What to know before running undoRollout'),
});

export const diagnosis = z.object({
  summary: z.string(),
  findings: z.array(finding).describe('The likeliest root of the most harm first'),
  omitted: z.number().describe('Findings beyond the limit'),
  gaps: z.array(z.string()).describe('What could not be read'),
});

const subjectLabel = ({ kind, namespace, name }: Ref): string =>
  [kind, [namespace, name].filter(Boolean).join('/')].join(' ').trim();

function compactFinding(full: Finding): z.infer<typeof finding> {
  // Parsing drops the fields that the schema does not name.
  return finding.parse({
    ...full,
    subject: subjectLabel(full.subject),
    affected: full.affected.slice(0, MOST_AFFECTED).map(affectedLabel),
    affectedCount: full.affected.length,
    changedSinceLastRevision: full.rollout?.changes,
    undoRollout: full.rollout?.undo,
    beforeUndo: full.rollout && undoLead(full.rollout),
  });
}

/** A report cut down for a reader whose context is small. */
export function compact(report: Report, limit: number): z.infer<typeof diagnosis> {
  const { findings, gaps } = report;
  return {
    summary: findings[0] ? `${plural(findings.length, 'finding')}. First: ${findings[0].summary}` : allClear(report),
    findings: findings.slice(0, limit).map(compactFinding),
    omitted: Math.max(0, findings.length - limit),
    gaps: gaps.slice(0, MOST_GAPS).map(({ what, why }) => `${what}: ${why}`),
  };
}
