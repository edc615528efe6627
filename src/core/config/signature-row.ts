import type { Pattern } from '../messages/phrase.ts';
import { safe, type Row } from '../messages/row.ts';
import type { Signature } from './schema.ts';

/** Plain text with `*` for any run of characters. Unlike a regular expression, it cannot be made slow. */
function matcherOf(match: string): Pattern {
  const parts = match.toLowerCase().split('*');
  return (lowered) => {
    let end = 0;
    const isThere = parts.every((part) => {
      const at = lowered.indexOf(part, end);
      end = at + part.length;
      return at >= 0;
    });
    return isThere ? [{ start: 0, end, values: {} }] : [];
  };
}

/** The team's own words go in as values, so that nothing in them is taken for a template. */
export function signatureRow({ id, match, summary, fix, runbook }: Signature): Row {
  return {
    means: 'signature',
    match: [matcherOf(match)],
    values: { id, summary, fix, runbook },
    says: '{summary}',
    fix: [...(fix ? safe('{fix}') : []), ...(runbook ? safe('Runbook: {runbook}') : [])],
    proves: true,
    heard: 'while-ready',
    example: match,
  };
}
