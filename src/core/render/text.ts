import { changeText, type Change } from '../changes/change.ts';
import { fieldText } from '../changes/fields.ts';
import type { Finding, Report } from '../engine/report.ts';
import { plural } from '../text/phrases.ts';
import { affectedList, allClear, fixHeading, undoLead, whereToRun } from './labels.ts';
import { paintsFor, plain, type Paint, type Paints } from './paint.ts';
import { sparkline } from './sparkline.ts';
import { wrap } from './wrap.ts';

export interface TextOptions {
  width: number;
  colour: boolean;
  verbose?: boolean;
}

export class Page {
  readonly lines: string[] = [];
  readonly paint: Paints;

  constructor(readonly options: TextOptions) {
    this.paint = paintsFor(options.colour);
  }

  heading(text: string): void {
    this.lines.push('', `  ${this.paint.bold(text)}`);
  }

  /** Wraps text after a lead, with an aside at the right edge of its last line, or below it if there is no room. */
  paragraph(lead: string, text: string, aside = '', paint = plain, paintAside: Paint = this.paint.dim): void {
    const { width } = this.options;
    const hang = ' '.repeat(lead.length + (lead.trim() === '' ? 2 : 0));
    const rows = wrap(text, width - hang.length).map((row, index) => (index === 0 ? lead : hang) + row);
    const last = rows.at(-1) ?? '';
    const room = width - last.length - aside.length;
    this.lines.push(...rows.map(paint));
    if (aside === '') return;
    if (room >= 2) this.lines.push(`${this.lines.pop()}${' '.repeat(room)}${paintAside(aside)}`);
    else this.lines.push(' '.repeat(Math.max(hang.length, width - aside.length)) + paintAside(aside));
  }

  /** Never wrapped, so that it can be copied. */
  command(text: string): void {
    this.lines.push(`      ${this.paint.cyan(text)}`);
  }
}

export function writeChange(page: Page, change: Change, lead = '    '): void {
  page.paragraph(lead, changeText(change), change.source);
  for (const field of change.fields) page.paragraph(' '.repeat(lead.length + 2), fieldText(field));
}

function writeFinding(page: Page, finding: Finding, mark: string): void {
  const { paint, options } = page;
  const tone = finding.confidence === 'confirmed' && mark === '✖' ? paint.red : paint.yellow;
  page.paragraph(
    `${mark} `,
    finding.summary,
    `${finding.confidence} · ${finding.cause}`,
    (row) => paint.bold(tone(row)),
    tone,
  );
  if (finding.affected.length > 0) page.paragraph('  Affects  ', affectedList(finding, options.verbose ? Infinity : 4));
  for (const [heading, against] of [
    ['Why', false],
    ['Against it', true],
  ] as const) {
    const items = finding.evidence.filter((item) => (item.against ?? false) === against);
    if (items.length > 0) page.heading(heading);
    for (const { text, source, chart, query } of items) {
      page.paragraph('    ', text, source);
      const line = chart && sparkline(chart);
      if (line) page.lines.push(`      ${line}`);
      if (query) page.lines.push(`      ${paint.dim(query)}`);
    }
  }
  if (finding.changes?.length) page.heading('What changed');
  for (const change of finding.changes ?? []) writeChange(page, change);
  if (finding.alternatives.length > 0) page.heading(finding.confidence === 'confirmed' ? 'Also' : 'It could also be');
  for (const { cause, confidence, reason } of finding.alternatives)
    page.paragraph('    ', reason, `${confidence} · ${cause}`);
  if (options.verbose && finding.rankedBy)
    page.paragraph('    ', `What puts ${finding.cause} first: ${finding.rankedBy}.`, '', paint.dim);
  if (options.verbose && finding.ruledOut.length > 0) {
    page.heading('Ruled out');
    for (const { cause, reason } of finding.ruledOut) page.paragraph('    ', reason, cause);
  }
  finding.nextChecks.forEach((check, index) => {
    page.heading(`${index === 0 ? 'To decide, run' : 'Then'}${whereToRun(check)}`);
    page.command(check.command);
    page.paragraph('    ', `It shows ${check.decides}.`);
  });
  // A guess gets no advice: acting on it could cost more than running the check.
  const fixes = finding.confidence === 'possible' && !options.verbose && mark === '✖' ? [] : finding.fixes;
  if (fixes.length > 0) page.heading(mark === '▲' ? 'To prevent it' : fixHeading(finding));
  for (const { text, command, risk } of fixes) {
    page.paragraph('    ', text, risk === 'safe' ? '' : risk);
    if (command) page.command(command);
  }
  const { rollout } = finding;
  if (rollout) {
    page.heading('To take it back');
    page.paragraph('    ', undoLead(rollout), 'disruptive');
    page.command(rollout.undo);
  }
  if (finding.cause !== 'unknown') page.lines.push('', paint.dim(`  More: podcause explain ${finding.cause}`));
  page.lines.push('');
}

export function renderFinding(finding: Finding, options: TextOptions): string {
  const page = new Page(options);
  writeFinding(page, finding, '✖');
  return page.lines.join('\n');
}

export function renderText(report: Report, options: TextOptions): string {
  const page = new Page(options);
  const { findings, risks, recovered, gaps } = report;
  for (const finding of findings) writeFinding(page, finding, '✖');
  for (const risk of risks) writeFinding(page, risk, '▲');
  for (const { summary, reason } of report.silenced ?? [])
    page.paragraph('- ', `Silenced: ${summary} (${reason})`, '', page.paint.dim);
  if (findings.length === 0)
    page.paragraph(
      gaps.length > 0 ? '? ' : '✔ ',
      allClear(report),
      '',
      gaps.length > 0 ? page.paint.yellow : page.paint.green,
    );
  if (findings.some(({ nextChecks }) => nextChecks.length > 0)) {
    page.paragraph('', "Give podcause a check's output together with this input, and it decides.", '', page.paint.dim);
  }
  if (options.verbose) for (const finding of recovered) writeFinding(page, finding, '↺');
  else if (recovered.length > 0) {
    page.paragraph(
      '↺ ',
      `${plural(recovered.length, 'workload')} failed earlier and recovered; --verbose shows more.`,
      '',
      page.paint.dim,
    );
  }
  if (gaps.length > 0) page.heading('Not read');
  const shown = options.verbose ? gaps : gaps.slice(0, 8);
  for (const { what, why } of shown) page.paragraph('    ', `${what}: ${why}`);
  if (shown.length < gaps.length) page.paragraph('    ', `and ${gaps.length - shown.length} more; --verbose shows all`);
  return `${page.lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trimEnd()}\n`;
}
