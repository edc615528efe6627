import { KERNEL_NEEDS, type KernelNeed } from '../causes/network/support/kernel-needs.ts';
import { seen } from '../causes/shared/clue.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Route, Sysctl } from '../evidence/node-facts.ts';
import { nodeRef } from '../evidence/resource.ts';
import { liveSysctl } from '../evidence/sysctls.ts';
import { familyOf } from '../net/address.ts';
import { hasHiddenPodPath } from '../net/data-planes.ts';
import { sh } from '../text/shell.ts';
import { routeText } from './route.ts';
import { notRead, passed, stopped, undecided, type Fault, type Place, type Step } from './step.ts';

function kernelFault(
  node: string,
  detail: string | undefined,
  need: Pick<KernelNeed, 'problem' | 'command' | 'keep'>,
): Fault {
  return {
    cause: 'node-kernel-setting',
    summary: `On ${node}, ${need.problem}`,
    locus: nodeRef(node),
    node,
    detail,
    fixes: [{ text: `Change it now, then keep it across boots: ${need.keep}.`, command: need.command, risk: 'safe' }],
  };
}

const KEEP = 'put the setting in a file in /etc/sysctl.d';
/** In a sysctl's name, a slash stands for the dot in a device's. */
const keyOf = (device: string, setting: string): string => `net.ipv4.conf.${device.replaceAll('.', '/')}.${setting}`;
const settingText = ({ key, value }: Sysctl): string => `${key} is ${value}`;

/** A node that passes a pod's packets on, and the interfaces that they come in by. */
export interface Forwarding {
  node: string;
  address: string;
  devices: (string | undefined)[];
  /** The interface on which the other end's packets arrive, and this node's own route to that end. */
  arrival?: { device: string; back: Route; from: string };
  /** The packets are the node's own, and are not forwarded. */
  isOwn?: boolean;
}

function forwardingOff({ node, address, devices }: Forwarding, place: Place, evidence: Evidence): Step | undefined {
  const all = familyOf(address) === 'ipv4' ? 'net.ipv4.ip_forward' : 'net.ipv6.conf.all.forwarding';
  const own =
    familyOf(address) === 'ipv4'
      ? devices.flatMap(
          (device) => (device ? liveSysctl(evidence, node, keyOf(device, 'forwarding')) : undefined) ?? [],
        )
      : [];
  const general =
    liveSysctl(evidence, node, all) ??
    (familyOf(address) === 'ipv4' ? liveSysctl(evidence, node, keyOf('all', 'forwarding')) : undefined);
  // The kernel goes by each interface's own setting. The general one only sets them all.
  const off = (own.length > 0 ? own : general ? [general] : []).find(({ value }) => value === '0');
  if (!off) return general ? undefined : notRead(place, 'the kernel settings');
  const shown = general?.value === '0' ? general : off;
  const key = shown === general ? all : off.key;
  const problem =
    shown === general
      ? 'IP forwarding is off, so pods reach nothing beyond the node'
      : `forwarding is off for one interface (${key}), so pods' packets end there`;
  const fault = kernelFault(node, key, { problem, command: sh`sysctl -w ${`${key}=1`}`, keep: KEEP });
  return (hasHiddenPodPath(evidence, node) ? undecided : stopped)(place, settingText(shown), shown, fault);
}

/** A strict reverse-path filter drops what arrives on another interface than the answer would leave by. */
function reversePathDrop({ node, address, arrival }: Forwarding, place: Place, evidence: Evidence): Step | undefined {
  if (!arrival || arrival.device === arrival.back.device || familyOf(address) !== 'ipv4') return undefined;
  const { device, back, from } = arrival;
  const settings = ['all', device].flatMap((name) => liveSysctl(evidence, node, keyOf(name, 'rp_filter')) ?? []);
  const text = `Packets from ${from} arrive on ${device}, and the route back leaves by ${back.device}`;
  if (settings.length < 2) return undecided(place, `${text}. Not read: rp_filter`, back);
  // The higher of the two counts, and 2 is loose.
  const strict = settings.every(({ value }) => value !== '2') && settings.find(({ value }) => value === '1');
  if (!strict) return undefined;
  const fault = kernelFault(node, 'rp_filter', {
    problem: `strict reverse path filtering drops the packets from ${from}, which come in on ${device} and are answered by ${back.device}`,
    command: sh`sysctl -w ${`${keyOf(device, 'rp_filter')}=2`}`,
    keep: `${KEEP}. Better still, make the routes of both nodes take the same way`,
  });
  return stopped(place, `${text}, while ${settingText(strict)}`, strict, {
    ...fault,
    facts: [seen(`The route back is "${routeText(back)}"`, back)],
  });
}

export function forwardingStep(forwarding: Forwarding, evidence: Evidence): Step {
  const { node, isOwn } = forwarding;
  const place: Place = { layer: 'kernel', node };
  const found =
    (isOwn ? undefined : forwardingOff(forwarding, place, evidence)) ?? reversePathDrop(forwarding, place, evidence);
  const source = evidence.facts('sysctl', node).find(({ key, savedIn }) => !savedIn && /forward/.test(key));
  return (
    found ?? passed(place, `${isOwn ? 'No' : 'Forwarding is on, and no'} reverse path filter stands in the way`, source)
  );
}

/** Between two pods on one bridge, only netfilter on the bridge can give the answer the Service's address back. */
export function bridgeStep(node: string, evidence: Evidence): Step[] {
  const need = KERNEL_NEEDS.br_netfilter;
  const setting = need?.key === undefined ? undefined : liveSysctl(evidence, node, need.key);
  const loaded = evidence.facts('modules', node).find(({ savedIn, complete }) => savedIn === undefined && complete);
  const isMissing = !setting && loaded && !loaded.names.includes('br_netfilter');
  if (!need || !(isMissing || setting?.value === '0')) return [];
  const place: Place = { layer: 'kernel', node, isOfService: true };
  const what = setting ? settingText(setting) : 'br_netfilter is not loaded';
  const text = `${what}, so the answer crosses the bridge with the pod's address, and not the Service's`;
  return [stopped(place, text, setting ?? loaded, kernelFault(node, need.key, need))];
}
