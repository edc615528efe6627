import { seen } from '../causes/shared/clue.ts';
import { mainAddress } from '../net/firewall/neighbours.ts';
import { networkOf } from '../net/firewall/network.ts';
import { linksOn, tunnelsOn } from '../net/tunnels.ts';
import { narrowUplink } from '../path/packet-size.ts';
import type { Check, Concern } from './concern.ts';

/** Each layer must leave room for the header of the one above: the interface for the tunnel, the tunnel for the pods. */
export const checkMtu: Check = ({ evidence, node, label }) => {
  const links = linksOn(evidence, node);
  const network = networkOf(evidence, node);
  const main = network.addresses.find(({ address }) => address === mainAddress(network))?.device;
  const podLinks = links.filter(({ name, master }) => /^cali/.test(name) || /^(?:cni|cbr)\d/.test(master ?? ''));
  return tunnelsOn(evidence, node).flatMap((tunnel): Concern[] => {
    const { link } = tunnel;
    const { name, mtu = 0 } = link;
    const uplink = links.find((each) => each.name === (link.vxlan?.device ?? main));
    const narrow = uplink && narrowUplink(node, tunnel, uplink, mtu);
    if (narrow) {
      const { summary, cause, fixes } = narrow.fault;
      const facts = [seen(`${uplink.name} has MTU ${uplink.mtu}`, uplink), seen(`${name} has MTU ${mtu}`, link)];
      return [{ fails: 'should', cause, summary: `${summary}: large transfers between nodes will hang`, facts, fixes }];
    }
    const wide = podLinks.find((each) => mtu > 0 && (each.mtu ?? 0) > mtu);
    if (!wide) return [];
    return [
      {
        fails: 'could',
        cause: 'mtu-mismatch',
        summary: `Pods on ${label} have MTU ${wide.mtu}, and ${name} carries only ${mtu}: their large packets get through only while ICMP does`,
        facts: [seen(`${wide.name} has MTU ${wide.mtu}`, wide), seen(`${name} has MTU ${mtu}`, link)],
        fixes: [
          {
            text: `Set the MTU in the network plugin's configuration to ${mtu}, and replace the pods.`,
            risk: 'disruptive',
          },
        ],
      },
    ];
  });
};
