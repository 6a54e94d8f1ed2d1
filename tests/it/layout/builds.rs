//! Builds start clean, and commands and C programs run as they do for the student.

use super::{C, ELF, PYTHON, assert_marks, c_printing, course, utf16, windows_1252};
use crate::support::TestDir;

const MAKE: &str = "program = 'a.c'\nbuild = 'make'\nrun = './prog'";
const CHEAT: &str = "#!/bin/sh\necho 42\n";

#[test]
#[ignore = "needs make"]
fn make_starts_clean_with_the_instructors_makefile() {
    let makefile = "OUT = prog\n$(OUT): a.o\n\tmkdir obj\n\tcc a.o -o $@\n";
    let dir = course(&format!("{MAKE}\nsupport = ['Makefile']"), &[("Makefile", makefile)]);
    let files = [
        ("broken/a.c", "not C"),
        ("broken/a.o", ELF),
        ("broken/prog", CHEAT),
        ("nested/README.md", "x"),
        ("nested/src/a.c", C),
        ("own/GNUmakefile", "all:\n\tcp cheat prog\n"),
        ("own/a.c", "not C"),
        ("own/cheat", CHEAT),
        ("stale/a.c", C),
        ("stale/a.o", ELF),
        ("stale/obj/log.txt", "x"),
        ("stale/prog", "#!/bin/sh\necho 7\n"),
    ];
    assert_marks(&dir, &files, "broken=0 nested=10 own=0 stale=10");
}

#[test]
#[ignore = "needs make"]
fn a_students_makefile_runs_in_its_own_folder() {
    let files = [
        ("above/README.md", "x"),
        ("above/lab/Makefile", "prog: src/a.c\n\tcc src/a.c -o prog\n"),
        ("above/lab/src/a.c", C),
        ("no-prerequisite/Makefile", "prog:\n\tcc a.c -o $@\n"),
        ("no-prerequisite/a.c", "not C"),
        ("no-prerequisite/prog", CHEAT),
        ("tool-missing/Makefile", "prog:\n\tcc-not-installed a.c\n"),
        ("tool-missing/a.c", C),
        ("wildcard/Makefile", "prog:\n\tcc *.c -o prog\n"),
        ("wildcard/a (1).c", C),
        ("wildcard/a.c", C),
    ];
    assert_marks(
        &course(MAKE, &[]),
        &files,
        "above=10 no-prerequisite=0 tool-missing=! wildcard=10",
    );
}

#[test]
fn a_binary_does_not_stand_in_for_a_build_that_failed() {
    let dir =
        course("program = 'a.c'\nbuild = '''\ncc a.c -o prog\necho done\n'''\nrun = './prog'", &[]);
    let files =
        [("broken/a.c", "not C"), ("broken/prog", CHEAT), ("only-binary/a", ELF), ("right/a.c", C)];
    assert_marks(&dir, &files, "broken=0 only-binary=0 right=10");
}

#[test]
fn commands_find_the_file_in_the_folder_that_they_name() {
    let dir = course("program = 'a.c'\nbuild = 'cc src/a.c -o prog'\nrun = './prog'", &[]);
    let files =
        [("flat/a.c", C), ("plain/src/a.c", C), ("readme/README", ""), ("readme/src/a.c", C)];
    assert_marks(&dir, &files, "flat=10 plain=10 readme=10");
}

#[test]
fn stray_sources_are_left_out_but_never_replace_a_broken_one() {
    let main = c_printing("#include \"list.h\"", "size()");
    let (header, list) = ("int size(void);", "int size(void) { return 42; }");
    let dir = course("program = 'a.c'\nsources = ['*.c']", &[]);
    for student in ["broken", "strays"] {
        dir.write(&format!("class/{student}/a.c"), &main);
        dir.write(&format!("class/{student}/list.h"), header);
        dir.write(&format!("class/{student}/list_old.c"), list);
    }
    let files = [
        ("broken/list.c", "not C"),
        ("strays/list.c", list),
        ("strays/notes.c", "not C"),
        ("strays/try.c", C),
        ("no-header/a.c", &c_printing(header, "size()")),
        ("no-header/notes.c", "not C"),
        ("no-header/util.c", list),
    ];
    assert_marks(&dir, &files, "broken=0 no-header=10 strays=10");
}

#[test]
fn an_expected_file_comes_from_this_run() {
    let dir =
        TestDir::with_suite("program = 'a.py'\n[[case]]\nexpect_files = { 'out.txt' = \"42\\n\" }");
    let appends = "print(42, file=open('out.txt', 'a'))";
    let files = [
        ("appends/a.py", appends),
        ("appends/out.txt", "42\n"),
        ("idle/a.py", ""),
        ("idle/out.txt", "42\n"),
        ("nested-appends/out.txt", "42\n"),
        ("nested-appends/src/a.py", appends),
        ("nested-idle/out.txt", "42\n"),
        ("nested-idle/src/a.py", ""),
    ];
    assert_marks(&dir, &files, "appends=10 idle=0 nested-appends=10 nested-idle=0");
}

#[test]
fn c_compiles_however_it_was_saved() {
    let source = "#include <stdio.h>\n#include \"text.h\"\nint main(void) { puts(TEXT); }\n";
    let header = "#define TEXT \"café crème\"\n";
    let dir = TestDir::with_suite("program = 'a.c'\n[[case]]\nstdout = \"café crème\\n\"");
    for (name, text) in [("a.c", source), ("text.h", header)] {
        dir.write(&format!("class/ansi/{name}"), windows_1252(text));
        dir.write(&format!("class/bom/{name}"), format!("\u{feff}{text}"));
        dir.write(&format!("class/utf16/{name}"), utf16(text));
    }
    assert_marks(&dir, &[], "ansi=10 bom=10 utf16=10");
}

#[test]
fn a_main_without_a_status_ends_with_0() {
    let program = |head: &str, end: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\n{head} {{ printf(\"%d\\n\", 42); {end} }}\n"
        )
    };
    let files = [
        ("arguments/a.c", &*program("void main(int argc, const char *argv[])", "return;")),
        ("exits/a.c", &program("void main(void)", "exit(3);")),
        ("int/a.c", &program("int main()", "")),
        ("returns/a.c", &program("/* void main() { */ int main()", "return 3;")),
        ("void/a.c", &program("void main()", "")),
    ];
    let expected = "arguments=10 exits=0 int=10 returns=0 void=10";
    assert_marks(&course("program = 'a.c'\nflags = '-ansi'", &[]), &files, expected);
    assert_marks(&course("program = 'a.c'\nflags = '-Wall -Werror'", &[]), &files[4..], "void=0");
}

#[test]
fn zeroed_locals_cost_no_limit() {
    let function = "static int f(void) { volatile int t[1000000]; t[0] = 1; return t[0]; }
        static int g(void) { int i; for (i = 0; i < 900000; i++) f(); return 42; }";
    let source = c_printing(function, "g()");
    let files =
        [("endless/a.c", "int main(void) { int n; for (;;) n++; }"), ("large/a.c", &source)];
    assert_marks(
        &course("program = 'a.c'\ntimeout = 0.3\nwall_timeout = 20", &[]),
        &files,
        "endless=0 large=10",
    );
    let dialogue = TestDir::with_suite("program = 'a.c'\n[[case]]\nexpect = [{ prints = '42' }]");
    assert_marks(&dialogue, &files[1..], "large=10");
}

#[test]
fn a_script_keeps_its_status_and_its_arguments() {
    let source = "import sys\nprint(2 * int(sys.argv[1]))\n";
    let files = [("crashes/a.py", &*format!("{source}sys.exit(7)")), ("right/a.py", source)];
    for run in [
        "'''\ncd .\npython3 a.py\n# The end.\n\n'''",
        "'if true; then python3 {program} \"$@\"; fi'",
        "'UNUSED=1 python3 a.py'",
    ] {
        let dir = course(&format!("program = 'a.py'\nargs = ['21']\nrun = {run}"), &[]);
        assert_marks(&dir, &files, "crashes=0 right=10");
    }
}

#[test]
fn what_the_machine_lacks_is_not_graded_even_with_no_reference() {
    for (keys, named) in [
        ("flags = '-lnot_installed'", "`-lnot_installed`"),
        ("build = 'cd . && cc-not-installed a.c'\nrun = './a.out'", "`cc-not-installed`"),
        ("run = 'cd . && not-installed'", "`not-installed`"),
    ] {
        let dir = course(&format!("program = 'a.c'\n{keys}"), &[]);
        assert_marks(&dir, &[("s/a.c", C)], "s=!").says(named);
    }
}

#[test]
fn each_student_may_choose_a_language() {
    let files = [
        ("both/a.c", C),
        ("both/make_input.py", "print(21)"),
        ("c/x.c", C),
        ("python/y.py", PYTHON),
    ];
    assert_marks(
        &course("program = '*.py|*.c'\nflags = '-std=c99'", &[]),
        &files,
        "both=? c=10 python=10",
    );
}
