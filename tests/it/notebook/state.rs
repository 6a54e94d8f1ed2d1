//! The cells run once, and each case starts from the state that they left.

use super::{cases, course, final_verdicts};

#[test]
fn all_suites_share_one_run() {
    let case = "[[case]]\ncall = 'token'\nreturns = '0'\n";
    let dir =
        course(&case.repeat(2), &[("ann", &["import os\ntoken = 'run-' + os.urandom(8).hex()"])]);
    let item = |id| format!("[[item]]\nid = '{id}'\nmarks = 1\nsuite = '{id}'\n");
    dir.write("rubrics/a.toml", format!("title = 'A'\n{}{}", item("main"), item("more")));
    dir.write(
        "testcases/a/more.toml",
        format!("program = 'hw.ipynb'\n{}", cases(&[("[token]", "0")])),
    );
    dir.grade();
    let page = dir.read("out/feedback/ann.html");
    let tokens = regex::Regex::new("run-[0-9a-f]{16}").unwrap();
    let tokens = Vec::from_iter(tokens.find_iter(&page).map(|it| it.as_str()));
    assert!(tokens.len() >= 3 && tokens.iter().all(|it| *it == tokens[0]), "{tokens:?}");
}

#[test]
fn no_case_changes_what_the_next_one_sees() {
    let start = "import random, sqlite3\nitems = [1]\nopen('data', 'w').write('ab')\n\
                 file = open('data', 'rb', 0)\nstate = random.getstate()\n\
                 db = sqlite3.connect('db', isolation_level=None)\ndb.execute('create table t (a)')";
    let pool = "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\n\
                add = lambda a: pool.submit(abs, a).result()\nadd(0)";
    let calls = [
        ("items.pop(), add(1)", "1, 1"),
        ("file.read(1)", "b'a'"),
        ("random.getstate() == state and random.random() < 1", "True"),
        ("db.execute('insert into t values (1)').lastrowid", "1"),
        ("open('data', 'a').write('c') + len(open('data').read())", "4"),
    ];
    let class: [(&str, &[&str]); 2] =
        [("plain", &[start, "add = abs"]), ("threads", &[start, pool])];
    let results = course(&cases(&calls).repeat(2), &class).grade();
    for (id, _) in class {
        assert_eq!(final_verdicts(&results, id), ["pass"; 10], "{id}");
    }
}

#[test]
fn a_cell_cannot_show_a_hidden_case() {
    let spy = "import gc\nword = 'SEC' + 'RET'\n\
               found = [it for it in gc.get_objects() if type(it) is dict and 'call' in it and 'form' in it]\n\
               seen = ' '.join(it['call'] for it in found)\nprint(seen)\nraise Exception(seen)";
    let suite = cases(&[("seen + 'PUBLIC'", "0"), ("seen + 'SECRET'", "0")]) + "hidden = true\n";
    let dir = course(&suite, &[("ann", &[spy])]);
    assert_eq!(final_verdicts(&dir.grade(), "ann"), ["wrong-output"; 2]);
    let page = dir.read("out/feedback/ann.html");
    assert!(page.matches("PUBLIC").count() > 2 && !page.contains("SECRET"));
}
