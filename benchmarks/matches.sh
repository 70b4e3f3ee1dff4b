#!/bin/sh
# Matches that measure strength. They need idle cores, and the peers on the PATH.
#
#     benchmarks/matches.sh OPENINGS.pgn [toga advice peers threads]
set -e
openings=$1
shift
engine="uci:marla uci -r standard"

match() {
    marla match --adjudicate --openings "$openings" "$@"
}

for name in ${*:-toga advice peers threads}; do
    case $name in
    toga) match "$engine" toga2 --clock 2+0.02 --games 400 ;;
    advice) match standard standard,Advice=off --time 0.008 --cpu-time --games 1000 ;;
    peers)
        for peer in glaurung,Threads=1 ethereal-chess "stockfish,Use NNUE=false"; do
            match "$engine" "$peer" --time 0.02 --games 40
        done
        ;;
    threads) match standard,Threads=2 standard --time 0.015 --games 40 ;;
    *) echo "There is no match called $name." >&2 && exit 2 ;;
    esac
done
