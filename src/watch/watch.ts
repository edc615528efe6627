import { setMaxListeners } from 'node:events';
import { aimText, withAimedErrors } from '../core/commands/aim.ts';
import { aimOfCluster, contextOf } from '../sources/aim.ts';
import { connect } from '../sources/cluster/api/client.ts';
import { parseAddress } from '../sources/cluster/metrics/address.ts';
import { loadSettings } from '../sources/config-file.ts';
import { Schedule } from './schedule.ts';
import { Clock, type Clocks, type Context } from './context.ts';
import { Diagnoser } from './diagnoser.ts';
import { CURABLE_CAUSES, Healer } from './heal/healer.ts';
import { ElectedLeadership, soleLeadership } from './lead/leadership.ts';
import { Loop, type Parts } from './loop.ts';
import { Feeds } from './mirror/feeds.ts';
import { FetchCache } from './mirror/fetch-cache.ts';
import { CLUSTER, Mirror } from './mirror/mirror.ts';
import { NodeReadings } from './node-readings.ts';
import type { WatchOptions } from './options.ts';
import { EventWriter } from './report/events.ts';
import { Metrics } from './report/metrics.ts';
import { Reporter, type Sinks } from './report/reporter.ts';
import { serve } from './report/server.ts';
import { Webhook } from './report/webhook.ts';
import { describeShare, leaseOf, shareOf } from './share.ts';
import { Tracker } from './tracker.ts';

export interface Terminal extends Pick<Sinks, 'print' | 'notice'> {
  signal: AbortSignal;
}

const SHUTDOWN_S = 5;

function assemble(options: WatchOptions, print: Sinks['print'], context: Context): Parts {
  const { clock, notice } = context;
  // The context's own namespace is the Lease's home, whichever are watched.
  const cluster = { ...options, namespace: undefined };
  const api = connect(cluster);
  const share = shareOf(options, api.namespace);
  const lease = leaseOf(options, share, api.namespace);
  const schedule = new Schedule();
  const tracker = new Tracker();
  const touchFindings = (): void => {
    for (const namespace of new Set([CLUSTER, ...tracker.spans().flat()])) schedule.touch(namespace, clock.now());
  };
  const mirror = new Mirror((namespace) => schedule.touch(namespace, clock.now()));
  const feeds = new Feeds(api, mirror, share, context);
  const access = { api, mirror, feeds, cache: new FetchCache(clock) };
  const nodes = new NodeReadings(mirror, options, context, touchFindings);
  // A client of its own, so that renewals never queue behind lists and logs.
  const leadership = lease ? new ElectedLeadership(connect(cluster), lease, tracker, context) : soleLeadership();
  const events = options.events ? new EventWriter(api, mirror, context) : undefined;
  const webhook = options.webhook ? new Webhook(options.webhook, context) : undefined;
  const metrics = new Metrics({
    mirror,
    feeds,
    findings: () => tracker.findings,
    isLeader: () => leadership.isHeld,
    outboxes: { events: events?.outbox, webhook: webhook?.outbox },
  });
  if (options.heal) {
    metrics.prime('healed', CURABLE_CAUSES);
    metrics.prime('heal-refused', ['did-not-help', 'mass-failure']);
  }
  return {
    ...access,
    schedule,
    nodes,
    tracker,
    leadership,
    metrics,
    diagnoser: new Diagnoser(access, nodes, share, context),
    healer: options.heal ? new Healer({ api, mirror, tracker, nodes, leadership }, options) : undefined,
    reporter: new Reporter({ print, notice, metrics, events, webhook }),
    loadSettings: () => loadSettings(options.config),
    onSynced: () => notice(describeShare(share, mirror)),
  };
}

/** Watches until the signal is aborted. Throws a `UserError` if it cannot. */
export async function watch(given: WatchOptions, terminal: Terminal, clocks?: Clocks): Promise<void> {
  const { clock, wireClock } = clocks ?? { clock: new Clock(), wireClock: new Clock() };
  // The current context may change while the watcher runs, and its reports are read on other machines.
  const options = { ...given, context: given.context ?? (await contextOf(given)) };
  const aim = await aimOfCluster(options);
  const { print } = terminal;
  const notice = (text: string): void => terminal.notice(aimText(text, aim));
  const failed = new AbortController();
  const prometheus = parseAddress(options.prometheus ?? 'off');
  const context = {
    aim,
    prometheus,
    clock,
    wireClock,
    notice,
    signal: AbortSignal.any([terminal.signal, failed.signal]),
  };
  setMaxListeners(0, context.signal);
  const parts = assemble(options, print, context);
  const { feeds, leadership, metrics, reporter } = parts;
  const loop = new Loop(parts, await parts.loadSettings(), context);
  const status = { registry: metrics.registry, isAlive: () => loop.isAlive, isReady: () => feeds.isCurrent };
  const server = options.listen === false ? undefined : await serve(options.listen, status, notice);
  const tasks = [loop.run(), feeds.run(), leadership.run()];
  try {
    await withAimedErrors(aim, () => Promise.all(tasks));
  } finally {
    failed.abort();
    await Promise.allSettled(tasks);
    const done = new AbortController();
    await Promise.race([
      Promise.allSettled([leadership.leave(), reporter.drained()]),
      wireClock.sleep(SHUTDOWN_S, done.signal),
    ]);
    done.abort();
    server?.close().closeAllConnections();
  }
}
