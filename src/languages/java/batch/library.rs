//! The parts of Java's library that keep no state between two jobs, and behave as in a new JVM.
//!
//! A program that refers to anything else runs cold. That covers threads, files, descriptors,
//! reflection, shutdown hooks, system properties and the default locale.

use std::collections::BTreeSet;

use regex::regex;

use super::class_file::{ClassFile, Member};

/// The members that `runtime/java/markwell/System_.java` provides for a student's code.
const OF_SYSTEM: [&str; 9] = [
    "in",
    "out",
    "err",
    "exit",
    "arraycopy",
    "currentTimeMillis",
    "getProperty",
    "lineSeparator",
    "nanoTime",
];
const OF_CLASS: [&str; 5] =
    ["desiredAssertionStatus", "getName", "getSimpleName", "isArray", "isInstance"];

/// Fails with the first thing in `class` that needs a new JVM. `own` has the program's classes.
pub fn check(class: &ClassFile, own: &BTreeSet<&str>) -> Result<(), String> {
    let name = class.name;
    // A class of such a package would not be the one that its name refers to.
    if regex!(r"^(markwell|javax?|jdk|sun|com/sun|org/(w3c|xml|ietf))/").is_match(name) {
        return Err(format!("it declares {name}"));
    }
    if let Some(parent) = class.parents.iter().find(|it| !own.contains(*it) && !is_allowed(it)) {
        return Err(format!("{name} extends {parent}"));
    }
    if class.methods.iter().any(|method| method.0 == "finalize") {
        return Err(format!("{name} has a finalizer"));
    }
    let calls_object_hash = |it: &Member| (it.owner, it.name) == ("java/lang/Object", "hashCode");
    if class.has_hash_code() && class.members.iter().any(calls_object_hash) {
        return Err(format!("{name} may call super.hashCode()"));
    }
    match class.members.iter().find(|member| !may_use(member, own)) {
        Some(Member { owner, name, .. }) => Err(format!("it uses {owner}.{name}")),
        None => Ok(()),
    }
}

fn may_use(&Member { owner, name, descriptor }: &Member, own: &BTreeSet<&str>) -> bool {
    // A program's class may inherit these, so their owner is not checked.
    let is_refused = regex!("^(parallel.*|setDefault|intern|getStackTrace|toIdentityString)$");
    let opens_file = || name == "<init>" && descriptor.starts_with("(Ljava/lang/String;");
    match owner {
        _ if is_refused.is_match(name) => false,
        "java/lang/System" => {
            OF_SYSTEM.contains(&name) && !descriptor.contains(";Ljava/lang/String;")
        }
        "java/lang/Class" => OF_CLASS.contains(&name),
        "java/io/PrintStream" | "java/io/PrintWriter" | "java/util/Formatter" => !opens_file(),
        // This fails on a pipe.
        _ if owner.ends_with("InputStream") && name.starts_with("skip") => false,
        _ => own.contains(owner) || owner.starts_with('[') || is_allowed(owner),
    }
}

/// Whether all members of a library class may be used.
fn is_allowed(class: &str) -> bool {
    let allowed = regex!(
        r"(?x)^java/(
          (lang|io|util|text|time)/\w*(Exception|Error)
        | lang/( Appendable | AutoCloseable | Boolean | Byte | Character | CharSequence | Cloneable
            | Comparable | Double | Enum | Float | Integer | Iterable | Long | Math | Number | Object
            | Record | Runnable | Short | StrictMath | String | StringBuffer | StringBuilder
            | Throwable | invoke/LambdaMetafactory | invoke/StringConcatFactory
            | runtime/ObjectMethods | runtime/SwitchBootstraps )
        | io/( (Buffered|ByteArray|Data)?(Input|Output)Stream | (Buffered|String)?(Reader|Writer)
            | Closeable | InputStreamReader | OutputStreamWriter | PrintStream | PrintWriter
            | Serializable | StreamTokenizer )
        | nio/charset/(Charset|StandardCharsets)
        | util/concurrent/( ThreadLocalRandom | atomic/Atomic(Boolean|Integer|Long|Reference) )
        | (math | text | time | time/format | time/temporal)/\w+
        | (util | util/function | util/random | util/regex | util/stream)/\w+
        )(\$\w+)*$"
    );
    let refused = regex!("^java/util/.*(Timer|ServiceLoader|Bundle|Identity|Weak|StreamSupport)");
    allowed.is_match(class) && !refused.is_match(class)
}

/// Whether a result may depend on the hash code of an object that is not a string.
pub fn uses_hash_codes(member: &Member) -> bool {
    regex!("^java/util/(HashMap|HashSet|Hashtable|Properties|stream/Collectors)$")
        .is_match(member.owner)
        || (regex!("^(hash|hashCode|deepHashCode)$").is_match(member.name)
            && member.owner != "java/lang/String")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_that_reach_the_process_are_refused_even_when_inherited() {
        let may = |owner, name, descriptor| {
            may_use(&Member { owner, name, descriptor }, &BTreeSet::from(["Deck"]))
        };
        assert!(may("java/util/Map$Entry", "getKey", "()Ljava/lang/Object;"));
        assert!(may("java/io/PrintWriter", "<init>", "(Ljava/io/OutputStream;)V"));
        assert!(!may("java/io/PrintWriter", "<init>", "(Ljava/lang/String;)V"));
        assert!(may("Deck", "stream", "()") && !may("Deck", "parallelStream", "()"));
        for (owner, name) in [
            ("java/lang/Class", "forName"),
            ("java/lang/String", "intern"),
            ("java/lang/System", "setOut"),
            ("java/util/Locale", "setDefault"),
            ("java/util/Timer", "schedule"),
            ("java/util/concurrent/Executors", "newCachedThreadPool"),
            ("java/util/logging/Logger", "getGlobal"),
            ("edu/Library", "read"),
        ] {
            assert!(!may(owner, name, "()"), "{owner}.{name}");
        }
    }
}
