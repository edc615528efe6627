import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../core/errors.ts';
import { once } from '../core/evidence/once.ts';
import type { ClusterOptions, Feedback } from '../sources/options.ts';
import type { Api } from './api.ts';
import type { Site } from './changes/driver.ts';
import type { Place } from './journal/entry.ts';
import { localMachine } from './machine/local.ts';
import type { Machine } from './machine/machine.ts';
import { machineOver } from './machine/remote.ts';

/** Opens the clusters and nodes that plans name, each once. */
export class Sites {
  readonly #apis = new Map<string, Promise<Api>>();
  readonly #machines = new Map<string, Promise<Machine>>();
  readonly #closers: (() => Promise<void>)[] = [];

  /** `options` win over what a plan recorded, for a kubeconfig that has since moved. */
  constructor(
    private readonly options: ClusterOptions,
    private readonly feedback: Feedback,
  ) {}

  readonly of = (place: Place): Site => ({
    api: () => once(this.#apis, JSON.stringify(place.cluster), () => this.#connect(place)),
    machine: () => once(this.#machines, JSON.stringify([place.cluster, place.node]), () => this.#enter(place)),
    sleep: (seconds) => sleep(seconds * 1000),
  });

  async close(): Promise<void> {
    for (const close of this.#closers.splice(0)) await close();
  }

  #optionsFor({ cluster: recorded }: Place): ClusterOptions {
    // What refines a context or a user is recorded for that one alone.
    const { context = recorded?.context, kubeconfig = recorded?.kubeconfig, as = recorded?.as } = this.options;
    const ofContext = context === recorded?.context ? recorded : undefined;
    const {
      cluster = ofContext?.cluster,
      user = ofContext?.user,
      asGroup = as === recorded?.as ? recorded?.asGroup : undefined,
      requestTimeout,
    } = this.options;
    return { context, kubeconfig, cluster, user, as, asGroup, requestTimeout };
  }

  async #connect(place: Place): Promise<Api> {
    if (!place.cluster) throw new UserError('No cluster is configured.');
    const options = this.#optionsFor(place);
    const api = (await import('../sources/cluster/api/client.ts')).connect(options);
    if (api.server !== place.cluster.server) {
      const chosen = options.cluster ? `cluster ${options.cluster}` : `context ${api.context}`;
      throw new UserError(`The change was made on ${place.cluster.server}, but the ${chosen} leads to ${api.server}.`);
    }
    return api;
  }

  async #enter(place: Place): Promise<Machine> {
    const { node } = place;
    if (!node) throw new UserError('The change names no node.');
    if (node.access === 'local') return localMachine();
    // A debug pod must start in the cluster that the plan names.
    if (node.access === 'debug') await this.of(place).api();
    const { openNode } = await import('../sources/node/open-node.ts');
    const { access: nodeAccess, debugImage, debugNamespace } = node;
    const options = { ...this.#optionsFor(place), nodeAccess, debugImage, debugNamespace };
    const shell = await openNode(node.name, options, this.feedback);
    this.#closers.push(shell.close);
    return machineOver(shell);
  }
}
