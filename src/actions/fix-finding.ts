import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../core/engine/report.ts';
import type { Evidence } from '../core/evidence/evidence.ts';
import type { Gap } from '../core/evidence/gap.ts';
import { refKey } from '../core/evidence/resource.ts';
import { ApiError } from '../sources/cluster/api/errors.ts';
import type { NodeOptions } from '../sources/options.ts';
import { carryOut } from './carry-out.ts';
import { AlreadyMade } from './changes/driver.ts';
import { describeChanges } from './changes/drivers.ts';
import { hasConsent } from './consent.ts';
import type { Entry, Plan } from './journal/entry.ts';
import { newId } from './journal/journal.ts';
import { Refusal } from './plan/context.ts';
import { placeOfNode } from './plan/node-place.ts';
import { actionsOf, isOnNode, planFix, type PlannedFix } from './plan/plan.ts';
import { describePlace, type Session } from './session.ts';

export interface FixOptions extends NodeOptions {
  yes?: boolean;
  dryRun?: boolean;
  allowLikely?: boolean;
  /** Seconds to wait for a pod to become ready. */
  timeout?: number;
}

export interface Diagnosis {
  findings: Finding[];
  gaps: Gap[];
  evidence: Evidence;
  /** This machine's name as a node, if it was read as one. */
  localNode?: string;
}

export interface FixContext {
  session: Session;
  options: FixOptions;
  /** Missing if only the local node can be read. */
  cluster: Plan['cluster'];
  /** The only one in which workloads may be changed. Missing for all. */
  namespace?: string;
  /** Reads the evidence afresh. */
  diagnose: () => Promise<Diagnosis>;
}

export const isSameFault = (a: Finding, b: Finding): boolean =>
  a.cause === b.cause && refKey(a.subject) === refKey(b.subject) && a.key === b.key;

function whyNoPlan({ confidence, nextChecks }: Finding, { localNode, nodeAccess }: FixOptions): Refusal {
  const node = confidence === 'confirmed' || localNode || nodeAccess ? undefined : nextChecks[0]?.node;
  const why =
    confidence === 'possible'
      ? 'The evidence does not decide the cause, and podcause does not act on a guess.'
      : `podcause has no change of its own for this${node ? ' on the evidence so far' : ''}.`;
  const look = ` To let it look at ${node}, add --node-access debug or ssh, or run it there with --local-node.`;
  return new Refusal(node ? why + look : why);
}

async function plan(
  id: string,
  finding: Finding,
  { evidence, localNode }: Diagnosis,
  { session, options, cluster, namespace }: FixContext,
): Promise<PlannedFix> {
  const [action] = actionsOf(finding);
  if (!action) throw whyNoPlan(finding, options);
  const home = isOnNode(action) ? undefined : ('pod' in action ? action.pod : action.workload).namespace;
  if (namespace !== undefined && home !== undefined && home !== namespace)
    throw new Refusal(`The change is in the namespace ${home}, which you did not name: add -n ${home}.`);
  const node = isOnNode(action) ? placeOfNode(action.node ?? finding.node, localNode, options) : undefined;
  const place = { cluster, node };
  try {
    return await planFix(action, { id, finding, evidence, site: session.siteOf(place), place }, options.timeout);
  } catch (error) {
    throw error instanceof ApiError && error.body
      ? new Refusal(`The API server refuses the change: ${error.message}`)
      : error;
  }
}

function explainRefusal(
  { message, lines }: Refusal,
  { confidence, fixes, nextChecks }: Finding,
  { say, show, command }: Session,
): void {
  say(`Not fixed. ${message}`, 2);
  show(...lines.map((line) => `    ${line}`));
  const [check] = confidence === 'confirmed' ? [] : nextChecks;
  if (check) {
    show('', `  To decide, run${check.node ? ` on ${check.node}` : ''}`);
    command(`    ${check.command}`);
  }
  if (confidence === 'possible' || fixes.length === 0) return;
  show('', lines.length > 0 ? '  Until then' : '  By hand');
  for (const fix of fixes) {
    say(fix.text, 4);
    // A report points here for a command that it cannot print.
    if (fix.command && !fix.command.startsWith('podcause fix ')) command(`      ${fix.command}`);
  }
}

async function isAgreed({ confidence }: Finding, { options, session }: FixContext): Promise<boolean> {
  const needsPerson = confidence !== 'confirmed' && !options.allowLikely;
  // Only a rollback is planned for a cause that is still open.
  const doubt =
    confidence === 'possible'
      ? 'It began with the rollout, but the cause is not known'
      : 'The cause is likely, not confirmed';
  if (needsPerson && !session.ask) {
    session.say(`Not fixed. ${doubt}: add --allow-likely, or answer on a terminal.`, 2);
    return false;
  }
  const question = confidence === 'confirmed' ? 'Apply it?' : `${doubt}. Apply it?`;
  const isGiven = await hasConsent(question, options.yes && !needsPerson, session);
  if (!isGiven) session.say('Nothing was changed.', 2);
  return isGiven;
}

/** The person agreed to one plan, on evidence that may since have gone stale. */
async function planAgain(agreed: Plan, finding: Finding, context: FixContext): Promise<Plan | undefined> {
  const diagnosis = await context.diagnose();
  const again = diagnosis.findings.find((one) => isSameFault(one, finding));
  const isAsSure = again && (again.confidence === 'confirmed' || again.confidence === finding.confidence);
  const fresh = isAsSure ? (await plan(agreed.id, again, diagnosis, context)).plan : undefined;
  if (isDeepStrictEqual([fresh?.changes, fresh?.node], [agreed.changes, agreed.node])) return fresh;
  context.session.say(
    'Nothing was changed: read again, the evidence no longer leads to this plan. Run this command again.',
    2,
  );
  return undefined;
}

async function apply(agreed: Plan, finding: Finding, context: FixContext): Promise<Entry | undefined> {
  const { session } = context;
  session.progress('Reading the evidence again');
  const fresh = await planAgain(agreed, finding, context);
  if (!fresh) return undefined;
  const entry = session.journal.begin(fresh);
  try {
    await carryOut(entry, session, true);
    return entry;
  } catch (error) {
    if (!(error instanceof AlreadyMade)) throw error;
    session.say('Nothing was changed: someone else has just made the same change.', 2);
    return undefined;
  }
}

/** Takes one finding from plan to verdict. Returns its journal entry if anything was tried. */
export async function fixFinding(
  finding: Finding,
  diagnosis: Diagnosis,
  context: FixContext,
): Promise<Entry | undefined> {
  const { session, options } = context;
  try {
    const { plan: agreed, notes } = await plan(newId(), finding, diagnosis, context);
    session.show(`  Plan, on ${describePlace(agreed)}`, ...describeChanges(agreed.changes));
    for (const note of notes) session.say(note, 4);
    if (options.dryRun) return undefined;
    session.show('');
    if (!(await isAgreed(finding, context))) return undefined;
    return await session.journal.exclusively(
      JSON.stringify([agreed.cluster?.server, finding.cause, refKey(finding.subject)]),
      () => apply(agreed, finding, context),
      (pid) => void session.say(`Nothing was changed: process ${pid} is at work on it.`, 2),
    );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    explainRefusal(error, finding, session);
    return undefined;
  }
}
