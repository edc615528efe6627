import { pingHeaders } from '../net/address.ts';
import { sh } from '../text/shell.ts';

/** One thing to try. Every address in it is that of a pod, a Service or a node. */
export type ConnectionTest = { from: string; to: string } & (
  | { test: 'connect'; port: number }
  | { test: 'lookup'; name: string; port: number }
  /** With no `size`, small packets. Otherwise the size of the whole packet. */
  | { test: 'ping'; size?: number }
);

/** How often each is tried, all at once. One lost packet must not pass for a closed way. */
export const TRIES = { connect: 3, lookup: 3, small: 50, full: 10 };
export const TEST_SECONDS = { connect: 3, lookup: 3, ping: 6 };
const SMALL_PAYLOAD = 56;

// The programs are the node's, so the pod's image needs none. The network is found by its address, which works while
// the pod's containers are down too.
const ENTER = [
  'from() { s=$1 e=; for n in /proc/self/ns/net /run/netns/* /run/docker/netns/*; do',
  'nsenter --net=$n ip -o addr 2>&- | grep -qF " $s/" && e=$n && break; done; };',
  't() { l=$1; shift; o=$(LC_ALL=C nsenter --net=$e timeout "$@" 2>&1); echo "tested $s to $l: exit $?" $o; };',
].join(' ');

const times = (count: number, call: string): string => `for i in $(seq ${count}); do ${call} & done;`;

/** Asks for the name's address, and prints two fields of the answer's header. */
const LOOKUP = [
  'exec 3<>/dev/udp/$0/$3; for l in ${1//./ }; do printf -v q %s\\\\%03o%s "$q" ${#l} $l; done;',
  'printf "pc\\1\\0\\0\\1\\0\\0\\0\\0\\0\\0$q\\0\\0\\\\$2\\0\\1" | dd obs=512 >&3 2>&-;',
  'set -- $(head -c8 <&3 | od -An -tu1); echo ${8:+rcode $(($4 % 16)), answers $8}',
].join(' ');

const FUNCTIONS: Record<ConnectionTest['test'], string> = {
  connect: `connect() { ${times(TRIES.connect, `t "$1 port $2" ${TEST_SECONDS.connect} bash -c 'TIMEFORMAT=%Rs; time { : <>/dev/tcp/$0/$1; }' $1 $2`)} };`,
  lookup: `lookup() { ${times(TRIES.lookup, `t "$1 name $2:$4" ${TEST_SECONDS.lookup} bash -c '${LOOKUP}' $1 $2 $3 $4`)} };`,
  // On a busy node ping itself misses answers while the other tests start, so a run that loses some is made again.
  ping: [
    `pings() { for i in 1 2; do t "$1 ping $2" ${TEST_SECONDS.ping} $(command -v ping || echo busybox ping) -q -i 0.025 -W 2 -s $2 -c $3 $1;`,
    `echo $o | grep -qE ' [1-9][0-9]?([.][0-9]+)?%' || break; done & };`,
  ].join(' '),
};

/** The record types A and AAAA, in octal. */
const recordType = (address: string): string => (address.includes(':') ? '34' : '1');

function callOf(test: ConnectionTest): string {
  if (test.test === 'connect') return sh`connect ${test.to} ${test.port}`;
  if (test.test === 'lookup') return sh`lookup ${test.to} ${test.name} ${recordType(test.to)} ${test.port}`;
  return test.size === undefined
    ? sh`pings ${test.to} ${SMALL_PAYLOAD} ${TRIES.small}`
    : sh`pings ${test.to} ${test.size - pingHeaders(test.to)} ${TRIES.full}`;
}

export const testKey = (test: ConnectionTest): string => `${test.from} ${callOf(test)}`;

/** One line of POSIX sh that runs these tests on the node of their sources, as root. It writes no file. */
export function testCommand(tests: readonly ConnectionTest[]): string {
  const functions = [...new Set(tests.map(({ test }) => FUNCTIONS[test]))];
  const calls = [...new Set(tests.map(({ from }) => from))].flatMap((source) => [
    sh`from ${source}`,
    ...tests.filter(({ from }) => from === source).map(callOf),
  ]);
  return `(${[ENTER, ...functions].join(' ')} ${calls.join('; ')}; wait)`;
}
