#!/usr/bin/env bash
# Sums the day's picks for each tree, and writes a report.
set -euo pipefail

declare -A totals=()
kinds=(apple "red pear" plum) # in the order of the report

usage() {
	cat <<-END >&2
		usage: ${0##*/} [-v] FILE...
		Each line holds a tree and a weight, such as \`apple 12\`.
	END
	exit 2
}

add() {
	local tree=$1 weight=${2:-0}
	if [[ ! $weight =~ ^[0-9]+$ ]]; then
		printf 'not a weight: %q\n' "$weight" >&2
		return 1
	elif ((weight > 0)); then
		totals[$tree]=$((${totals[$tree]:-0} + weight))
	fi
}

while getopts 'vh' option; do
	case $option in
	v) verbose=yes ;;
	h | \?) usage ;;
	esac
done
shift $((OPTIND - 1))

for file in "$@"; do
	[ -r "$file" ] || { echo "cannot read $file" >&2; continue; }
	while IFS=$'\t' read -r tree weight; do
		add "$tree" "$weight"
	done < <(grep -v '^#' "$file" | sort)
done

cat <<'HEAD'
Tree      $ per kilo
HEAD
for kind in "${kinds[@]}"; do
	echo "$kind: ${totals[$kind]:-none}"
done | (cd "$(dirname "$0")" && tee "report-`date +%F`.txt")
if [ -n "${verbose-}" ]; then echo done; fi
