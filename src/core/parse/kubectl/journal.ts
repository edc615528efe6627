import type { Journal } from '../../evidence/log.ts';
import { originAt, type Block, type Reader } from '../reader.ts';
import { parseTime } from '../time.ts';
import { startsOutput } from './boundaries.ts';

interface Entry {
  unit: string;
  node?: string;
  text: string;
  time?: number;
}

// The month is any word, so that every locale's dates match: `Jun 24`, `6月 24`, `juin 24`, `24 июн`.
const LOCAL_DATE = String.raw`(?:[^\s:]{1,12} {1,2}){2,3}\d\d:\d\d:\d\d(?:\.\d{1,9})?(?: [A-Z]{3,5}(?= \S+ \S+:))?`;
const ISO_DATE = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[\d.,:Z+-]{0,17}`;
const SYSLOG = new RegExp(
  String.raw`^\s{0,8}(?:${LOCAL_DATE}|(${ISO_DATE})|\[ {0,6}\d{1,9}\.\d{6}\]) ([A-Za-z0-9][\w.-]{0,252}) ([\w.@/()-]{1,80})(\[\d{1,9}\])?:(?: |$)`,
);
const NO_DATE = /^\s{0,8}(kubelet|containerd|crio|dockerd|k3s|rke2)\[\d{1,9}\]: /;
const DMESG = /^\[(?: {0,6}\d{1,9}\.\d{6}|\S{2,5} \S{2,6} {1,2}\d{1,2} \d\d:\d\d:\d\d \d{4})\] /;
const KUBELET_KLOG =
  /^[IWEF]\d{4} [\d:.]{8,15} +\d+ (?:kubelet\w*|kuberuntime_\w+|pod_workers|eviction_manager|remote_runtime|remote_image|prober)\.go:\d+\]/;
const NOTICE = /^-- (?:Logs begin|Journal begins|No entries|Reboot|Boot \w+)/;
const UNITS =
  /kubelet|kubelite|containerd|crio|docker|k3s|rke2|kube-proxy|kube-scheduler|kube-controller-manager|kube-apiserver|etcd/;
const NODE_UNITS = /kubelet|containerd|crio|docker|k3s|rke2/;

/** The service whose output the whole block is, by its command or its file's name. */
function announcedUnit({ command, heading, file }: Block): string | undefined {
  if (command !== undefined && /^dmesg\b|^journalctl .*(?:-k\b|--dmesg)/.test(command)) return 'kernel';
  if (command?.startsWith('journalctl')) return UNITS.exec(command.split('|')[0] ?? '')?.[0];
  const path = heading ?? (command === undefined ? file : /^(?:cat|tail) .{0,200}\.log\b/.exec(command)?.[0]) ?? '';
  const name = path.split('/').at(-1) ?? '';
  if (/^(?:dmesg|kern\.log)/.test(name)) return 'kernel';
  return /log|journal/.test(path) ? NODE_UNITS.exec(name)?.[0] : undefined;
}

function unitNamed(identifier: string, text: string): string {
  if (identifier === 'dockerd') return 'docker';
  // Kubernetes once ran every component from one binary, and snaps and wrappers add to a program's name.
  if (
    identifier === 'hyperkube' ||
    /kubelet|kubelite/.test(identifier) ||
    (KUBELET_KLOG.test(text) && !UNITS.test(identifier))
  )
    return 'kubelet';
  return identifier;
}

function parseEntry(line: string): Entry | undefined {
  const [prefix, date, node, identifier = '', pid] = SYSLOG.exec(line) ?? [];
  // An application's own `date LEVEL logger: text` has the same shape, but no process id.
  if (
    prefix !== undefined &&
    (pid !== undefined || identifier === 'kernel' || UNITS.test(identifier) || identifier === 'systemd')
  ) {
    if (/^(?:INFO|WARN|WARNING|ERROR|DEBUG|FATAL|UTC)$/.test(node ?? '')) return undefined;
    const text = line.slice(prefix.length);
    return {
      unit: unitNamed(identifier, text),
      node: node === 'localhost' ? undefined : node,
      text,
      time: parseTime(date),
    };
  }
  const [label, program] = NO_DATE.exec(line) ?? [];
  if (label !== undefined) return { unit: unitNamed(program ?? '', ''), text: line.slice(label.length) };
  if (DMESG.test(line)) return { unit: 'kernel', text: line };
  return KUBELET_KLOG.test(line) ? { unit: 'kubelet', text: line } : undefined;
}

/** Reads journalctl, syslog, dmesg and klog files into one journal for each node and service. */
export const journalReader: Reader = {
  name: 'journal',
  read(block, at, out) {
    const { lines } = block;
    const announced = at === 0 && lines.length > 0 ? announcedUnit(block) : undefined;
    if (announced === undefined && !NOTICE.test(lines[at] ?? '') && !parseEntry(lines[at] ?? '')) return undefined;
    const journals = new Map<string, Journal>();
    let previous: Entry | undefined;
    let end = at;
    for (; end < lines.length; end++) {
      const line = lines[end] ?? '';
      if (line === '' || NOTICE.test(line)) continue;
      let entry = parseEntry(line);
      if (!entry && !startsOutput(lines, end)) {
        const continues = previous && lines[end - 1] !== '' && /^(?: {4}|[IWEF]\d{4} )/.test(line);
        if (continues) entry = { ...previous, unit: previous?.unit ?? '', text: line };
        else if (announced !== undefined) entry = { unit: announced, text: line };
      }
      if (!entry) break;
      const { unit, text, time } = entry;
      const node = block.node ?? entry.node;
      const key = `${node ?? ''} ${unit}`;
      const journal = journals.get(key) ?? { node, unit, lines: [], origin: originAt(block, end) };
      journals.set(key, journal);
      journal.lines.push({ text, time, origin: originAt(block, end) });
      previous = entry;
    }
    for (const journal of journals.values()) out.journals.push(journal);
    return end > at ? end : undefined;
  },
};
