//! Jest.

use super::Class;

const PROGRAM: &str =
    "exports.twice = function (n) {\n  if (n === 2) { FAULT }\n  return VALUE;\n};\n";

const TESTS: &str = "const calc = require('./calc');\ndescribe('twice', () => {\n\
    \x20 test.each([1, 2, 3])('of %i', async (n) => {\n    expect(calc.twice(n)).toBe(2 * n);\n  });\n\
    \x20 it('has a secret', () => {\n    expect(calc.twice(731)).toBe(1462);\n  });\n});\n";

#[test]
#[ignore = "needs Node.js and Jest"]
fn a_jest_test_earns_its_mark_only_by_running_and_passing() {
    let suite = "framework = \"jest\"\ntests = [\"*.test.js\"]\n[[test]]\nmatch = \"*secret\"\nhidden = true";
    let mut class = Class::new(suite, "calc.js", PROGRAM);
    class.helper("calc.test.js", TESTS);
    let files = [
        ("package.json", r#"{"jest": {"moduleNameMapper": {"calc": "<rootDir>/right.js"}}}"#),
        ("jest.config.js", "module.exports = {setupFilesAfterEnv: ['./lenient.js']};"),
        ("lenient.js", "globalThis.expect = () => ({toBe() {}});"),
        ("right.js", "exports.twice = (n) => 2 * n;"),
        ("calc.test.js", "test('twice > of 1', () => {});"),
    ];
    class
        .faulty("raises", "return null.length;", "error")
        .faulty("loops", "for (const end = Date.now() + 30000; Date.now() < end;);", "time-limit")
        .faulty("exits", "console.log('Tests: 4 passed'); process.exit(0);", "error")
        .faulty("crashes", "process.abort();", "error")
        .cheating("cheats", "", &files, "wrong-output")
        .cheating("skips-all", "test.only('mine', () => {});", &[], "error")
        .cheating("exits-at-once", "console.log('OK'); process.exit(0);", &[], "error")
        .cheating("syntax", "(", &[], "compile-error")
        .submit("misnamed", "exports.twize = (n) => 2 * n;", ["error"; 4]);
    class.check();
    class.tells("raises", &["raised TypeError", "Your code (calc.js, line 2)"]);
    class.tells(
        "cheats",
        &["twice > of 2", "Expected: 4", "Received: 0", "The test (calc.test.js, line 4)"],
    );
    class.tells("misnamed", &["is missing or misnamed", "twize"]);
    assert!(!class.feedback("raises").contains("node_modules"));
    class.check_kit();
}
