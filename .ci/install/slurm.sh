# Debian's Slurm. The cluster test starts its daemons in namespaces of their own.
apt_install slurmctld slurmd slurm-client munge iproute2 util-linux hostname
