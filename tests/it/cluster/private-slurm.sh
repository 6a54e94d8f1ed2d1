#!/bin/sh
# Runs a Slurm of two nodes in the current folder until standard input ends.
# Start it as the first process of new network, host-name and process namespaces: the
# daemons then listen on a loopback of their own, and all end when this script does.
set -eu
dir=$PWD
export SLURM_CONF="$dir/slurm.conf"

hostname localhost
ip link set lo up
# With 127.0.0.1 alone, getaddrinfo() assumes that the machine has no IPv4 address.
ip address add 127.0.0.2/8 dev lo

mkdir state n1 n2
echo CgroupPlugin=cgroup/v1 >cgroup.conf
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
SlurmdUser=root
AuthInfo=socket=$dir/munge.socket
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/%n
SlurmctldPidFile=$dir/controller.pid
SlurmdPidFile=$dir/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=6821 CPUs=1
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=6822 CPUs=1
PartitionName=all Nodes=n1,n2 Default=YES State=UP
END

# Runs a command until it succeeds, for two minutes at most.
await() {
    for _ in $(seq 600); do
        "$@" && return
        sleep 0.2
    done
    tail ./*.log >&2
    exit 1
}

both_idle() {
    [ "$(sinfo --noheader --Node --format=%t 2>/dev/null | grep -cx idle)" = 2 ]
}

mungekey --create --keyfile="$dir/munge.key"
munged --foreground --force --key-file="$dir/munge.key" --socket="$dir/munge.socket" \
    --pid-file="$dir/munge.pid" --seed-file="$dir/munge.seed" >munge.log 2>&1 &
await test -S munge.socket
slurmctld -D >controller.log 2>&1 &
for node in n1 n2; do
    slurmd -D -N "$node" >"$node.log" 2>&1 &
done
await both_idle

echo ready
cat >/dev/null
