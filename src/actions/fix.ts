import type { Finding } from '../core/engine/report.ts';
import type { Evidence } from '../core/evidence/evidence.ts';
import { refKey, type Ref } from '../core/evidence/resource.ts';
import { capitalise, listOf, plural } from '../core/text/phrases.ts';
import { isUnfinished, type Entry } from './journal/entry.ts';
import { isRunning } from './journal/owner.ts';
import { resume } from './resume.ts';
import { isSameFault, fixFinding, type FixContext, type Diagnosis } from './fix-finding.ts';

/** Whether an entry's watch took in this pod. A pod that it ignored and that is still there was not cured by it. */
function covers({ watch }: Entry, ref: Ref, evidence: Evidence): boolean {
  const pod = ref.kind === 'Pod' ? evidence.get('Pod', ref.name, ref.namespace) : undefined;
  return (watch?.pods ?? []).some(
    ({ workload, count, ignore }) =>
      refKey(workload) === refKey(evidence.workloadOf(ref)) &&
      (count === undefined || Boolean(pod?.deletedAt) || !ignore.includes(pod?.uid ?? '')),
  );
}

function unfinishedHere({ session, cluster }: FixContext): Entry[] {
  const isHere = (entry: Entry): boolean => entry.cause !== undefined && entry.cluster?.server === cluster?.server;
  return session.journal.read().entries.filter((entry) => isUnfinished(entry) && isHere(entry));
}

function announce({ summary, confidence, cause, affected }: Finding, { session }: FixContext): void {
  session.say(`✖ ${summary}`);
  const names = affected.map(({ namespace, name }) => (namespace ? `${namespace}/${name}` : `${name}`));
  session.say([confidence, cause, ...(names.length > 0 ? [`affects ${listOf(names)}`] : [])].join(' · '), 2);
  session.show('');
}

/** One run of `podcause fix`: first what an earlier run left unfinished, then each finding in turn. */
class FixRun {
  /** Whatever came of these, their pods are not fixed twice: the evidence remembers a fault for a while. */
  readonly #tried: Entry[] = [];
  #diagnosis?: Diagnosis;

  constructor(private readonly context: FixContext) {}

  async resumeAll(isInScope: (workload: Ref) => boolean): Promise<boolean> {
    const { session, options } = this.context;
    let isWell = true;
    for (const entry of unfinishedHere(this.context).reverse()) {
      const workloads = entry.watch?.pods.map(({ workload }) => workload) ?? [];
      if (isRunning(entry.process) || (workloads.length > 0 && !workloads.some(isInScope))) continue;
      const result = await resume(entry, options, session);
      if (result !== 'dropped') this.#tried.push(entry);
      isWell &&= result !== 'failed';
      session.show('');
    }
    return isWell;
  }

  async fixAll(): Promise<boolean> {
    const { session, options } = this.context;
    const { findings, gaps } = await this.#current();
    const isClear = findings.length === 0 && this.#tried.length === 0;
    if (isClear) session.say(gaps.length > 0 ? '? Nothing is failing in what could be read.' : '✔ Nothing is failing.');
    let uncured = 0;
    for (const finding of findings) if (!(await this.#fixOne(finding))) uncured++;
    // What could not be read, such as a node, may be why there is no cure.
    if (isClear || uncured > 0)
      for (const { what, why } of gaps) session.say(`Not read: ${what}. ${capitalise(why)}`, 2);
    if (options.dryRun && findings.length > 0) session.say('This was a dry run: nothing was changed.');
    else if (findings.length > 1 && uncured > 0)
      session.say(`Not cured: ${uncured} of ${plural(findings.length, 'finding')}.`);
    return uncured === 0;
  }

  async #current(): Promise<Diagnosis> {
    return (this.#diagnosis ??= await this.context.diagnose());
  }

  async #fixOne(first: Finding): Promise<boolean> {
    const { session } = this.context;
    const diagnosis = await this.#current();
    const { findings, evidence } = diagnosis;
    const isUnder = (entries: Entry[]) => (ref: Ref) => entries.some((entry) => covers(entry, ref, evidence));
    const isCured = (ref: Ref): boolean => isUnder(this.#tried.filter(({ status }) => status === 'verified'))(ref);
    if (first.affected.length > 0 && first.affected.every(isUnder(this.#tried))) return first.affected.every(isCured);
    const finding = findings.find((one) => isSameFault(one, first));
    announce(finding ?? first, this.context);
    const rival = unfinishedHere(this.context).find(
      (entry) => isRunning(entry.process) && first.affected.some(isUnder([entry])),
    );
    if (!finding || rival) {
      const why = rival
        ? `Process ${rival.process.pid} is at work on it (${rival.id}).`
        : 'The evidence no longer shows it: diagnose again to see how things stand.';
      session.say(`Not fixed. ${why}`, 2);
      session.show('');
      return false;
    }
    const entry = await fixFinding(finding, diagnosis, this.context);
    const left = entry?.status === 'verified' ? finding.affected.filter((ref) => isLeftOut(entry, ref, evidence)) : [];
    if (left.length > 0)
      session.say(
        `Not watched: ${listOf(left.map(({ name }) => name ?? ''))}. Diagnose again to see how they stand.`,
        2,
      );
    session.show('');
    if (!entry) return false;
    this.#tried.push(entry);
    this.#diagnosis = undefined;
    return entry.status === 'verified' && left.length === 0;
  }
}

function isLeftOut(entry: Entry, ref: Ref, evidence: Evidence): boolean {
  const isEvicted = entry.changes.some((change) => change.type === 'evict' && refKey(change.pod) === refKey(ref));
  return ref.kind === 'Pod' && !isEvicted && !covers(entry, ref, evidence);
}

/** True only if nothing is failing, or if every cure was seen to hold. */
export async function fix(context: FixContext, isInScope: (workload: Ref) => boolean): Promise<boolean> {
  const run = new FixRun(context);
  const isResumed = await run.resumeAll(isInScope);
  return (await run.fixAll()) && isResumed;
}
