//! What the path and the first bytes of a submitted file say about it.
//!
//! A folder is written with its closing `/`, and the top folder is the empty string.

use super::Language;

const HEADERS: &[&str] = &["h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tpp"];

/// Source code in languages that only a `build` command compiles.
const OTHER_SOURCES: &[&str] = &[
    "adb", "ads", "asm", "cs", "cu", "f", "f90", "go", "hs", "kt", "l", "m", "ml", "pas", "s",
    "scala", "swift", "ts", "y",
];

const MAKEFILES: &[&str] = &["makefile", "gnumakefile"];
const OTHER_BUILD_FILES: &[&str] =
    &["cmakelists.txt", "pom.xml", "build.gradle", "build.xml", "cargo.toml", "meson.build"];

const PRODUCTS: &[&str] = &[
    "a", "class", "d", "dll", "dylib", "exe", "gch", "gcda", "gcno", "hi", "ilk", "lib", "mod",
    "o", "obj", "out", "pch", "pdb", "pyc", "pyd", "pyo", "rlib", "so",
];

/// ELF, three kinds of Mach-O, Java classes and universal Mach-O, static libraries, LLVM bitcode.
const PRODUCT_SIGNATURES: &[&[u8]] = &[
    b"\x7fELF",
    b"\xcf\xfa\xed\xfe",
    b"\xce\xfa\xed\xfe",
    b"\xfe\xed\xfa\xce",
    b"\xca\xfe\xba\xbe",
    b"!<arch>\n",
    b"BC\xc0\xde",
];

const OUTPUT_FOLDERS: &[&str] =
    &["bin", "build", "debug", "dist", "obj", "objs", "out", "release", "target", "x64"];

/// Words that mark a file or a folder as an earlier version.
const BACKUP_WORDS: &[&str] =
    &["backup", "backups", "bak", "copy", "draft", "old", "orig", "starter", "template"];

/// The folder, and the file's own name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

pub fn folder(path: &str) -> &str {
    split(path).0
}

pub fn name(path: &str) -> &str {
    split(path).1
}

/// The file's own name up to its last dot, and what follows the dot.
pub fn stem_and_extension(path: &str) -> (&str, &str) {
    let name = name(path);
    name.rsplit_once('.').unwrap_or((name, ""))
}

pub fn stem(path: &str) -> &str {
    stem_and_extension(path).0
}

/// The folder that holds `folder`, unless that is the top.
pub fn parent(folder: &str) -> Option<&str> {
    folder.strip_suffix('/').map(self::folder)
}

/// `folder` and each folder above it, ending with the top.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| parent(folder))
}

/// What is left of `path` without its last steps, if those are `tail`.
pub fn strip_tail<'a>(path: &'a str, tail: &str) -> Option<&'a str> {
    path.strip_suffix(tail).filter(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// The way to a file or a folder from `folder`.
pub fn relative(path: &str, folder: &str) -> String {
    let below = |(up, ancestor)| Some("../".repeat(up) + path.strip_prefix(ancestor)?);
    let found = ancestors(folder).enumerate().find_map(below).unwrap_or_default();
    if found.is_empty() { ".".to_owned() } else { found }
}

pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    is_among(stem_and_extension(path).1, extensions)
}

pub fn is_header(path: &str) -> bool {
    has_extension(path, HEADERS)
}

pub fn is_source(path: &str) -> bool {
    Language::of_file(path).is_some() || is_header(path) || has_extension(path, OTHER_SOURCES)
}

pub fn is_makefile(path: &str) -> bool {
    is_among(name(path), MAKEFILES)
}

/// Whether the file tells a build tool what to do.
pub fn is_build_file(path: &str) -> bool {
    is_makefile(path) || is_among(name(path), OTHER_BUILD_FILES)
}

/// Whether a compiler or a linker wrote the file. Data files share some of the extensions, such
/// as `.obj` and `.out`, so for those the contents must be binary too.
pub fn is_build_product(path: &str, contents: &[u8]) -> bool {
    let start = &contents[..contents.len().min(512)];
    let is_binary = start.contains(&0) && crate::encoding::unicode(start).is_err();
    let is_certain = has_extension(path, &["class", "exe", "gch", "o", "pch", "pyc", "pyo"]);
    is_certain
        || PRODUCT_SIGNATURES.iter().any(|signature| start.starts_with(signature))
        || (is_binary && (start.starts_with(b"MZ") || has_extension(path, PRODUCTS)))
}

/// Whether one of the steps of `folder` is where build tools usually write.
pub fn is_output_folder(folder: &str) -> bool {
    folder.split('/').any(|step| is_among(step, OUTPUT_FOLDERS) || step.starts_with("cmake-build"))
}

/// Whether a name or a path has a word such as `old` or `backup`.
pub fn is_backup(path: &str) -> bool {
    path.split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, BACKUP_WORDS))
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| word.eq_ignore_ascii_case(known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_path_climbs_only_as_far_as_it_must() {
        assert_eq!(relative("p/lib/x.jar", "p/src/uni/"), "../../lib/x.jar");
        assert_eq!([relative("src/a.c", "src/"), relative("src/", "src/")], ["a.c", "."]);
        assert_eq!(relative("src2/a.c", "src/"), "../src2/a.c");
    }

    #[test]
    fn a_data_file_is_no_build_product() {
        assert!(is_build_product("a", b"\x7fELF\x02") && is_build_product("a.o", b"stale"));
        assert!(is_build_product("a.obj", b"\x64\x86\x07\0\xff"));
        assert!(!is_build_product("cube.obj", b"v 1 1 1\n") && !is_build_product("1.out", b"42"));
        assert!(!is_build_product("names.txt", b"MZ Smith\n"));
    }
}
