# Runs a suite's own build, "$@", with $MARKWELL_FLAGS added to every call of a compiler.
# A stripped program has no line numbers, and the tools can't follow a static one's allocations.
wrappers="$TMPDIR/markwell-compilers"
mkdir -p "$wrappers" || exit
# A makefile may compile in another folder.
[ -f .markwell-main ] && MARKWELL_FLAGS="$MARKWELL_FLAGS -include '$PWD/.markwell-main'"
for name in $MARKWELL_COMPILERS; do
    for real in "$(command -v "$name")" "/usr/bin/$name"-[0-9]*; do
        [ -x "$real" ] || continue
        cat >"$wrappers/${real##*/}" <<END
#!/bin/sh
for word do
    shift
    case \$word in -s | -static) ;; *) set -- "\$@" "\$word" ;; esac
done
PATH='$PATH' exec '$real' "\$@" $MARKWELL_FLAGS
END
        chmod +x "$wrappers/${real##*/}"
    done
done
PATH="$wrappers:$PATH"
exec "$@"
