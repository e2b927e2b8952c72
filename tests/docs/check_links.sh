#!/usr/bin/env bash
# Checks that each relative link in the Markdown pages leads to a file.
# Usage: check_links.sh PAGE...
status=0
while IFS=: read -r page line link; do
    if [ ! -e "$(dirname "$page")/${link:2:-1}" ]; then
        echo "$page:$line: there is no ${link:2:-1}"
        status=1
    fi
done < <(grep -HnoE '\]\([A-Za-z0-9_./-]+[#)]' "$@")
exit $status
