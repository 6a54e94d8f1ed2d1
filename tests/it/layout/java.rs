//! Java builds as the student's IDE builds it.

use super::{assert_marks, course, utf16, windows_1252};
use crate::support::zip;

const DOG: &str = "public class Dog { public int age = 42; }";

fn class(name: &str, expression: &str) -> String {
    format!(
        "public class {name} {{ public static void main(String[] a) throws Exception {{
            System.out.println({expression}); }} }}\n"
    )
}

#[test]
#[ignore = "needs a JDK"]
fn as_students_name_and_save_it() {
    let dir = course("program = 'Add.java'", &[]);
    let accented = format!("// café crème\n{}", class("Add", "42"));
    dir.write("class/ansi/Add.java", windows_1252(&accented));
    dir.write("class/utf16/Add.java", utf16(&accented));
    let files = [
        ("bom/Add.java", &*format!("\u{feff}{accented}")),
        ("lower/add.java", &class("add", "42")),
        ("shared/Add.java", &class("Add", "new Dog().age + new Cat().age")),
        ("shared/Animals.java", "class Cat { int age; }"),
        ("shared/Dog-1.java", DOG),
    ];
    assert_marks(&dir, &files, "ansi=10 bom=10 lower=10 shared=10 utf16=10");
}

#[test]
#[ignore = "needs a JDK"]
fn projects_build_whatever_lies_beside_them() {
    let main = class("Add", "new Dog().age");
    let resource = "new java.util.Scanner(Add.class.getResourceAsStream(\"/n.txt\")).next()";
    let files = [
        ("flattened/Add.java", &*format!("package uni; import pets.*; {main}")),
        ("flattened/Dog.java", &format!("package pets; {DOG}")),
        ("maven/pom.xml", ""),
        ("maven/src/main/java/module-info.java", "module lab { requires javafx.controls; }"),
        ("maven/src/main/java/uni/Add.java", &format!("package uni; {}", class("Add", resource))),
        ("maven/src/main/resources/n.txt", "42"),
        (
            "maven/src/test/java/uni/AddTest.java",
            "package uni; import org.junit.Test; class AddTest {}",
        ),
        ("only-backup/Add.java", &main),
        ("only-backup/old/Dog.java", DOG),
        ("reflection/Add.java", &class("Add", "Class.forName(\"Dog\").getFields().length + 41")),
        ("reflection/Dog.java", DOG),
        ("strays/Add - Copy.java", &class("Add", "7")),
        ("strays/Add.java", &main),
        ("strays/Dog.class", "stale"),
        ("strays/Dog.java", DOG),
        ("strays/Dog_old.java", "class Dog { int age = 7; }"),
        ("strays/Scratch.java", "class Scratch { not Java"),
        ("strays/damaged.jar", "PK"),
    ];
    let expected = "flattened=10 maven=10 only-backup=0 reflection=10 strays=10";
    assert_marks(&course("program = 'Add.java'", &[]), &files, expected);
}

#[test]
#[ignore = "needs a JDK"]
fn a_compiled_class_does_not_stand_in_for_its_source() {
    let dir = course("program = 'Add.java'", &[]);
    dir.write("class/class/Add.java", class("Add", "new Dog().age")).write("made/Dog.java", DOG);
    let mut javac = std::process::Command::new("javac");
    javac.arg("-d").arg(dir.path("class/class")).arg(dir.path("made/Dog.java"));
    assert!(javac.status().unwrap().success());
    let dog = std::fs::read(dir.path("class/class/Dog.class")).unwrap();
    for (student, other) in [("library", "Other.class"), ("own-jar", "Add.class")] {
        dir.write(&format!("class/{student}/src/Add.java"), class("Add", "new Dog().age"));
        dir.write(
            &format!("class/{student}/lib/x.jar"),
            zip(&[("Dog.class", &dog), (other, &dog)]),
        );
    }
    assert_marks(&dir, &[], "class=0 library=10 own-jar=0");
    assert!(!dir.read("out/feedback/class.html").contains(".sources"));
}

#[test]
#[ignore = "needs a JDK"]
fn the_instructors_driver_uses_the_students_classes() {
    let driver = [("Driver.java", &*class("Driver", "new Dog().age"))];
    let dir = course("program = 'Driver.java'\nsupport = ['Driver.java']", &driver);
    let files = [
        ("right/README.md", "x"),
        ("right/src/Dog.java", DOG),
        ("wrong/Dog.java", &*DOG.replace("42", "7")),
        ("wrong/Driver.java", &class("Driver", "42")),
    ];
    assert_marks(&dir, &files, "right=10 wrong=0");
}

#[test]
#[ignore = "needs a JDK"]
fn a_build_command_is_tried_again_without_unused_files() {
    let files = [
        ("s/src/Add.java", &*class("Add", "new Dog().age")),
        ("s/src/AddTest.java", "import org.junit.Test; class AddTest {}"),
        ("s/src/Dog.java", DOG),
    ];
    assert_marks(
        &course("program = 'Add.java'\nbuild = 'javac *.java'\nrun = 'java Add'", &[]),
        &files,
        "s=10",
    );
}

#[test]
#[ignore = "needs a JDK"]
fn a_failure_after_a_choice_between_two_files_of_one_class_needs_review() {
    let main = class("Add", "new Dog().age");
    let (right, wrong) = ("class Dog { int age = 42; }", "class Dog { int age = 7; }");
    let files = [
        ("first/Add.java", &*main),
        ("first/Animals.java", right),
        ("first/Pets.java", wrong),
        ("same/Add.java", &main),
        ("same/Animals.java", wrong),
        ("same/Pets.java", wrong),
        ("second/Add.java", &main),
        ("second/Animals.java", wrong),
        ("second/Pets.java", right),
    ];
    assert_marks(&course("program = 'Add.java'", &[]), &files, "first=10 same=0 second=?");
}
