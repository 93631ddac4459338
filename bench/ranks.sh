#!/usr/bin/env bash
# Prints the figures of docs/mpi.md: memory, two ranks against two threads, and the modelled weak scaling.
# Usage: bench/ranks.sh BUILD_DIR DATA_DIR
set -euo pipefail
build=$(realpath "$1") box=$(realpath "$2")/gadget4_box
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

on_ranks() {
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 mpirun --oversubscribe --bind-to none \
        --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo -n "$@"
}

# The greatest peak of any rank, in kilobytes.
peak_memory() {
    rm -f peaks
    on_ranks "$1" /usr/bin/time --append --format=%M --output=peaks "$build/halowell-mpi" run --preset lcdm \
        --particles 256 --box 400 --steps 1 --threads 1 --out run --overwrite >/dev/null 2>&1
    sort -n peaks | tail -n 1
}

run_seconds() {
    on_ranks "$1" "$build/halowell-mpi" run --from "$box/ic.hdf5" --threads "$2" --out run --overwrite --json 2>/dev/null |
        jq .seconds.total
}

one=$(peak_memory 1) eight=$(peak_memory 8)
jq -nr "\"Peak memory at 256^3: \($one / 1e3 | round) MB alone, and \($eight / 1e3 | round) MB on the largest of 8 ranks\""

threads=$(run_seconds 1 2) ranks=$(run_seconds 2 1)
jq -nr "\"A run of 64^3: $threads s on two threads, and $ranks s on two ranks: \(100 * $threads / $ranks | round)%\""

# Two copies run at once, since the eight ranks keep both cores busy too.
"$build/count_ranks" "$box/z0.hdf5" 2 >/dev/null &
"$build/count_ranks" "$box/z0.hdf5" 2 >one.json
wait
on_ranks 8 "$build/count_ranks" "$box/z0.hdf5" 4 >eight.json
jq -r --slurpfile one one.json '
    # 100 Gbit/s shared by the 32 ranks of a node; the latency of a hop; and the cost of posting a message.
    # Among 8 ranks up to a quarter of the mesh stays on its rank, which among many it would not: hence 4 / 3.
    {bandwidth: (12.5e9 / 32), latency: 2e-6, message: 1e-6} as $network
    | "A step of 128^3 a rank: \($one[0].seconds) s alone, and among 8 ranks \(tojson)",
      ((8, 32, 64, 256) as $ranks
       | (.seconds + 4 / 3 * .bytes / $network.bandwidth + .reductions * 2 * ($ranks | log2) * $network.latency
          + .exchanges * ($network.latency + 2 * ($ranks - 1) * $network.message)) as $seconds
       | "Modelled weak scaling on \($ranks) ranks: \(100 * $one[0].seconds / $seconds | round)%")' eight.json
