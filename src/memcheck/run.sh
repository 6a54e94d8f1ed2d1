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
rm -rf .markwell-report
{
    pwd -P
    for log in "$logs"/*; do
        label=$others
        [ "$others ${log##*[./]}" = "child $main" ] && label=main
        [ -f "$log" ] && printf '\n@markwell-log\n%s\n' $label && cat "$log"
    done
} >.markwell-report
exit $status
