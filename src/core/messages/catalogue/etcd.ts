import type { Emitter } from '../row.ts';

const fault = {
  means: 'etcd-unavailable',
  at: 'control-plane',
  heard: 'while-ready',
  next: { need: 'node-fact', fact: 'etcd-container', decides: "etcd's own account, with the API server down" },
} as const;
const TOOK = [/(?:took"?:\s?"|too long \(|duration of |total time: )(?<seconds>\d{1,4}\.\d+)s\b/];

export const etcdMessages: Emitter = {
  name: 'etcd, and k3s and RKE2 as they run it',
  source: 'etcd-io/etcd, etcd-io/bbolt, k3s-io/k3s',
  rows: [
    {
      ...fault,
      match: ['mvcc: database space exceeded', 'alarm:NOSPACE', 'alarm NOSPACE raised'],
      proves: true,
      says: 'etcd has reached its size limit and refuses writes',
      fix: [
        {
          text: 'Compact to the current revision, then defragment and clear the alarm.',
          command: 'etcdctl defrag --cluster && etcdctl alarm disarm',
          risk: 'disruptive',
        },
      ],
      example: 'etcdserver: mvcc: database space exceeded',
    },
    {
      ...fault,
      match: [
        'walpb: crc mismatch',
        'wal: (crc mismatch|file not found|max entry size)',
        'failed to find database snapshot file',
        "snap: snapshot file doesn't exist",
        'recovering backend from snapshot error',
        'failed to recover v3 backend',
        'freepages: failed to get all reachable pages',
        'Was the raft log corrupted',
        'etcdserver: corrupt cluster',
        'Page expected to be: {}, but self identifies',
        'failed to open database*member/snap/db',
      ],
      proves: true,
      says: 'etcd has a damaged data directory',
      fix: [
        {
          text: 'Keep a copy of the data directory. Then replace the member if the others have quorum, or restore a snapshot.',
          risk: 'destructive',
        },
      ],
      example: 'walpb: crc mismatch',
    },
    {
      ...fault,
      match: [
        'etcdserver: no leader',
        'raft*no leader',
        'failed to publish local member to cluster',
        'etcdserver: publish error',
        'cluster ID mismatch',
        'etcd cluster is unavailable or misconfigured',
      ],
      says: 'etcd has no quorum',
      fix: 'Bring back a majority of the members, and check that they reach each other on port 2380.',
      example: 'etcdserver: no leader',
    },
    {
      means: 'etcd-down',
      match: [
        '[-]etcd(-readiness|) failed',
        'Error creating (storage factory|leases): *context deadline exceeded',
        'Unable to create storage backend',
      ],
      example: '[-]etcd failed: reason withheld',
    },
    {
      means: 'etcd-slow-disk',
      match: ['slow fdatasync', 'wal: sync duration of'],
      detail: TOOK,
      example: '{"msg":"slow fdatasync","took":"2.5s"}',
    },
    {
      means: 'etcd-slow-request',
      match: [
        'took too long',
        'Slow SQL',
        'failed to send out heartbeat on time',
        'server is likely overloaded',
        'ignored out-of-date read index',
      ],
      detail: [...TOOK, /(?<ofEtcd>etcd|apply|heartbeat|range)/],
      example: 'apply request took too long',
    },
    {
      means: 'etcd-timed-out',
      match: ['etcdserver: (request timed out|leader changed|too many requests)'],
      example: 'etcdserver: request timed out',
    },
    {
      means: 'node-address-missing',
      match: [
        /not a member of the etcd cluster\. Found \[.{0,2000}?(?<member>[\w.-]+)=https:\/\/(?<address>[\d.]+):.{0,2000}expect: \k<member>=/,
      ],
      example:
        'this server is a not a member of the etcd cluster. Found [a-1=https://10.0.0.5:2380], expect: a-1=https://10.0.0.9:2380',
    },
  ],
};
