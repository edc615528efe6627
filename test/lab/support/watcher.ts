import { join } from 'node:path';
import type { Change } from '../../../src/watch/change.ts';
import { ROOT, until, type Lab } from './lab.ts';

type Line = Change & { time: string };

/** The chart, installed in the namespace podcause with an image made as deploy/Dockerfile makes it. */
export class InstalledWatcher {
  readonly #lab: Lab;
  readonly #lines = new Set<string>();

  constructor(lab: Lab) {
    this.#lab = lab;
  }

  async install(...values: string[]) {
    const lab = this.#lab;
    if (!(await lab.sh('ctr -n k8s.io images ls -q')).includes('podcause')) {
      await lab.control('image', 'podcause', process.execPath, `${join(ROOT, 'dist')}:/app`);
    }
    // The lab's image names no user. This one is of the kind that OpenShift assigns.
    const user = 'podSecurityContext.runAsUser=1000680000';
    await this.upgrade('image.repository=lab.invalid/podcause', 'image.tag=1', user, ...values);
  }

  async upgrade(...values: string[]) {
    const set = values.join(',');
    await this.#lab.sh(`export HELM_CACHE_HOME=/run/helm HELM_CONFIG_HOME=/run/helm
      helm upgrade --install podcause '${join(ROOT, 'deploy/chart')}' -n podcause --create-namespace --set '${set}'
      kubectl -n podcause rollout status deployment/podcause --timeout 4m`);
  }

  /** Read from the node, so that the API server is not needed. */
  async logs() {
    return (await this.#lab.exec(['sh', '-c', 'cat /var/log/pods/podcause_*/podcause/*.log | sort'])).stdout;
  }

  /** Everything that any replica has reported, as far as it was looked at before its log went. */
  async changes() {
    for (const [, line] of (await this.logs()).matchAll(/ stdout F (\{.*\})$/gm)) this.#lines.add(line);
    return [...this.#lines].map((line): Line => JSON.parse(line)).sort((a, b) => a.time.localeCompare(b.time));
  }

  /** The changes about one workload, each as `event cause`. */
  async story(workload: string) {
    const changes = (await this.changes()).filter((change) => workloadOf(change) === workload);
    return changes.map(({ event, finding }) => `${event} ${finding.cause}`);
  }

  awaitChange(event: Change['event'], workload: string) {
    const matches = (change: Line) => change.event === event && workloadOf(change) === workload;
    return until(`${event} for ${workload}`, async () => (await this.changes()).find(matches), 240);
  }

  async holder(): Promise<string> {
    return (await this.#lab.get('lease/podcause', '-n', 'podcause')).spec.holderIdentity;
  }
}

/** The scenarios' workloads have names of one word. */
export const workloadOf = ({ finding: { affected, subject } }: Change) => (affected[0] ?? subject).name?.split('-')[0];
