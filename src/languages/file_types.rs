//! Recognises headers, build files and build products, in any language.

use crate::model::path::{has_extension, is_among, name};

pub const C_SOURCES: &[&str] = &["c"];
pub const CPP_SOURCES: &[&str] = &["cpp", "cc", "cxx", "c++"];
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

pub fn is_c_or_cpp(path: &str) -> bool {
    has_extension(path, C_SOURCES) || has_extension(path, CPP_SOURCES)
}

pub fn is_header(path: &str) -> bool {
    has_extension(path, HEADERS)
}

/// Whether it is a header, or source code in a language that is not built in.
pub fn is_other_source(path: &str) -> bool {
    is_header(path) || has_extension(path, OTHER_SOURCES)
}

pub fn is_makefile(path: &str) -> bool {
    is_among(name(path), MAKEFILES)
}

/// Whether the file tells a build tool what to do.
pub fn is_build_file(path: &str) -> bool {
    is_makefile(path) || is_among(name(path), OTHER_BUILD_FILES)
}

/// Whether an interpreter wrote the file as a cache.
pub fn is_bytecode_cache(path: &str) -> bool {
    has_extension(path, &["pyc", "pyo"])
}

/// Whether a compiler or a linker wrote the file. Data files share some of the extensions, such
/// as `.obj` and `.out`, so for those the contents must be binary too.
pub fn is_build_product(path: &str, contents: &[u8]) -> bool {
    let start = &contents[..contents.len().min(512)];
    let is_binary = start.contains(&0) && crate::encoding::unicode(start).is_err();
    is_bytecode_cache(path)
        || has_extension(path, &["class", "exe", "gch", "o", "pch"])
        || PRODUCT_SIGNATURES.iter().any(|signature| start.starts_with(signature))
        || (is_binary && (start.starts_with(b"MZ") || has_extension(path, PRODUCTS)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_file_is_not_a_build_product() {
        assert!(is_build_product("a", b"\x7fELF\x02") && is_build_product("a.o", b"stale"));
        assert!(is_build_product("a.obj", b"\x64\x86\x07\0\xff"));
        assert!(!is_build_product("cube.obj", b"v 1 1 1\n") && !is_build_product("1.out", b"42"));
        assert!(!is_build_product("names.txt", b"MZ Smith\n"));
    }
}
