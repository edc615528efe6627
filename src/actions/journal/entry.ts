import * as z from 'zod/mini';
import { ChangeSchema, RefSchema } from '../changes/change.ts';

export const FORMAT_VERSION = 1;

/** A process was at work. If it is gone, the work was interrupted. */
const UNFINISHED = ['applying', 'verifying', 'rolling-back', 'undoing'] as const;
/** The changes were left in force. */
const IN_FORCE = ['verified', 'unverified', 'applied'] as const;
/** Nothing is left that could be reversed. */
const CLOSED = ['rolled-back', 'undone', 'abandoned'] as const;

const text = z.string();
const optionalText = z.optional(text);

/** Pods whose recovery shows that a cure worked. */
const WatchedSchema = z.object({
  workload: RefSchema,
  /** Missing if the workload is itself a pod. */
  selector: optionalText,
  node: optionalText,
  /** How many must be ready. Missing for a rollout, which must be complete. */
  count: z.optional(z.number()),
  /** Set if the pods to watch are all new. */
  replaced: z.optional(z.boolean()),
  /** The UIDs of pods that have no part in the cure: healthy siblings, and those that it replaces. */
  ignore: z.array(text),
});

export const EntrySchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  id: text,
  createdAt: text,
  status: z.enum([...UNFINISHED, ...IN_FORCE, ...CLOSED]),
  process: z.object({ host: text, pid: z.number(), started: optionalText }),
  cause: optionalText,
  summary: text,
  cluster: z.optional(
    z.object({
      context: text,
      server: text,
      kubeconfig: optionalText,
      cluster: optionalText,
      user: optionalText,
      as: optionalText,
      asGroup: z.optional(z.array(text)),
    }),
  ),
  node: z.optional(
    z.object({
      name: text,
      access: z.enum(['local', 'ssh', 'debug']),
      host: optionalText,
      debugImage: optionalText,
      debugNamespace: optionalText,
    }),
  ),
  changes: z.array(ChangeSchema),
  watch: z.optional(
    z.object({
      pods: z.array(WatchedSchema),
      holdSeconds: z.number(),
      waitSeconds: z.number(),
      deathsAllowed: z.number(),
      /** The pods were ready all along, so their staying ready shows no cure. */
      staysReady: z.optional(z.boolean()),
    }),
  ),
  /** What is left for the person to do once the change is in force. */
  afterwards: optionalText,
  /** Patches to try next, in order, if a trial value proves too small. */
  trials: z.optional(z.array(z.record(text, z.unknown()))),
});

export type Entry = z.infer<typeof EntrySchema>;
export type Status = Entry['status'];
export type Watched = z.infer<typeof WatchedSchema>;
export type Watch = NonNullable<Entry['watch']>;
/** An entry that has not been written yet. */
export type Plan = Omit<Entry, 'formatVersion' | 'createdAt' | 'status' | 'process'>;
export type Place = Pick<Entry, 'cluster' | 'node'>;

export const isUnfinished = ({ status }: Entry): boolean => UNFINISHED.some((one) => one === status);
export const isClosed = ({ status }: Entry): boolean => CLOSED.some((one) => one === status);
