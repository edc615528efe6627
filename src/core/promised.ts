// What programs see, in JSON and through the library. Fields may be added, never renamed or removed.
// This file imports nothing: it is shipped as the library's declarations.

export interface Ref {
  kind: string;
  /** Null when the text gives no name. */
  name: string | null;
  namespace?: string;
}

/** A command whose output, fed back to podcause, settles a question. */
export interface Check {
  command: string;
  decides: string;
  /** Set if it runs on a node; null if which node is not known. */
  node?: string | null;
}

export interface Fix {
  text: string;
  command?: string;
  risk: 'safe' | 'disruptive' | 'destructive';
}

export type Confidence = 'confirmed' | 'likely' | 'possible';

export interface Affected extends Ref {
  restarts?: number;
}

/** A value is missing where it is not known or may be secret, and empty where the field is not set. */
export interface ChangedField {
  name: string;
  before?: string;
  after?: string;
}

/** Something that was changed in the cluster. */
export interface Change {
  type: 'rollout' | 'edit' | 'creation' | 'digest' | 'reboot' | 'join' | 'upgrade';
  subject: Ref;
  summary: string;
  /** As RFC 3339, and in seconds before the capture. */
  time?: string;
  secondsAgo?: number;
  /** The program that made it, where that is recorded. */
  by?: string;
  fields: ChangedField[];
  source: string;
}

/** What `podcause changes -o json` prints. */
export interface ChangeList {
  schemaVersion: 1;
  sinceSeconds: number;
  /** Oldest first. */
  changes: Change[];
  gaps: { what: string; why: string }[];
}

/** How the failing revision of a workload differs from an earlier one. */
export interface Rollout {
  /** The earlier revision, if its number is shown. */
  revision?: number;
  /** Pods of it are ready now. */
  stillReady: boolean;
  /** How it was seen to work. Missing if its health is not known. */
  worked?: string;
  /** Why going back may do harm. */
  caution?: string;
  /** The tool that manages the workload. `undo` is then that tool's command. */
  managedBy?: string;
  changes: string[];
  source: string;
  /** The command that goes back to it. */
  undo: string;
}

export interface Finding {
  /** A cause's id, or `unknown`. */
  cause: string;
  confidence: Confidence;
  summary: string;
  /** Where the fault lies: the database, not its clients. */
  subject: Ref;
  node?: string;
  probe?: 'liveness' | 'readiness' | 'startup';
  /** When its metrics show the trouble to have begun, in ISO 8601. */
  began?: string;
  /** Worst hit first. */
  affected: Affected[];
  /** `against` marks what counts against the cause. `query` is the PromQL behind a measurement. */
  evidence: { text: string; source: string; against?: boolean; query?: string }[];
  /** Likeliest first. */
  alternatives: { cause: string; confidence: Confidence; reason: string }[];
  ruledOut: { cause: string; reason: string }[];
  nextChecks: Check[];
  fixes: Fix[];
  /** The changes that the failure followed, oldest first. */
  changes?: Change[];
  /** What tells the failing replicas from the well ones. */
  dividedBy?: ('revision' | 'edit' | 'digest' | 'node' | 'zone' | 'node-version')[];
  rollout?: Rollout;
}

export interface Report {
  schemaVersion: 1;
  /** The likeliest root of the most harm first. */
  findings: Finding[];
  /** Not failing yet. */
  risks: Finding[];
  /** Failed earlier, fine now. */
  recovered: Finding[];
  /** What could not be read. */
  gaps: { what: string; why: string }[];
  /** Findings that `.podcause.yaml` keeps out of `findings`. */
  silenced?: { cause: string; summary: string; subject: Ref; reason: string }[];
  /** For a preflight, what was checked, in words. */
  checked?: string;
  /** How many of the pods and nodes that were asked about the evidence shows. */
  examined?: { pods: number; nodes: number };
}

export interface PathEntry {
  chain: string;
  rule: string;
  source: string;
  table: string;
  packet: 'open' | 'answer' | 'request' | 'response' | 'error';
  /** The rule's counter, if the dump has counters. */
  matched?: number;
  /** What the dumps do not show, and had to be supposed for the packet to meet this rule. */
  dependsOn?: string;
}

/** What `podcause trace -o json` prints. */
export interface TraceReport {
  verdict: 'accept' | 'drop' | 'reject' | 'unknown';
  clientSees: 'connected' | 'refused' | 'timeout' | 'no-route' | 'unreachable' | 'unknown';
  /** A client on the node or in its pods gets the error only after a second. One that waits no longer times out. */
  isErrorLate?: true;
  summary: string;
  path: PathEntry[];
  /** For an unknown verdict, the rules on which it turns. */
  undecided: PathEntry[];
  /** What was assumed, and what the dumps cannot show. */
  caveats: string[];
}

/** One step on the way of a connection. */
export interface ReachStep {
  /** The part of the way that it belongs to, in words: the lookup, the Service, or one server. */
  leg: string;
  layer:
    | 'name'
    | 'resolver'
    | 'service'
    | 'proxy'
    | 'pod'
    | 'policy'
    | 'firewall'
    | 'kernel'
    | 'route'
    | 'tunnel'
    | 'network'
    | 'listener'
    | 'mtu'
    | 'test';
  node?: string;
  /** It lies on the way back. */
  isBack?: boolean;
  state: 'passed' | 'stopped' | 'unknown';
  /** Packets pass, but late or not all of them. */
  trouble?: 'slow' | 'lossy';
  text: string;
  source?: string;
  /** The id of the cause that is at work here, or for an unknown step may be. */
  cause?: string;
}

/** What `podcause reach -o json` prints. */
export interface ReachReport {
  schemaVersion: 1;
  verdict: 'open' | 'stopped' | 'unknown';
  summary: string;
  from: Ref;
  to: Ref;
  port: number;
  /** Set if a cause is known for what stops the way, or makes it slow or lossy. */
  cause?: string;
  node?: string;
  steps: ReachStep[];
  nextChecks: Check[];
  fixes: Fix[];
  gaps: { what: string; why: string }[];
}

export interface CausePage {
  id: string;
  title: string;
  /** Markdown. */
  page: string;
}

/** As kubectl has them. */
export interface ClusterOptions {
  namespace?: string;
  allNamespaces?: boolean;
  selector?: string;
  context?: string;
  kubeconfig?: string;
  cluster?: string;
  user?: string;
  as?: string;
  asGroup?: string[];
  requestTimeout?: string;
  /** Where metrics come from: a URL, `NAMESPACE/SERVICE:PORT`, `auto` or `off`. */
  prometheus?: string;
}
