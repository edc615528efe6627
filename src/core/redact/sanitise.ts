import type { Report } from '../engine/report.ts';
import type { Collector } from '../evidence/collector.ts';
import { once } from '../evidence/once.ts';
import { knownSecretMasker } from './known-secrets.ts';
import { maskSecrets } from './secrets.ts';

// C0 and C1 controls, the marks that reorder text, and what XML forbids.
const CONTROLS = /[\u0000-\u001f\u007f-\u009f\u200e\u200f\u2028-\u202e\u2066-\u2069\ufffe\uffff]/g;

/** Fields that hold podcause's own vocabulary, or data for `fix` that is never shown as it is. */
const VERBATIM = new Set([
  'cause',
  'confidence',
  'risk',
  'probe',
  'verdict',
  'action',
  'chart',
  'began',
  'layer',
  'state',
  'trouble',
]);

export function stripControls(text: string): string {
  return text.replace(CONTROLS, (character) => (/\s/.test(character) ? ' ' : ''));
}

/** An error's message, which may quote its input, made fit to show. Its line breaks stay. */
export function sanitiseMessage(message: string): string {
  return message
    .split('\n')
    .map((line) => maskSecrets(stripControls(line)))
    .join('\n');
}

export function mapStrings<T>(value: T, change: (text: string, key?: string) => string, parent?: string): T {
  if (typeof value === 'string') return change(value, parent) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change)) as T;
  if (value === null || typeof value !== 'object') return value;
  const entries = Object.entries(value).map(([key, item]: [string, unknown]) => [
    key,
    VERBATIM.has(key) ? item : mapStrings(item, change, key),
  ]);
  return Object.fromEntries(entries) as T;
}

/** Masks the secrets in every text, also those that `found` knows, and takes out control characters. */
export function sanitiseAll<T>(value: T, found?: Collector): T {
  const maskKnown = found && knownSecretMasker(found);
  // Findings repeat each other's sentences.
  const done = new Map<string, string>();
  return mapStrings(value, (text) => once(done, text, () => maskSecrets(stripControls(maskKnown?.(text) ?? text))));
}

/** Makes a report fit to show. One with no finding quotes nothing, and is spared the search for known secrets. */
export function sanitise(report: Report, found?: Collector): Report {
  return sanitiseAll(
    report,
    report.findings.length + report.risks.length + report.recovered.length > 0 ? found : undefined,
  );
}
