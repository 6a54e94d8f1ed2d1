//! Reads what a class refers to, and adapts it to the harness.
//!
//! The layout is that of chapter 4 of the Java Virtual Machine Specification.

use noak::AccessFlags;
use noak::reader::Class;
use noak::reader::cpool::{self, Index, Item, Utf8};

/// Constants that are replaced in place, by names of the same length.
const REPLACED: [(&str, &str); 3] = [
    ("java/lang/System", SYSTEM),
    ("java/lang/Runtime", "markwell/Runtime_"),
    ("()Ljava/lang/Runtime;", "()Lmarkwell/Runtime_;"),
];
const SYSTEM: &str = "markwell/System_";

/// The offset of the number of constants, which is followed by the first of them.
const POOL_SIZE: usize = 8;

/// A field or a method that a class refers to.
pub struct Member<'a> {
    pub owner: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
}

pub struct ClassFile<'a> {
    pub name: &'a str,
    /// Its superclass, and then its interfaces.
    pub parents: Vec<&'a str>,
    /// The names and descriptors of its own methods.
    pub methods: Vec<(&'a str, &'a str)>,
    pub members: Vec<Member<'a>>,
    pub has_main: bool,
    flags: AccessFlags,
    bytes: &'a [u8],
    /// Where a constant is replaced, and by what.
    replacements: Vec<(usize, &'static str)>,
    /// The offsets of the end of the constants, and of the number of methods.
    pool_end: usize,
    method_count: usize,
}

impl<'a> ClassFile<'a> {
    /// `None` if the file is damaged, or has a string literal that [`Self::rewritten`] would change.
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let class = Class::new(bytes).ok()?;
        let pool = class.pool();
        let text = |index: Index<Utf8<'a>>| pool.get(index).ok()?.content.to_str();
        let name_of = |index: Index<cpool::Class<'a>>| text(pool.get(index).ok()?.name);
        let replacement = |name: &[u8]| REPLACED.iter().find(|it| it.0.as_bytes() == name);

        let (mut members, mut replacements, mut offset) = (Vec::new(), Vec::new(), POOL_SIZE + 2);
        for item in pool.iter() {
            match *item {
                Item::FieldRef(cpool::FieldRef { class, name_and_type })
                | Item::MethodRef(cpool::MethodRef { class, name_and_type })
                | Item::InterfaceMethodRef(cpool::InterfaceMethodRef { class, name_and_type }) => {
                    let signature = pool.get(name_and_type).ok()?;
                    let (name, descriptor) = (text(signature.name)?, text(signature.descriptor)?);
                    members.push(Member { owner: name_of(class)?, name, descriptor });
                }
                Item::Utf8(Utf8 { content }) => {
                    replacements
                        .extend(replacement(content.as_bytes()).map(|it| (offset + 3, it.1)));
                }
                Item::String(cpool::String { string })
                    if replacement(pool.get(string).ok()?.content.as_bytes()).is_some() =>
                {
                    return None;
                }
                _ => {}
            }
            offset += size_of_constant(item);
        }
        let pool_end = offset;

        let mut parents = vec![name_of(class.super_class()?)?];
        for interface in class.interfaces() {
            parents.push(name_of(interface.ok()?)?);
        }
        // The flags, the class, its parents, and the numbers of interfaces and of fields.
        offset += 8 + 2 * parents.len();
        for field in class.fields() {
            offset += 8;
            for attribute in field.ok()?.attributes() {
                offset += 6 + attribute.ok()?.content().len();
            }
        }
        let (mut methods, mut has_main) = (Vec::new(), false);
        for method in class.methods() {
            let method = method.ok()?;
            let signature = (text(method.name())?, text(method.descriptor())?);
            has_main |= signature == ("main", "([Ljava/lang/String;)V")
                && method.access_flags().contains(AccessFlags::PUBLIC | AccessFlags::STATIC);
            methods.push(signature);
        }
        Some(Self {
            name: name_of(class.this_class())?,
            parents,
            methods,
            members,
            has_main,
            flags: class.access_flags(),
            bytes,
            replacements,
            pool_end,
            method_count: offset,
        })
    }

    pub fn is_enum(&self) -> bool {
        self.flags.contains(AccessFlags::ENUM)
    }

    pub fn has_hash_code(&self) -> bool {
        self.methods.contains(&("hashCode", "()I"))
    }

    /// The class with the harness's `System` and `Runtime`. If it would inherit `Object.hashCode`,
    /// it gets a method that tells the harness instead.
    pub fn rewritten(&self) -> Result<Vec<u8>, String> {
        let mut bytes = self.bytes.to_vec();
        for &(offset, name) in &self.replacements {
            bytes[offset..offset + name.len()].copy_from_slice(name.as_bytes());
        }
        if self.parents[0] == "java/lang/Object"
            && !self.flags.contains(AccessFlags::INTERFACE)
            && !self.has_hash_code()
        {
            self.add_hash_code(&mut bytes).ok_or_else(|| format!("{} is too large", self.name))?;
        }
        Ok(bytes)
    }

    /// Adds `public int hashCode() { return System_.identityHash(); }`.
    fn add_hash_code(&self, bytes: &mut Vec<u8>) -> Option<()> {
        const TEXTS: [&str; 5] = ["hashCode", "()I", "Code", "identityHash", SYSTEM];
        let (utf8, class, name_and_type, method_ref) = (1, 7, 12, 10);
        let (public, invoke_static, return_int) = (1_u16.to_be_bytes(), 0xb8, 0xac);

        let first = add_to_count(bytes, POOL_SIZE, 8)?;
        add_to_count(bytes, self.method_count, 1)?;
        let [name, descriptor, code, callee, owner_name, owner, signature, target] =
            std::array::from_fn(|at| (first + at as u16).to_be_bytes());
        let texts = TEXTS.map(|text| [&[utf8, 0, text.len() as u8], text.as_bytes()].concat());
        let constants: [&[u8]; 9] = [
            &texts.concat(),
            &[class],
            &owner_name,
            &[name_and_type],
            &callee,
            &descriptor,
            &[method_ref],
            &owner,
            &signature,
        ];
        let method: [&[u8]; 7] = [
            &public,
            &name,
            &descriptor,
            // One attribute of 16 bytes: one stack slot, one local, and four bytes of code.
            &[0, 1, code[0], code[1], 0, 0, 0, 16],
            &[0, 1, 0, 1, 0, 0, 0, 4],
            &[invoke_static, target[0], target[1], return_int],
            // No exception handlers, and no attributes.
            &[0; 4],
        ];
        let after_count = self.method_count + 2;
        bytes.splice(after_count..after_count, method.concat());
        bytes.splice(self.pool_end..self.pool_end, constants.concat());
        Some(())
    }
}

fn size_of_constant(item: &Item) -> usize {
    match item {
        Item::Utf8(text) => 3 + text.content.len(),
        Item::Class(_) | Item::String(_) | Item::MethodType(_) => 3,
        Item::Module(_) | Item::Package(_) => 3,
        Item::MethodHandle(_) => 4,
        Item::Long(_) | Item::Double(_) => 9,
        _ => 5,
    }
}

/// Increases the count at `offset`, and returns its old value.
fn add_to_count(bytes: &mut [u8], offset: usize, more: u16) -> Option<u16> {
    let count: &mut [u8; 2] = bytes.get_mut(offset..)?.first_chunk_mut()?;
    let old = u16::from_be_bytes(*count);
    *count = old.checked_add(more)?.to_be_bytes();
    Some(old)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A class `A` with one `long` constant, one field, and a reference to `System.out`.
    const CLASS: &[u8] = b"\xca\xfe\xba\xbe\0\0\0\x34\0\x0d\
        \x01\0\x01A\x07\0\x01\x01\0\x10java/lang/Object\x07\0\x03\x05\0\0\0\0\0\0\0\x09\
        \x01\0\x10java/lang/System\x07\0\x07\x01\0\x03out\x01\0\x01J\
        \x0c\0\x09\0\x0a\x09\0\x08\0\x0b\
        \0\x21\0\x02\0\x04\0\0\0\x01\0\0\0\x09\0\x0a\0\0\0\0\0\0";

    #[test]
    fn a_rewritten_class_calls_the_harness() {
        let bytes = ClassFile::read(CLASS).unwrap().rewritten().unwrap();
        let class = ClassFile::read(&bytes).unwrap();
        let members = Vec::from_iter(class.members.iter().map(|it| (it.owner, it.name)));
        assert_eq!(members, [(SYSTEM, "out"), (SYSTEM, "identityHash")]);
        assert_eq!((class.name, class.methods), ("A", vec![("hashCode", "()I")]));
    }

    proptest! {
        #![proptest_config(crate::model::seeded())]

        #[test]
        fn a_damaged_class_is_refused_or_keeps_its_name(at in 0..CLASS.len(), byte: u8) {
            let mut damaged = CLASS.to_vec();
            damaged[at] = byte;
            if let Some(class) = ClassFile::read(&damaged) {
                let bytes = class.rewritten().unwrap();
                let name = class.name.replace(REPLACED[0].0, SYSTEM);
                prop_assert_eq!(ClassFile::read(&bytes).map(|it| it.name), Some(&*name));
            }
        }
    }
}
