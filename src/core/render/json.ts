import type { Finding, Report } from '../engine/report.ts';

/** A finding with only the fields that are promised to scripts. */
export function publicFinding(finding: Finding): Finding {
  const fixes = finding.fixes.map(({ text, command, risk }) => ({ text, command, risk }));
  const rollout = finding.rollout && { ...finding.rollout, how: undefined, action: undefined };
  const evidence = finding.evidence.map((item) => ({ ...item, chart: undefined }));
  return JSON.parse(
    JSON.stringify({
      ...finding,
      evidence,
      fixes,
      rollout,
      key: undefined,
      exhibits: undefined,
      rankedBy: undefined,
      staysReady: undefined,
    }),
  ) as Finding;
}

export function publicReport(report: Report): Report {
  const { findings, risks, recovered } = report;
  return {
    ...report,
    findings: findings.map(publicFinding),
    risks: risks.map(publicFinding),
    recovered: recovered.map(publicFinding),
  };
}

export function renderJson(report: Report): string {
  return `${JSON.stringify(publicReport(report), null, 2)}\n`;
}
