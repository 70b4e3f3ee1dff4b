#!/usr/bin/env bash
# MARLA learns some sentences, trains on master games, explains a move and plays. `make demo` runs this.
set -euo pipefail

project=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
ln -s "$project/training/sample.pgn.zst" masters.pgn.zst
export PATH="$project/.venv/bin:$PATH" XDG_DATA_HOME="$folder/data" XDG_CACHE_HOME="$folder/cache"

heading() { printf '\n\n=== %s\n' "$1"; }

run() {
  printf '\n$'
  for word in "$@"; do
    if [[ $word == *" "* ]]; then printf ' \\\n    "%s"' "$word"; else printf ' %s' "$word"; fi
  done
  printf '\n'
  "$@"
}

heading "1. Teach it, in English"
run marla teach -r demo.maxims "Pile on: If your opponent has a pinned piece, attack it with a pawn."
cat >>demo.maxims <<'MAXIMS'
Take back: Recapture.
Win material: Capture at a profit.
Keep your men: Don't move a man at a loss.
Run away: If you have a threatened piece, move it safely.
Develop: Develop a minor piece.
Castle early: Castle.
Open files: Move a rook to an open file.
Bad advice: Always move a knight to the rim.
MAXIMS
run cat demo.maxims

heading "2. Let the masters weigh each sentence"
run marla train -r demo.maxims masters.pgn.zst

heading "3. Ask why"
run marla why -r demo.maxims "1. e4 e5 2. Nf3 Nc6 3. Bb5 d6 4. d4 a5"

heading "4. Play it, with the whole standard rulebook"
printf '%s\n' e4 Nf3 why resign | run marla play -r standard --color white --level 5

printf '\nYour turn: %s play\n' "$project/.venv/bin/marla"
