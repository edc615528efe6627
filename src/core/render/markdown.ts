import { changeText, type Change } from '../changes/change.ts';
import { fieldText } from '../changes/fields.ts';
import type { Finding, Report } from '../engine/report.ts';
import { affectedList, allClear, fixHeading, undoLead, whereToRun } from './labels.ts';

/** Plain text for Markdown. Nothing that a log said may become a link or mention someone. */
function escape(text: string): string {
  return text
    .replace(/[\\`*_[\]|~#$!]/g, '\\$&')
    .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/:(?=\/\/)|(?<=\bwww)\./g, '\\$&')
    .replace(/@(?=\w)/g, '@\u200b');
}

/** A run of backticks longer than any in the text. */
function fenceFor(text: string, shortest: number): string {
  return '`'.repeat(Math.max(shortest, ...(text.match(/`+/g) ?? []).map((run) => run.length + 1)));
}

function code(text: string): string {
  const fence = fenceFor(text, 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

function commandBlock(command: string): string {
  const fence = fenceFor(command, 3);
  return `${fence}sh\n${command}\n${fence}`;
}

function section(title: string, items: string[]): string[] {
  return items.length > 0 ? [`**${escape(title)}**`, items.map((item) => `- ${item}`).join('\n')] : [];
}

function changeItem(change: Change): string {
  const fields = change.fields.map((field) => `\n  - ${escape(fieldText(field))}`);
  return `${escape(changeText(change))} (${code(change.source)})${fields.join('')}`;
}

function findingParts(finding: Finding, mark: string, verbose: boolean): string[] {
  const cited = (against: boolean): string[] =>
    finding.evidence
      .filter((item) => (item.against ?? false) === against)
      .map(({ text, source, query }) => `${escape(text)} (${code(source)}${query ? `, ${code(query)}` : ''})`);
  const affects =
    finding.affected.length > 0 ? ` · affects ${escape(affectedList(finding, verbose ? Infinity : 8))}` : '';
  return [
    `### ${mark} ${escape(finding.summary)}`,
    `**${finding.confidence}** · ${code(finding.cause)}${affects}`,
    ...section('Why', cited(false)),
    ...section('Against it', cited(true)),
    ...section('What changed', (finding.changes ?? []).map(changeItem)),
    ...section(
      'It could also be',
      finding.alternatives.map(({ cause, confidence, reason }) => `${code(cause)} (${confidence}): ${escape(reason)}`),
    ),
    ...section(
      'Ruled out',
      verbose ? finding.ruledOut.map(({ cause, reason }) => `${code(cause)}: ${escape(reason)}`) : [],
    ),
    ...finding.nextChecks.flatMap((check) => [
      `**To decide, run${escape(whereToRun(check))}.** It shows ${escape(check.decides)}.`,
      commandBlock(check.command),
    ]),
    ...(finding.fixes.length > 0 ? [`**${escape(fixHeading(finding))}**`] : []),
    ...finding.fixes.flatMap(({ text, command, risk }) => [
      escape(text) + (risk === 'safe' ? '' : ` _(${risk})_`),
      ...(command ? [commandBlock(command)] : []),
    ]),
    ...(finding.rollout
      ? [`**To take it back.** ${escape(undoLead(finding.rollout))}`, commandBlock(finding.rollout.undo)]
      : []),
  ];
}

export function renderMarkdown(report: Report, verbose = false): string {
  const parts = [
    ...report.findings.flatMap((finding) => findingParts(finding, '✖', verbose)),
    ...(report.findings.length === 0 ? [escape(allClear(report))] : []),
    ...report.risks.flatMap((risk) => findingParts(risk, '▲', verbose)),
    ...section('Failed earlier, fine now', verbose ? report.recovered.map(({ summary }) => escape(summary)) : []),
    ...section(
      'Silenced',
      (report.silenced ?? []).map(({ summary, reason }) => `${escape(summary)}: ${escape(reason)}`),
    ),
    ...section(
      'Not read',
      report.gaps.map(({ what, why }) => escape(`${what}: ${why}`)),
    ),
  ];
  return `${parts.join('\n\n')}\n`;
}
