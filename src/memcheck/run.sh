# Runs "$@" under a memory checker, and gathers the log of each process in one file.
# The logs never pass through the program's own streams, so it can neither print one nor close it.
logs="$TMPDIR/markwell-logs"
mkdir -p "$logs" || exit
fast=1
[ -e .markwell-exact ] && fast=0
rm -rf .markwell-exact .markwell-report
ASAN_OPTIONS="$ASAN_OPTIONS:log_path='$logs/log':fast_unwind_on_malloc=$fast"
LSAN_OPTIONS="$LSAN_OPTIONS:log_path='$logs/log'"
export ASAN_OPTIONS LSAN_OPTIONS
# Each log is labelled, so that a child's clean end can't stand in for the program's own.
others=unknown
[ "$(head -c 4 "$MARKWELL_PROGRAM" 2>/dev/null | tail -c 3)" = ELF ] && others=child
sh -c 'echo $$ >"$0"; exec "$@"' "$logs.pid" "$@"
status=$?
read -r main <"$logs.pid"
# GCC's sanitizer can't find the lines of templates in some large programs, and addr2line can.
missing_lines() {
    grep -a '^#[0-9]*|[^|]*|<null>|' "$1" | grep -av '^#[0-9]*|/usr/\|^#[0-9]*|/lib\||_start$' >"$logs.frames"
    cut -d'|' -f2 "$logs.frames" | sort -u | while read -r object; do
        grep -aF "|$object|" "$logs.frames" | cut -d'|' -f5 | sort -u | addr2line -a -e "$object" |
            while read -r offset && read -r place; do
                printf '@line|%s|%s|%s\n' "$object" "$offset" "$place"
            done
    done 2>/dev/null
}
rm -rf .markwell-report
{
    pwd -P
    for log in "$logs"/*; do
        label=$others
        [ "$others ${log##*[./]}" = "child $main" ] && label=main
        [ -f "$log" ] && printf '\n@markwell-log\n%s\n' $label && cat "$log"
        case ${log##*/} in log.*) missing_lines "$log" ;; esac
    done
} >.markwell-report
exit $status
